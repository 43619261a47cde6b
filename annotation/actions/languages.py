"""Fits the texts that a study took from Sayso to its language and items. An owner's own stay."""

from dataclasses import asdict, replace
from itertools import product
from typing import Any

from annotation.models import Study
from annotation.models.studies import CONSENT
from annotation.tasks.translation import LANGUAGES, translate

TEXTS = ("consent", "guidelines", "onboarding")


def follow_shipped(study: Study) -> None:
    """Changes the instance, and does not save it. Each test item is looked at by itself."""
    wanted = _shipped(study, study.language, study.against)
    for against, language in product(study.task_type.variants, LANGUAGES):
        shipped = _shipped(study, language, against)
        for name in ("consent", "guidelines"):
            if _lines(getattr(study, name)) == _lines(shipped[name]):
                setattr(study, name, wanted[name])
        test = shipped["onboarding"]
        if study.onboarding == test:
            study.onboarding = wanted["onboarding"]
        elif language != study.language and any(raw in test for raw in study.onboarding):
            ours = _shipped(study, study.language, against)["onboarding"]
            study.onboarding = [
                ours[test.index(raw)] if raw in test else raw for raw in study.onboarding
            ]


def own_texts(study: Study) -> list[str]:
    """Those of TEXTS that the owner wrote or edited, and so has to translate."""
    shipped = _shipped(study, study.language, study.against)
    own = [name for name in TEXTS[:2] if _lines(getattr(study, name)) != _lines(shipped[name])]
    return own + ["onboarding"] * any(raw not in shipped["onboarding"] for raw in study.onboarding)


def _shipped(study: Study, language: str, against: str) -> dict[str, Any]:
    task = replace(study.task_type, language=language, against=against)
    return {
        "consent": "\n".join(translate(line, language) for line in CONSENT.split("\n")),
        "guidelines": task.guidelines(),
        "onboarding": [asdict(example) for example in task.onboarding()],
    }


def _lines(text: str) -> list[str]:
    """A form trims a text, and changes its line ends."""
    return text.strip().splitlines()
