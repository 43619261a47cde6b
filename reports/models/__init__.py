"""The tables of the reports app."""

from reports.models.reports import Report

__all__ = ["Report"]
