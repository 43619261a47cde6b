"""Whether two wordings say the same. It errs towards no, which only makes the editor ask."""

import re
from collections.abc import Iterable

from rapidfuzz.distance import OSA

_NOT = {"not", "no", "never", "without", "cannot", "worse", "worst", "less", "least", "fewer"}
_DOUBLED = re.compile(r"(.)(?=\1)")
_NOT_PREFIXES = ("un", "in", "im", "ir", "il", "dis", "non")


def is_respelling(old: str, new: str) -> bool:
    """They differ in case, spacing, punctuation or slips of the keyboard, and in nothing else."""
    before, after = _words(old), _words(new)
    if "".join(before) == "".join(after):
        return bool(before) or old == new
    return len(before) == len(after) and all(map(_is_slip, before, after))


def stays(old: str, new: str, rivals: Iterable[str]) -> bool:
    """A respelling that is no nearer to a rival: "minimally" is two slips from "maximally"."""

    def distance(text: str) -> int:
        return OSA.distance("".join(_words(text)), "".join(_words(new)))

    return is_respelling(old, new) and all(distance(old) <= distance(one) for one in rivals)


def may_be_opposite(old: str, new: str) -> bool:
    """By English's usual marks: "safe" and "unsafe", "is" and "is not", "better" and "worse"."""
    before, after = _words(old), _words(new)
    return (_negations(before, after) - _negations(after, before)) % 2 == 1


def shared_words(old: str, new: str) -> int:
    return len(set(_words(old)) & set(_words(new)))


def _words(text: str) -> list[str]:
    """A sign stays with its word, since "A+" is not "A-", nor "-1" "1"."""
    plain = re.sub(r"n['’]t\b", " not", text.casefold())
    return re.sub(r"(?<=[^\W\d])[-_/](?=[^\W\d])|[.,;:!?'’\"“”()](?!\d)", " ", plain).split()


def _is_slip(old: str, new: str) -> bool:
    # A first letter is seldom mistyped, and a prefix often turns a word round.
    if not (old + new).isalpha() or old[0] != new[0]:
        return old == new
    doubled = _DOUBLED.sub("", old) == _DOUBLED.sub("", new)
    return doubled or OSA.distance(old, new) <= min(2, max(len(old), len(new)) // 4)


def _negations(words: list[str], others: list[str]) -> int:
    negated = {prefix + other for other in others for prefix in _NOT_PREFIXES}
    return sum(word in _NOT or word in negated for word in words)
