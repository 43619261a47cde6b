"""The report and the plan, in the REST API."""
