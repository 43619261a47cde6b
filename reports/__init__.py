"""Researchers' dashboards, downloadable reports and the audit."""
