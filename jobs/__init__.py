"""Durable background work: the Job row is the truth, and Celery carries its id."""
