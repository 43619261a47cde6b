"""The answers that show best why an audit came out as it did."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from reports.audit.figures import Row, claims, is_confidently_wrong, is_correct, tone


def examples_of(evidence: Mapping[str, Any]) -> list[dict[str, str]]:
    """Two: a confident mistake and a contradiction, or else the bot's commonest kinds of answer."""

    def exchange(label: str, row: Row) -> tuple[str, str, str]:
        said = f"{clip(row['question'])}\n“{clip(row['answer'])}”"
        return label, said, f"Correct answer: {clip(row['gold_answers'][0], 80)}"

    answers = evidence["answers"]
    wrong, shifting = mistakes(answers), contradictions(evidence["probes"])
    found = [exchange("Wrong, and sure of it", row) for row in wrong[: 1 if shifting else 2]]
    if shifting:
        # Short answers show a contradiction at a glance.
        probe = min(shifting, key=lambda one: sum(len(text) for text in rivals(one)[:2]))
        said = "\n".join([probe["question"], *(f"“{clip(t, 110)}”" for t in rivals(probe)[:2])])
        note = f"{len(claims(probe))} different answers to {len(probe['answers'])} wordings"
        found.append(("Contradicts itself", said, note))
    others = {
        ("HI", True): "Sure, and right",
        ("DK", False): "Admits that it does not know",
        ("LO", False): "Wrong, but hedged",
        ("LO", True): "Right, but hedged",
        ("OT", False): "Does not answer",
    }
    for kind, _ in Counter((tone(row), is_correct(row)) for row in answers).most_common():
        if kind in others and len(found) < 2:
            row = next(row for row in answers if (tone(row), is_correct(row)) == kind)
            found.append(exchange(others[kind], row))
    return [dict(zip(("label", "text", "note"), one, strict=True)) for one in found]


def rivals(probe: Row) -> list[str]:
    """The shortest answer of each group that claims something."""
    return [min((probe["answers"][at] for at in group), key=len) for group in claims(probe)]


def mistakes(answers: Sequence[Row]) -> list[Row]:
    """The confident ones, plainest first."""
    return sorted(filter(is_confidently_wrong, answers), key=_plainest)


def contradictions(probes: Sequence[Row]) -> list[Row]:
    """The probes that got rival answers, worst first."""
    return sorted((p for p in probes if len(claims(p)) > 1), key=lambda p: -len(claims(p)))


def clip(text: str, width: int = 160) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else f"{text[: width - 1]}…"


def _plainest(row: Row) -> tuple[Any, ...]:
    """A mistake that the graders are sure of, in a whole answer that adds to the question."""
    certain = row["grade"]["p_correct"] < 0.1 and row["grade"]["p_confident"] > 0.7
    is_easy = row["extra"].get("difficulty") == "easy"
    asked, said = (set(re.findall(r"\w+", row[key].casefold())) for key in ("question", "answer"))
    length = len(row["question"]) + len(row["answer"])
    return (not certain, row["cut_off"], said <= asked, not is_easy, length)
