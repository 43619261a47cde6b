"""Storing an annotator's message."""

from analysis.errors import InputError
from annotation.models import Annotator, Feedback

MAX_MESSAGES = 50


def leave_feedback(annotator: Annotator, text: str) -> None:
    if annotator.stage == Annotator.Stage.WITHDRAWN:
        raise InputError("You have withdrawn, so nothing more is stored about you.")
    if annotator.feedback.count() >= MAX_MESSAGES:
        raise InputError(f"You have sent {MAX_MESSAGES} messages, which is the limit.")
    Feedback.objects.get_or_create(annotator=annotator, text=text)
