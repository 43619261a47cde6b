"""Brings the texts that a study took from Sayso into its language. An owner's own stay."""

from dataclasses import asdict
from typing import Any

from annotation.models import Study
from annotation.models.studies import CONSENT
from annotation.tasks.registry import get_task
from annotation.tasks.translation import LANGUAGES, translate

TEXTS = ("consent", "guidelines", "onboarding")


def translate_shipped(study: Study) -> None:
    """Changes the instance, and does not save it. Each test item is looked at by itself."""
    wanted = _shipped(study, study.language)
    for shipped in (_shipped(study, language) for language in LANGUAGES):
        for name in ("consent", "guidelines"):
            if _lines(getattr(study, name)) == _lines(shipped[name]):
                setattr(study, name, wanted[name])
        test = shipped["onboarding"]
        study.onboarding = [
            wanted["onboarding"][test.index(raw)] if raw in test else raw
            for raw in study.onboarding
        ]


def own_texts(study: Study) -> list[str]:
    """Those of TEXTS that the owner wrote or edited, and so has to translate."""
    shipped = _shipped(study, study.language)
    own = [name for name in TEXTS[:2] if _lines(getattr(study, name)) != _lines(shipped[name])]
    return own + ["onboarding"] * any(raw not in shipped["onboarding"] for raw in study.onboarding)


def _shipped(study: Study, language: str) -> dict[str, Any]:
    task = get_task(study.task, study.config, language)
    return {
        "consent": "\n".join(translate(line, language) for line in CONSENT.split("\n")),
        "guidelines": task.guidelines(),
        "onboarding": [asdict(example) for example in task.onboarding()],
    }


def _lines(text: str) -> list[str]:
    """A form trims a text, and changes its line ends."""
    return text.strip().splitlines()
