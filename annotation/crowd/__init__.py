"""Running a paid crowd: ways in, Prolific, quality, pay, and care for annotators."""
