"""The tables of the reports app."""

from reports.models.audits import Audit
from reports.models.failures import Grouping
from reports.models.reports import Report

__all__ = ["Audit", "Grouping", "Report"]
