"""Statistics and Plotly figures: arrays in, numbers and figures out. No Django."""
