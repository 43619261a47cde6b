"""Wiring only: settings, URLs, the Celery app, the entry point, serve and demo."""
