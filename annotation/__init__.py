"""Studies, task types, items, the queue, onboarding, votes, files and recruiting."""
