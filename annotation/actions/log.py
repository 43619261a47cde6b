"""The log of who did what."""

from django.contrib.auth.models import User

from annotation.models import Event, Study


def log(study: Study | None, user: User | None, text: str) -> None:
    """`text` continues the user's name: "opened the study"."""
    Event.objects.create(study=study, actor=user.get_username() if user else "", text=text)
