"""Judging the annotators: hidden checks, scores, flags, exclusion and adjudication."""
