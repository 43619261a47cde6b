"""The pages of owners and researchers: studies, items, annotators, jobs and accounts."""
