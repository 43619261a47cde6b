"""What annotators can do besides vote: write to the researchers, and withdraw."""
