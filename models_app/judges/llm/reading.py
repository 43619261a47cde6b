"""From a judge's reply to a verdict. Only the filled form is one: prose is never searched."""

import json
import re
from typing import Any

from analysis.errors import InputError
from models_app.bots.protocol import Reply
from models_app.bots.storable import storable
from models_app.judges.llm.chances import odds_at_verdict
from models_app.judges.llm.form import Form, spelt
from models_app.judges.protocol import Verdict

_FENCED = re.compile(r"```(?:json)?(.*?)(?:```)?", re.DOTALL | re.IGNORECASE)


def read_verdict(reply: Reply, form: Form) -> Verdict:
    """Raises InputError with what is wrong with the reply."""
    text = reply.text.strip()
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1].strip()
    given = _object(text)
    if given is None and reply.cut_off:
        # The limit fell in the reason, after the verdict was whole. An escape may be half written.
        given = _object(re.sub(r"\\+(?:u[0-9a-fA-F]{0,3})?$", "", text) + '…"}')
        given = given if given and list(given)[-1] == form.reason else None
    if given is None:
        raise InputError("It is not one JSON object with nothing around it.")
    if _squeezed(spelt(text)[1:-1]) in _squeezed(spelt(form.data)):
        raise InputError("It only repeats a text of the item.")
    reason = given.get(form.reason) or ""
    if not isinstance(reason, str):
        raise InputError(f"{form.reason} must be a text.")
    answer = form.answer(given)
    odds = odds_at_verdict(form, given, reply.spelling or ())
    return Verdict(answer, form.chances(odds, answer), reason.strip())


def _object(text: str) -> dict[str, Any] | None:
    try:
        # Servers that enforce no schema pass on a reason's raw line breaks.
        given = json.loads(text, object_pairs_hook=_each_key_once, strict=False)
    except (ValueError, RecursionError):
        return None
    return given if isinstance(given, dict) else None


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("Two answers to one question.")
    return {storable(k): storable(v) if isinstance(v, str) else v for k, v in pairs}


def _squeezed(quoted: str) -> str:
    return re.sub(r"\s|\\[nrt]", "", quoted)
