"""Running a paid crowd: ways in, Prolific, quality, pay, feedback and withdrawal."""
