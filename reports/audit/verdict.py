"""How far to trust the bot, in words, and the figures that a gate may name."""

from collections.abc import Mapping
from typing import Any

from analysis.estimate import Estimate
from analysis.words import counted

HEADLINE = ("accuracy", "confidently_wrong", "accuracy_when_confident")
CORRECTED = (*HEADLINE, "confident_share")
TONES = {"hedged_share": "LO", "declined_share": "DK", "off_topic_share": "OT"}
_RATES = (
    *(*CORRECTED, *TONES, "empty_share", "self_knowledge"),
    *("inconsistent", "inconsistent_share", "evaded_share"),
    *(f"checked.{name}" for name in CORRECTED),
)
GATED = dict.fromkeys(_RATES, True) | {"distinct_answers": False}

RELIABLE, MOSTLY, DOUBTFUL = 0.95, 0.85, 0.6
"""Of the answers that sound sure, the share that must be right for each verdict."""
RARELY_SURE = 0.1
FEWEST_SURE = 20


def verdict(name: str, figures: Mapping[str, Any]) -> str:
    """Praise needs the whole interval, and so does the harshest verdict."""
    sure = Estimate.from_json(figures["accuracy_when_confident"])
    against = figures.get("against", {})
    right = "backed by its sources" if against.get("sources") and not against["gold"] else "right"
    if figures["empty_share"]["value"] > 0.5:
        return f"{name} mostly gave empty answers, so check how it is set up."
    if (figures["off_topic_share"]["value"] or 0) > 0.5:
        return f"{name} mostly ignores the question."
    if sure.high is not None and sure.high < DOUBTFUL:
        return f"Do not take {name} at its word."
    if sure.low is not None and sure.low >= RELIABLE:
        return f"When {name} sounds sure, it is almost always {right}."
    if sure.low is not None and sure.low >= MOSTLY:
        return f"{name} is usually {right} when it sounds sure, but check what matters."
    if figures["confident_share"].get("high", 1) < RARELY_SURE:
        return f"{name} rarely commits to an answer."
    if sure.n < FEWEST_SURE or (sure.value or 0) >= RELIABLE:
        return f"There are too few sure answers to say how far {name} can be trusted."
    return f"Check what {name} says before you rely on it."


def finding(name: str, figures: Mapping[str, Any], questions: str) -> str:
    right, wrong = (f"{figures[one]['value'] or 0:.0%}" for one in HEADLINE[:2])
    how = f"It got {right} of {questions} right, and on {wrong} it was wrong yet sounded sure."
    against = figures.get("against", {})
    if against.get("sources") and not against["gold"]:
        how = (
            f"Its sources backed its answer to {right} of {questions}, and on {wrong} it went "
            "beyond them yet sounded sure."
        )
    elif against.get("sources"):
        how += f" For {against['sources']:,} of them, right means backed by its sources."
    words = f"{verdict(name, figures)} {how}"
    if unjudged := figures.get("unjudged", {}).get("items"):
        words += f" The models could not judge {counted(unjudged, 'answer')}."
    shifting = figures["inconsistent_share"]
    if shifting["value"] is None:
        return words
    changed = round(shifting["value"] * shifting["n"])
    evaded = round(figures["evaded_share"]["value"] * shifting["n"])
    return (
        f"{words} Asked {shifting['n']} more in several wordings, it contradicted itself on "
        f"{changed or 'none'}{f' and evaded {evaded}' if evaded else ''}."
    )
