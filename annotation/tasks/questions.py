"""The kinds of question that a vote answers, and the values that each accepts."""

import unicodedata
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from analysis.errors import InputError
from annotation.tasks.translation import ENGLISH, translate

MAX_TEXT = 10_000

Kind = Literal["choice", "choices", "scale", "yes_no", "text", "count", "grouping"]
Level = Literal["nominal", "ordinal", "interval", "set", "grouping"]

_LEVELS: dict[Kind, Level] = {
    "choice": "nominal",
    "yes_no": "nominal",
    "choices": "set",
    "scale": "ordinal",
    "count": "interval",
    "grouping": "grouping",
}
_YES_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


@dataclass(frozen=True)
class Option:
    value: str | int
    title: str
    key: str = ""
    help: str = ""


@dataclass(frozen=True)
class Question:
    """Stored values, by kind: an option's value (choice, scale), a list of them in the options'
    order (choices), a bool, a text, a whole number, or a group number for each answer (grouping).
    """

    name: str
    title: str
    kind: Kind = "choice"
    options: tuple[Option, ...] = ()
    required: bool = True
    other_names: tuple[str, ...] = ()
    help: str = ""
    unless: tuple[str, str] | None = None
    """An earlier question and the value of it for which the page leaves this one out."""
    formerly: tuple[tuple[str, str], ...] = ()
    """Earlier spellings of options, each with the value that it now stands for."""
    better: str = field(default="", compare=False)
    """Whether its figures are better "higher" or "lower", where the study says."""
    language: str = ENGLISH

    @property
    def level(self) -> Level | None:
        """The level of measurement for agreement. Free text has none."""
        return _LEVELS.get(self.kind)

    @property
    def is_list(self) -> bool:
        return self.kind in ("choices", "grouping")

    def clean(self, value: Any) -> Any:
        """The stored form of a value. Text stands for numbers and yes or no, as in a table."""
        if value is None or value == "":
            if self.required:
                raise InputError(f"{self.name} is missing.")
            return None
        match self.kind:
            case "choice" | "scale":
                return self._option(value)
            case "choices" if isinstance(value, list):
                chosen = {self._option(one) for one in value}
                return [o.value for o in self.options if o.value in chosen]
            case "yes_no" if str(value).strip().lower() in _YES_NO:
                return _YES_NO[str(value).strip().lower()]
            case "text" if isinstance(value, str) and len(value) <= MAX_TEXT and "\0" not in value:
                return value
            case "count" if _is_whole(value):
                return int(value)
            case "grouping" if isinstance(value, list) and all(map(_is_whole, value)):
                numbers: dict[int, int] = {}
                return [numbers.setdefault(int(group), len(numbers)) for group in value]
        raise InputError(f"{self.name} must be {_WANTED[self.kind]}, not {value!r:.60}.")

    def describe(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "title": self.title,
            "kind": self.kind,
            "help": self.help,
            "required": self.required or self.unless is not None,
            "unless": self.unless,
            "options": [asdict(option) for option in self.options],
        }

    def translated(self, language: str) -> "Question":
        """The same question, with the same values, in other words."""
        options = tuple(
            replace(o, title=translate(o.title, language), help=translate(o.help, language))
            for o in self.options
        )
        title, help = translate(self.title, language), translate(self.help, language)
        return replace(self, title=title, help=help, options=options, language=language)

    def in_words(self, value: Any) -> str:
        if self.kind == "yes_no":
            return translate("Yes", self.language) if value else translate("No", self.language)
        titles = {option.value: option.title for option in self.options}
        values = value if isinstance(value, list) else [value]
        chosen = ", ".join(titles.get(one, str(one)) for one in values)
        return chosen or translate("None", self.language)

    @cached_property
    def _by_spelling(self) -> dict[str, str | int]:
        former = {spelling.casefold(): value for spelling, value in self.formerly}
        titles = {o.title.casefold(): o.value for o in self.options}
        folded = {str(o.value).casefold(): o.value for o in self.options}
        known = former | titles | folded | {str(o.value): o.value for o in self.options}
        return {_composed(spelling): value for spelling, value in known.items()} | known

    def _option(self, value: Any) -> str | int:
        if isinstance(value, str | int):
            text = str(value).strip()
            for spelling in (text, _composed(text), _composed(text.casefold())):
                if spelling in self._by_spelling:
                    return self._by_spelling[spelling]
        known = ", ".join(str(o.value) for o in self.options[:20])
        more = ", …" if len(self.options) > 20 else ""
        raise InputError(f"{self.name} must be one of {known}{more}, not {value!r:.60}.")


_WANTED = {
    "choices": "a list of choices",
    "yes_no": "yes or no",
    "text": f"a text of at most {MAX_TEXT:,} characters",
    "count": "a whole number",
    "grouping": "a list of group numbers",
}


def _composed(text: str) -> str:
    """A Mac may write "è" as "e" and an accent."""
    return unicodedata.normalize("NFC", text)


def _is_whole(value: Any) -> bool:
    text = str(value).strip()
    return text.isdecimal() and len(text) < 10
