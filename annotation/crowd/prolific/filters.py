"""Who may take part: lines that a person types, as the filters that Prolific takes."""

import re
from difflib import get_close_matches

from analysis.errors import InputError
from annotation.crowd.prolific.client import Json, Prolific


def filters_from(text: str) -> list[Json]:
    """A line is `id: choice; choice` or `id: lower..upper`. A choice goes by its name or its id."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    known = {one["filter_id"]: one for one in Prolific(patient=False).filters()} if lines else {}
    return [_filter(line, known) for line in lines]


def _filter(line: str, known: dict[str, Json]) -> Json:
    name, _, given = (part.strip() for part in line.partition(":"))
    if name not in known:
        close = ", ".join(get_close_matches(name.lower(), known))
        hint = f" The nearest: {close}." if close else ""
        raise InputError(f"Prolific has no filter {name!r:.60}.{hint}")
    if known[name]["type"] == "range":
        lower, dots, upper = (part.strip() for part in given.partition(".."))
        if not dots or not (lower or upper):
            raise InputError(f"Give {name} a range, such as “{name}: 20..40”.")
        bounds = {"lower": lower, "upper": upper}
        return {"filter_id": name, "selected_range": {k: _bound(v) for k, v in bounds.items() if v}}
    values = [value.strip() for value in given.split(";") if value.strip()]
    if not values:
        raise InputError(f"Give {name} one or more choices, with semicolons between them.")
    choices = known[name].get("choices") or {}
    return {"filter_id": name, "selected_values": [_choice(name, v, choices) for v in values]}


def _bound(text: str) -> int | float | str:
    """A range is of whole numbers, fractions or dates."""
    if re.fullmatch(r"-?\d{1,15}", text):
        return int(text)
    return float(text) if re.fullmatch(r"-?\d{1,15}\.\d+", text) else text


def _choice(name: str, value: str, choices: dict[str, str]) -> str:
    """A filter on ids of people, groups or studies may list no choices."""
    for key, label in choices.items():
        if str(label).casefold() == value.casefold():
            return key
    if choices and value not in choices:
        raise InputError(f"The filter {name} has no choice {value!r:.60}.")
    return value
