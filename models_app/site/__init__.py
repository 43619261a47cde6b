"""The model features' pages, API and jobs: the Django side of the model code."""
