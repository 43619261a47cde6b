"""The ways to grade a study."""

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

METHODS = {
    "default": ("Built-in graders", "Quick, and need neither votes nor a download."),
    "paper": ("Rules", "A gold alias as whole words, and stock phrases for tone."),
    "refit": ("Refitted on votes", "The built-in graders, corrected by this study’s labels."),
    "encoder": (
        "Fine-tuned encoder",
        "As refitted, with an encoder trained on the votes for tone.",
    ),
    "judge": ("A bot as judge", "One of this study’s bots is asked twice about each answer."),
}
FOLDS = {"refit": 5, "encoder": 3}
"""The methods that learn from votes, with their folds for cross-fitting."""
