"""Computes a study's report. It needs NumPy, so the site imports it only to compute one."""
