"""Prolific's API: publishing a study, following submissions, approvals and bonuses."""
