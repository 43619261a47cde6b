"""Each option's chance, from the log-probabilities at the tokens that spell a verdict.

At each such token, the options that are still possible share out the chance of getting there:
a listed token's probability goes to the options that go on with it. One that fits no option is
dropped, as a grammar would drop it. What the server does not list goes to the options that no
listed token fits, so that a short list makes no verdict look certain.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from models_app.bots.protocol import RIVALS, Token
from models_app.judges.llm.form import Form, Odds, Path, leaves, spelt


def odds_at_verdict(
    form: Form, given: Mapping[str, Any], tokens: Sequence[Token]
) -> dict[Path, Odds]:
    """For each blank whose value can be found among the tokens."""
    texts = [_bare(token.text) for token in tokens]
    starts, written = [0, *accumulate(map(len, texts))], b"".join(texts)
    options = {blank.path: form.allowed(blank, given) for blank in form.blanks}
    # The last such object: a model's reasoning, with its drafts, may be among the tokens.
    at = written.rfind(b"{" + _json(next(iter(given), "")) + b":")
    found: dict[Path, Odds] = {}
    for path, value in leaves(given):
        key = _json(path[-1]) + b":"
        if at < 0 or (at := written.find(key, at)) < 0:
            continue
        at += len(key)
        spellings = {_json(option): option for option in options.get(path, ())}
        if _json(value) in spellings and written.startswith(_json(value), at):
            first = bisect_right(starts, at) - 1
            lead = written[starts[first] : at]
            shares = _shares([lead + one for one in spellings], tokens[first:])
            if shares:
                found[path] = {spellings[one[len(lead) :]]: p for one, p in shares.items()}
    return found


def _shares(options: list[bytes], tokens: Sequence[Token]) -> dict[bytes, float] | None:
    shares = dict.fromkeys(options, 0.0)
    possible, written, reached = options, b"", 1.0
    for token in tokens:
        if len(possible) <= 1:
            break
        if not (text := _bare(token.text)):
            continue
        listed = {**token.rivals, token.text: token.probability}
        going_on = _fitting(possible, written + text)
        weights: dict[tuple[bytes, ...], float] = {going_on: 0.0}
        for rival, p in listed.items():
            if _bare(rival) and (fitting := _fitting(possible, written + _bare(rival))):
                weights[fitting] = weights.get(fitting, 0.0) + p
        if unlisted := tuple(one for one in possible if not any(one in each for each in weights)):
            most = min(listed.values()) if len(listed) >= RIVALS else token.probability
            weights[unlisted] = min(max(1 - sum(listed.values()), 0), most * len(unlisted))
        scale = reached / sum(weights.values())
        reached = scale * weights.pop(going_on)
        for fitting, weight in weights.items():
            for one in fitting:
                shares[one] += scale * weight / len(fitting)
        possible, written = list(going_on), written + text
    if len(possible) != 1:
        return None
    shares[possible[0]] += reached
    return shares


def _fitting(options: list[bytes], begun: bytes) -> tuple[bytes, ...]:
    """Those that begin so. Only the comma after it tells 1 from 10."""
    return tuple(
        one
        for one in options
        if one.startswith(begun) or begun.startswith((one + b",", one + b"}"))
    )


def _json(value: Any) -> bytes:
    return _bare(spelt(value).encode(errors="replace"))


def _bare(text: bytes) -> bytes:
    """Without white space, which JSON allows anywhere and servers report in different ways."""
    return b"".join(text.split())
