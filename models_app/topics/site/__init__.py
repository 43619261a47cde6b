"""Topics for a study: the job that classifies its items, and what starts it."""
