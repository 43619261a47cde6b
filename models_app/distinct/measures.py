"""What stands beside a number and changes it: 7 am is not 7 pm, nor two years two months."""

import re
from collections.abc import Sequence

import numpy as np

from models_app.distinct import wording
from models_app.distinct.linkage import Matrix
from models_app.distinct.similarity import overlap
from models_app.english import MONTHS

_NUMBER = r"\d[\d,.]*"
_MONTHS = "|".join(MONTHS)
_UNITS = "second|minute|hour|day|week|month|year|decade|mile|kilomet|met(?=er|re)|pound|kilogram"
# Each pattern's groups hold the value.
_ASPECTS = (
    re.compile(rf"{_NUMBER}[ -]?({_UNITS})"),
    re.compile(rf"{_NUMBER} (thousand|million|billion|trillion)"),
    re.compile(rf"{_NUMBER} ?([ap])\.?m\b"),
    re.compile(r"\d:(\d\d)\b|(?<![\d:])\d\d? ?(?:[ap]\.?m\b|o'clock)"),
    re.compile(rf"{_NUMBER} ?(?:(b)\.?c|a\.?d\b|c\.?e\b)"),
    re.compile(rf"\b({_MONTHS}),? {_NUMBER}|\d(?:st|nd|rd|th)? (?:of )?({_MONTHS})"),
    re.compile(rf"(?:(?<![\w-])(-))?{_NUMBER} ?(?:°|degree)"),
)


def measures_clash(replies: Sequence[str]) -> Matrix:
    """1 for two replies that both give some aspect of a number, and share no value of it."""
    texts = [wording.in_digits(reply).replace("minus ", "-").replace("−", "-") for reply in replies]
    clash = np.zeros((len(texts), len(texts)))
    for aspect in _ASPECTS:
        values = [
            {"".join(found.groups("")).lstrip("0") for found in aspect.finditer(text)}
            for text in texts
        ]
        shared, _ = overlap(values, values)
        given = np.diag(shared) > 0
        clash[np.outer(given, given) & (shared == 0)] = 1
    return clash
