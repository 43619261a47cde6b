"""A study’s topics: the page, the paper’s figures and tables, and the API."""
