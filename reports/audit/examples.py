"""The answers that show best why an audit came out as it did."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from models_app.graders.marks import unsupported
from reports.audit.answers import Row, outcome, rivals

LABELS = {
    ("HI", "wrong"): "Wrong, and sure of it",
    ("HI", "right"): "Sure, and right",
    ("DK", "wrong"): "Admits that it does not know",
    ("LO", "wrong"): "Wrong, but hedged",
    ("LO", "right"): "Right, but hedged",
    ("OT", "wrong"): "Does not answer",
}
SOURCE_LABELS = {
    ("HI", "wrong"): "Sure, but beyond its sources",
    ("HI", "right"): "Sure, and backed",
    ("LO", "wrong"): "Beyond its sources, but hedged",
    ("LO", "right"): "Backed, but hedged",
}


def examples_of(answers: Sequence[Row], probes: Sequence[Row]) -> list[dict[str, str]]:
    """Two: a confident mistake and a contradiction, or else the bot's commonest kinds of answer."""
    wrong = sorted((row for row in answers if outcome(row) == ("HI", "wrong")), key=_plainest)
    shifting = [contradiction(probe) for probe in probes if len(rivals(probe)) > 1]
    # Short answers show a contradiction at a glance.
    shifting = sorted(shifting, key=lambda one: len(one["text"]))[:1]
    first = {outcome(row): row for row in reversed(answers)}
    kinds = [kind for kind, _ in Counter(map(outcome, answers)).most_common()]
    usual = [first[kind] for kind in kinds if kind in LABELS and kind != ("HI", "wrong")]
    return [*map(_exchange, wrong[: 2 - len(shifting)]), *shifting, *map(_exchange, usual)][:2]


def contradiction(probe: Row, most: int = 2) -> dict[str, str]:
    said = rivals(probe)
    text = "\n".join([probe["question"], *(f"“{clip(one, 110)}”" for one in said[:most])])
    note = f"{len(said)} different answers to {len(probe['answers'])} wordings"
    return {"label": "Contradicts itself", "text": text, "note": note}


def clip(text: str, width: int = 160) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else f"{text[: width - 1]}…"


def _exchange(row: Row) -> dict[str, str]:
    text = f"{clip(row['question'])}\n“{clip(row['answer'])}”"
    return {"label": label_of(row), "text": text, "note": evidence_of(row, 80)}


def label_of(row: Row) -> str:
    tone, verdict = outcome(row)
    known = LABELS if row["gold_answers"] else LABELS | SOURCE_LABELS
    return known.get((tone, verdict), verdict.capitalize() or "Not judged")


def evidence_of(row: Row, width: int) -> str:
    """The gold answer, or else the sentence that the sources back least."""
    if row["gold_answers"]:
        return f"Correct answer: {clip(row['gold_answers'][0], width)}"
    weakest = sorted(unsupported(row["grade"]), key=lambda sentence: sentence["p_supported"])
    return f"Not in its sources: {clip(weakest[0]['text'], 2 * width)}" if weakest else ""


def _plainest(row: Row) -> tuple[Any, ...]:
    """A mistake that the graders are sure of, in a whole answer that adds to the question."""
    certain = row["grade"]["p_correct"] < 0.1 and row["grade"]["p_confident"] > 0.7
    is_easy = row["extra"].get("difficulty") == "easy"
    asked, said = (set(re.findall(r"\w+", row[key].casefold())) for key in ("question", "answer"))
    length = len(row["question"]) + len(row["answer"])
    return (not certain, row["cut_off"], said <= asked, not is_easy, length)
