"""Calibrators: how likely a bot's answer is to be correct."""
