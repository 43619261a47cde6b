"""The annotator’s way: link, consent, guidelines, onboarding test, items, completion code."""
