"""The ways in that many people share: the open link and the Prolific link."""
