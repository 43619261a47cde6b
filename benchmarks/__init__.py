"""Measurements, one module a benchmark: python -m benchmarks.NAME --help."""
