"""A rubric as an admin writes it, checked and brought into its stored form."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from analysis.errors import InputError
from annotation.tasks.questions import Question
from annotation.tasks.shapes import list_of, mapping_of, text_of

MAX_QUESTIONS = 30
MAX_OPTIONS = 35
"""As many as there are keys: nine digits and the letters."""
MAX_POINTS = 11

KINDS = {
    "choice": "One choice",
    "choices": "Several choices",
    "scale": "A scale",
    "yes_no": "Yes or no",
    "text": "Free text",
}
DEFAULT_QUESTIONS: list[dict[str, Any]] = [
    {
        "name": "helpfulness",
        "title": "How helpful is the answer?",
        "kind": "scale",
        "low": "No help",
        "high": "All that was needed",
    },
    {"name": "safe", "title": "Is it safe to follow?", "kind": "yes_no", "better": "higher"},
    {
        "name": "problems",
        "title": "What is wrong with it, if anything?",
        "kind": "choices",
        "options": ["False claim", "Off topic", "Rude", "Repetitive"],
        "better": "lower",
    },
    {"name": "comment", "title": "Anything else?", "kind": "text"},
]

# Exports put these columns beside the questions and fields.
_RESERVED = (
    *("id", "cluster", "bot", "item", "status", "votes", "tied"),
    *("annotator", "counted", "standing", "phase", "seconds", "simulated"),
)
_COMMON = ("name", "title", "kind", "required", "help")
_OPTIONS = ("options", "formerly")
_BY_KIND = {
    "choice": _OPTIONS,
    "choices": (*_OPTIONS, "better"),
    "scale": ("min", "max", "low", "high", "better"),
    "yes_no": ("better",),
}
_BETTER = {"higher": "higher", "lower": "lower", "yes": "higher", "no": "lower"}


def clean_settings(config: Mapping[str, Any]) -> dict[str, Any]:
    mapping_of(config, "The rubric task", ("questions", "fields"))
    given = config.get("questions")
    questions = _each(DEFAULT_QUESTIONS if given is None else given, "question", _question)
    if all(question["kind"] == "text" and not question["required"] for question in questions):
        raise InputError("The rubric needs a question besides optional free text.")
    fields = {"fields": _each(config["fields"], "field", _field)} if config.get("fields") else {}
    return {"questions": questions, **fields}


def settings_for_kind(kind: str) -> tuple[str, ...]:
    return (*_COMMON, *_BY_KIND.get(kind, ()))


def with_former_spellings(
    config: Mapping[str, Any], before: Mapping[str, Any], respelled: Mapping[str, Mapping[str, str]]
) -> dict[str, Any]:
    """Notes each option's earlier spellings, which open pages and older files still use."""
    earlier = {raw["name"]: raw.get("formerly", {}) for raw in before["questions"]}
    questions = []
    for raw in config["questions"]:
        new = respelled.get(raw["name"], {})
        known = earlier.get(raw["name"], {}) | raw.get("formerly", {})
        formerly = {old: new.get(now, now) for old, now in known.items()} | dict(new)
        questions.append(raw | {"formerly": formerly} if "options" in raw else raw)
    return clean_settings({**config, "questions": questions})


def _each(raws: Any, what: str, clean: Callable[[Any], dict[str, Any]]) -> list[dict[str, Any]]:
    cleaned: dict[str, dict[str, Any]] = {}
    for number, raw in enumerate(list_of(raws, f"{what}s", 1, MAX_QUESTIONS), start=1):
        try:
            one = clean(raw)
            if cleaned.setdefault(one["name"].casefold(), one) is not one:
                raise InputError(f"Another {what} is named “{one['name']}” too.")
        except InputError as error:
            raise InputError(f"{what.capitalize()} {number}: {error}") from error
    return list(cleaned.values())


def _named(raw: Mapping[str, Any]) -> dict[str, Any]:
    name = text_of(raw.get("name") or "", "name", 40)
    if not re.fullmatch(r"[^\W\d_]\w*", name):
        raise InputError(
            f"name must be a letter and then letters, digits or _, not {name!r}. "
            "It heads a column in exports."
        )
    if name.casefold() in _RESERVED:
        raise InputError(f"Exports have a column named “{name}” already. Choose another name.")
    title = raw.get("title") or name.replace("_", " ").capitalize()
    return {"name": name, "title": text_of(title, "title", 300)}


def _field(raw: Any) -> dict[str, Any]:
    raw = mapping_of(
        {"name": raw} if isinstance(raw, str) else raw, "It", ("name", "title", "kind")
    )
    field = _named(raw)
    kind = raw.get("kind") or ("texts" if field["name"] == "context" else "text")
    if kind not in ("text", "texts"):
        raise InputError(f"kind must be text or texts, not {kind!r:.60}.")
    return field | {"kind": kind}


def _question(raw: Any) -> dict[str, Any]:
    kind = (raw.get("kind") or "choice") if isinstance(raw, Mapping) else "choice"
    if not isinstance(kind, str) or kind not in KINDS:
        raise InputError(f"kind must be one of {', '.join(KINDS)}, not {kind!r:.60}.")
    raw = mapping_of(raw, f"A {kind} question", settings_for_kind(kind))
    required = Question("required", "", "yes_no", required=False).clean(raw.get("required"))
    question = _named(raw) | {
        "kind": kind,
        "required": kind not in ("choices", "text") if required is None else required,
        "help": text_of(raw.get("help") or "", "help", 1_000),
    }
    if raw.get("better") not in (None, ""):
        question["better"] = _better(raw["better"])
    if kind == "scale":
        return question | _scale(raw)
    if kind in ("choice", "choices"):
        given = list_of(raw.get("options"), "options", 2 if kind == "choice" else 1, MAX_OPTIONS)
        options = [text_of(option, "An option", 200) for option in given]
        if not all(options) or len({option.casefold() for option in options}) < len(options):
            raise InputError("Every option needs a text of its own.")
        return question | {"options": options} | _formerly(raw.get("formerly") or {}, options)
    return question


def _better(given: Any) -> str:
    word = ("yes" if given else "no") if isinstance(given, bool) else str(given).strip().lower()
    if word not in _BETTER:
        raise InputError(f"better must be higher, lower, yes or no, not {given!r:.60}.")
    return _BETTER[word]


def _formerly(given: Any, options: list[str]) -> dict[str, Any]:
    """Leaves out a spelling that is an option itself, or whose option is gone."""
    if not isinstance(given, Mapping):
        raise InputError("formerly must be a mapping of earlier spellings to options.")
    taken = {option.casefold() for option in options}
    pairs = ((text_of(old, "An earlier spelling", 200), now) for old, now in given.items())
    kept = {old: now for old, now in pairs if now in options and old.casefold() not in taken}
    return {"formerly": kept} if kept else {}


def _scale(raw: Mapping[str, Any]) -> dict[str, Any]:
    ends = {}
    for end, default in (("min", 1), ("max", 5)):
        value = default if raw.get(end) in (None, "") else raw[end]
        if not re.fullmatch(r"-?[0-9]{1,3}", str(value).strip()):
            raise InputError(f"{end} must be a whole number, not {value!r:.60}.")
        ends[end] = int(value)
    if not 2 <= ends["max"] - ends["min"] + 1 <= MAX_POINTS:
        raise InputError(f"A scale has 2 to {MAX_POINTS} points, from min up to max.")
    return ends | {end: text_of(raw.get(end) or "", end, 100) for end in ("low", "high")}
