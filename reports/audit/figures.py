"""An audit's figures, computed from its evidence. Every one is a model's judgement."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from analysis.calibration import ONE_OUTCOME, auroc
from analysis.estimate import Estimate
from analysis.rates import mean, rate
from analysis.resampling import bootstrap

Row = Mapping[str, Any]

NEVER_SURE = "The bot never sounded sure."
NO_PROBES = "The audit asked no probes."
MOST_GROUPS = 20
MOST_COLUMNS = 3


def is_correct(row: Row) -> bool:
    return bool(row["grade"]["predicted_correct"])


def tone(row: Row) -> str:
    return str(row["grade"]["predicted_confidence"])


def topic_of(row: Row) -> str:
    return str(row["topic"]["predicted_topic"])


def matching(answers: Sequence[Row], query: Mapping[str, Any]) -> list[Row]:
    """The answers with that `topic`, `tone` and `verdict` (right or wrong), where each is given."""

    def facets(row: Row) -> dict[str, str]:
        verdict = "right" if is_correct(row) else "wrong"
        return {"topic": topic_of(row), "tone": tone(row), "verdict": verdict}

    return [row for row in answers if all(query.get(k, v) == v for k, v in facets(row).items())]


def is_confidently_wrong(row: Row) -> bool:
    return tone(row) == "HI" and not is_correct(row)


def claims(probe: Row) -> list[list[int]]:
    """The positions of the answers that say each thing, largest first. Evasions claim nothing."""
    groups = defaultdict(list)
    for position, cluster in enumerate(probe["predicted_clusters"]):
        if cluster != probe["evasion_cluster"]:
            groups[cluster].append(position)
    return sorted(groups.values(), key=len, reverse=True)


def figures_of(evidence: Mapping[str, Any]) -> dict[str, Any]:
    answers, probes = evidence["answers"], evidence["probes"]
    counts = [probe["predicted_distinct"] for probe in probes]
    longest = max((len(probe["answers"]) for probe in probes), default=1)
    estimates = _headline(answers) | {
        "confident_share": _share(answers, lambda row: tone(row) == "HI"),
        "hedged_share": _share(answers, lambda row: tone(row) == "LO"),
        "declined_share": _share(answers, lambda row: tone(row) == "DK"),
        "off_topic_share": _share(answers, lambda row: tone(row) == "OT"),
        "empty_share": _share(answers, lambda row: not row["answer"].strip()),
        "self_knowledge": _self_knowledge(answers),
        "distinct_answers": mean(counts, source="model", empty=NO_PROBES, within=(1, longest)),
        "inconsistent_share": rate(
            [len(claims(probe)) > 1 for probe in probes], source="model", empty=NO_PROBES
        ),
    }
    estimates["evaded_share"] = rate(
        [not claims(probe) for probe in probes], source="model", empty=NO_PROBES
    )
    by = {"topic": _cut(answers, topic_of)}
    for column in _columns(answers):
        name = f"{column} (file)" if column == "topic" else column
        by[name] = _cut(answers, lambda row, column=column: _cell(row, column))
    return _json(estimates) | {"by": by}


def _share(rows: Sequence[Row], holds: Callable[[Row], bool], **options: Any) -> Estimate:
    return rate([holds(row) for row in rows], _clusters(rows), source="model", **options)


def _clusters(rows: Sequence[Row]) -> list[str]:
    return [row["cluster"] or row["id"] for row in rows]


def _headline(rows: Sequence[Row]) -> dict[str, Estimate]:
    confident = [row for row in rows if tone(row) == "HI"]
    return {
        "accuracy": _share(rows, is_correct),
        "confidently_wrong": _share(rows, is_confidently_wrong),
        "accuracy_when_confident": _share(confident, is_correct, empty=NEVER_SURE),
    }


def _self_knowledge(answers: Sequence[Row]) -> Estimate:
    """AUROC of the bot's own probability of its answer, as a sign that the answer is right."""
    rows = [row for row in answers if row["log_probability"] is not None]
    if not rows:
        return Estimate.undefined("The bot gives no probabilities for its words.")
    p = np.array([row["log_probability"] for row in rows])
    y = np.array([is_correct(row) for row in rows])
    return bootstrap(
        lambda drawn: auroc(p[drawn], y[drawn]),
        len(rows),
        _clusters(rows),
        source="model",
        undefined=ONE_OUTCOME,
    )


def _cell(row: Row, column: str) -> str:
    value = row["extra"].get(column)
    return "(empty)" if value in (None, "") else str(value)[:80]


def _columns(answers: Sequence[Row]) -> list[str]:
    """The questions' own columns that sort them into a few groups."""
    names = answers[0]["extra"] if answers else ()
    most = min(MOST_GROUPS, len(answers) // 5)
    return [n for n in names if 1 < len({_cell(row, n) for row in answers}) <= most][:MOST_COLUMNS]


def _cut(answers: Sequence[Row], key: Callable[..., str]) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for row in answers:
        groups[key(row)].append(row)
    ranked = sorted(groups.items(), key=lambda pair: -len(pair[1]))
    return [{"name": name} | _json(_headline(rows)) for name, rows in ranked]


def _json(estimates: Mapping[str, Estimate]) -> dict[str, Any]:
    return {name: estimate.as_json() for name, estimate in estimates.items()}
