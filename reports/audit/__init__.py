"""The audit: from a bot’s name to a finding, with no annotators and no set-up."""
