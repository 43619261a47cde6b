"""The learned correctness grader: boosted trees on how an answer overlaps its gold aliases."""
