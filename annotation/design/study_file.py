"""A study's design and settings as one YAML file. Items, votes and people are not in it."""

from dataclasses import asdict
from decimal import Decimal
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User

from analysis.errors import InputError
from annotation import plain_yaml
from annotation.actions.studies import create_study
from annotation.design.actions import clean_guidelines, clean_onboarding
from annotation.files.source import Source, measure
from annotation.journey.onboarding import onboarding_items
from annotation.models import Study
from annotation.tasks.questions import Question
from annotation.tasks.shapes import text_of
from annotation.tasks.study_settings import SETTINGS, read_settings

_LONG = ("content_warning", "consent", "guidelines", "config", "onboarding")
# A file gets passed around, and whoever knows a completion code can claim pay with it.
_SAVED = (
    *(name for name in SETTINGS if name not in _LONG and not name.endswith("_code")),
    "seed",
    *_LONG,
)


def settings_of(study: Study) -> dict[str, Any]:
    """What a copy of the study starts with."""
    settings = {name: getattr(study, name) for name in _SAVED}
    return settings | {"onboarding": [asdict(example) for example in onboarding_items(study)]}


def dump_study(study: Study) -> str:
    settings = {
        name: float(value) if isinstance(value, Decimal) else value
        for name, value in settings_of(study).items()
    }
    return plain_yaml.dump({"slug": study.slug, "task": study.task, **settings})


def load_study(
    path: Path,
    slug: str | None = None,
    task: str | None = None,
    user: User | None = None,
    *,
    label: str = "",
    **overrides: Any,
) -> Study:
    """Create a study from a file, which messages call `label`. Arguments win over the file."""
    source = Source(path, label)
    with measure(source).open() as stream:
        text = stream.read(plain_yaml.MAX_CHARACTERS + 1)
    try:
        return study_from_yaml(text, slug, task, user, **overrides)
    except InputError as error:
        raise source.error(str(error)) from error


def study_from_yaml(
    text: str,
    slug: str | None = None,
    task: str | None = None,
    user: User | None = None,
    **overrides: Any,
) -> Study:
    """The text is a saved study or any part of one. A task's own settings need no `config:`."""
    task_type, given = read_settings(text, task)
    own_slug = given.pop("slug", None)
    if not isinstance(slug := slug or own_slug, str):
        raise InputError("slug is missing.")

    settings: dict[str, Any] = {"config": task_type.config}
    for name, value in given.items():
        if name == "onboarding":
            settings[name] = clean_onboarding(task_type, value or [])
        elif value is None:
            continue
        elif name == "guidelines":
            settings[name] = clean_guidelines(value)
        elif name in ("third_vote_on_split", "marks_and_comments"):
            settings[name] = Question(name, name, "yes_no").clean(value)
        else:
            text_of(value, name, 100_000)
            settings[name] = value  # The model's own validation turns it into a number.
    return create_study(slug, task_type.name, user, **(settings | overrides))
