"""A report as plain data, and that data as a page, an offline HTML file, LaTeX and SVG."""
