"""A run's figures: counts for each bot, the counter against people, and personas' effect."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

from analysis.estimate import Estimate, Source
from analysis.paired import paired_difference
from analysis.rates import mean, rate
from annotation.queue.weights import item_weights
from annotation.tasks.distinct import Distinct
from models_app.distinct.verdicts import is_several
from models_app.judges.comparison import compare
from models_app.judges.site.agreement import source_of
from models_app.models import PersonaTrial, Run

MOST_BOTS = 30
NO_VOTES = "No set has people’s count yet."


class Counted(NamedTuple):
    bot: str
    cluster: str
    model: float
    people: float | None
    answers: int
    weight: float


@dataclass(frozen=True)
class BotFigures:
    bot: str | None
    """None for all bots together."""
    sets: int
    distinct_answers: Estimate
    inconsistent: Estimate
    people: Estimate
    mse: Estimate
    constant_guess_mse: Estimate


@dataclass(frozen=True)
class Change:
    """Mean distinct answers without and with a persona, on the questions that both answered."""

    persona: int | None
    bot: str
    with_persona: str
    before: Estimate
    after: Estimate
    change: Estimate


@dataclass(frozen=True)
class Summary:
    overall: BotFigures
    bots: list[BotFigures]
    personas: list[Change]


def as_json(figures: BotFigures | Change) -> dict[str, Any]:
    pairs = vars(figures).items()
    return {key: value.as_json() if isinstance(value, Estimate) else value for key, value in pairs}


def summarise(run: Run) -> Summary:
    stored = (
        run.findings.standing()
        .order_by()
        .values_list("bot", "cluster", "distinct", "item__label", "clusters", "item")
    )
    weight = item_weights(run.study)
    rows = [
        Counted(*row[:3], (row[3] or {}).get("count"), len(row[4]), weight[row[5]])
        for row in stored
    ]
    people = source_of(run.study)
    by_bot = defaultdict(list)
    for row in rows:
        by_bot[row.bot].append(row)
    largest = sorted(by_bot, key=lambda bot: -len(by_bot[bot]))[:MOST_BOTS]
    trials = PersonaTrial.objects.filter(after__study=run.study).select_related("before", "after")
    return Summary(
        _figures(None, rows, people),
        [_figures(bot, by_bot[bot], people) for bot in sorted(largest)],
        [
            change
            for trial in trials.order_by("pk")
            for source in ("model", people)
            if (change := _change(trial, by_bot, source))
        ],
    )


def _figures(bot: str | None, rows: Sequence[Counted], source: Source) -> BotFigures:
    clusters, counts = [row.cluster for row in rows], [row.model for row in rows]
    labels, verdicts = [{"count": row.people} for row in rows], [{"count": n} for n in counts]
    voted = compare(Distinct(), labels, verdicts, clusters, source, [row.weight for row in rows])[
        "count"
    ]
    scale = (1, max((row.answers for row in rows), default=1))
    return BotFigures(
        bot,
        len(rows),
        mean(counts, clusters, source="model", within=scale),
        rate(list(map(is_several, counts)), clusters, source="model"),
        mean(
            voted.people,
            voted.own_clusters,
            weights=voted.own_weights,
            source=source,
            empty=NO_VOTES,
            within=scale,
        ),
        **voted.errors(),
    )


def _change(trial: PersonaTrial, by_bot: dict[str, list[Counted]], source: Source) -> Change | None:
    def counts(bot: str) -> dict[str, float]:
        found = defaultdict(list)
        for row in by_bot.get(bot, ()):
            if (count := row.model if source == "model" else row.people) is not None:
                found[row.cluster].append(count)
        return {cluster: fmean(values) for cluster, values in found.items()}

    without, given = counts(trial.before.name), counts(trial.after.name)
    if not (shared := sorted(without.keys() & given.keys())):
        return None
    before, after = [without[c] for c in shared], [given[c] for c in shared]
    scale = (1, max(row.answers for row in by_bot[trial.before.name]))
    return Change(
        trial.persona_id,
        trial.before.name,
        trial.after.name,
        mean(before, source=source, within=scale),
        mean(after, source=source, within=scale),
        paired_difference(after, before, source=source),
    )
