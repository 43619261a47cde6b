"""The report and the plan, as pages."""
