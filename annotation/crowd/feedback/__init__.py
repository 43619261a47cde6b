"""What annotators write to the researchers."""
