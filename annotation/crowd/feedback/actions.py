"""Storing an annotator's message."""

from django.utils.translation import gettext

from analysis.errors import InputError
from annotation.models import Annotator, Feedback

MAX_MESSAGES = 50


def leave_feedback(annotator: Annotator, text: str) -> None:
    """Open to someone who has withdrawn too, since it may be their only way to claim their pay."""
    if annotator.feedback.count() >= MAX_MESSAGES:
        raise InputError(
            gettext("You have sent %(count)d messages, which is the limit.")
            % {"count": MAX_MESSAGES}
        )
    Feedback.objects.get_or_create(annotator=annotator, text=text)
