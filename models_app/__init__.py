"""Bots, graders, topic and distinct-answer models, calibrators and control."""
