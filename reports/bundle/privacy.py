"""What must not leave with a published study: who its annotators are, and its codes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from annotation.files.names import USUAL_NAMES, fold
from annotation.models import Entrance, Study, Submission
from annotation.tasks.study_settings import SETTINGS

REMOVED = "[removed]"
_WORD = re.compile(r"\w+")
# "judge" is also a usual name for an annotator's column, but more often names a model.
_ABOUT_PEOPLE = {*map(fold, ("annotator", *USUAL_NAMES["annotator"]))} - {"judge"}


class Private:
    """Finds them as whole words, at a cost that does not grow with their number."""

    def __init__(self, study: Study) -> None:
        names = (
            *study.annotators.values_list("name", flat=True),
            *study.annotators.exclude(user=None).values_list("user__username", flat=True),
            *Submission.objects.filter(study=study).values_list("participant", flat=True),
            *Entrance.objects.filter(study=study).values_list("key", flat=True),
            *(getattr(study, name) for name in SETTINGS if name.endswith("_code")),
            study.secret,
        )
        self._by_first_word: dict[str, list[str]] = defaultdict(list)
        for name in sorted(set(filter(None, names)), key=len, reverse=True):
            # A name such as 7 or B identifies nobody, and is part of any text.
            if len(name) >= (6 if name.isdecimal() else 2) and (first := _WORD.search(name)):
                self._by_first_word[first[0]].append(name[first.start() :])

    def removed_from(self, text: str) -> str:
        kept, at = [], 0
        for start, end in self._places(text):
            if start >= at:
                kept += [text[at:start], REMOVED]
                at = end
        return "".join([*kept, text[at:]])

    def columns(self, rows: Iterable[dict[str, Any]]) -> set[str]:
        """Those that name somebody, as in a file that held both items and votes."""
        found: set[str] = set()
        seen: set[str] = set()
        for row in rows:
            for name in row.keys() - seen:
                seen.add(name)
                if fold(name) in _ABOUT_PEOPLE or self._is_in(name):
                    found.add(name)
            found.update(name for name in row.keys() - found if self._is_in(row[name]))
        return found

    def _is_in(self, value: Any) -> bool:
        if isinstance(value, dict | list):
            return any(
                map(self._is_in, [*value, *value.values()] if type(value) is dict else value)
            )
        return isinstance(value, str | int) and any(self._places(str(value)))

    def _places(self, text: str) -> Iterator[tuple[int, int]]:
        if self._by_first_word.keys().isdisjoint(_WORD.findall(text)):
            return
        for word in _WORD.finditer(text):
            for name in self._by_first_word.get(word[0], ()):
                end = word.start() + len(name)
                if text.startswith(name, word.start()) and not _WORD.match(text, end):
                    yield word.start(), end
                    break
