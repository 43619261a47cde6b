"""Calibrating and controlling a study's bots: jobs, pages and API."""
