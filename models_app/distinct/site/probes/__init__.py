"""Questions in several wordings, and putting them to bots."""
