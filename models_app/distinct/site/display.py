"""A run's findings and figures, laid out for its page."""

from typing import Any

from django.db.models import Count

from analysis.figures.charts import bars
from analysis.figures.ellipses import ellipse_map
from analysis.figures.theme import Figure
from models_app.distinct.site.summary import Summary
from models_app.judges.site.items import predictions_of
from models_app.models import Finding, Run

GROUPS_SHOWN, ANSWERS_SHOWN, REASONS_SHOWN = 12, 8, 5


def side_by_side(finding: Finding) -> dict[str, Any]:
    """Its groups, the largest first and evasions last, each with its first few answers."""
    groups: dict[int, list[tuple[str, str]]] = {}
    for cluster, *pair in zip(finding.clusters, finding.questions, finding.answers, strict=True):
        if cluster is not None:
            groups.setdefault(cluster, []).append((pair[0], pair[1]))
    order = sorted(groups, key=lambda c: (c == finding.evasions, -len(groups[c])))
    return {
        "finding": finding,
        "people": (finding.item.label or {}).get("count") if finding.item else None,
        "unread": finding.count.unread,
        "hidden": max(len(order) - GROUPS_SHOWN, 0),
        "groups": [
            {"evasive": c == finding.evasions, "size": len(groups[c]), "first": groups[c][0]}
            | {"others": groups[c][1:ANSWERS_SHOWN]}
            for c in order[:GROUPS_SHOWN]
        ],
    }


def left_out(run: Run) -> list[tuple[str, int]]:
    """The commonest reasons why a set has no count, each with the number of such sets."""
    reasons = predictions_of(run).filter(answer__isnull=True).values_list("reason")
    return list(reasons.annotate(sets=Count("pk")).order_by("-sets", "reason")[:REASONS_SHOWN])


def counts_chart(summary: Summary) -> Figure:
    series = {"The counter": [each.distinct_answers for each in summary.bots]}
    names = [each.bot or "The bot" for each in summary.bots]
    return bars("Mean distinct answers to a question", names, series, percent=False)


def maps_of(run: Run) -> list[dict[str, Any]]:
    """The stored maps, without the sets that were since set aside."""
    maps = run.results["maps"]
    drawn = run.findings.standing().filter(question__in={q for m in maps for q in m["groups"]})
    standing = set(drawn.values_list("bot", "question"))
    return [
        each | {"groups": groups}
        for each in maps
        if (
            groups := {
                q: dots for q, dots in each["groups"].items() if (each["bot"], q) in standing
            }
        )
    ]


def map_chart(run: Run, bot: str | None) -> Figure | None:
    for each in maps_of(run):
        if bot is None or each["bot"] == bot:
            title = f"The least consistent questions of {each['bot'] or 'the bot'}"
            return ellipse_map(title, each["groups"])
    return None


def latency(run: Run) -> list[tuple[str, float, float | None]]:
    """Each step with its seconds, and its milliseconds for each set of answers."""
    timed = run.results["timed"]
    steps = sorted(run.results["seconds"].items(), key=lambda step: -step[1])
    return [(name, seconds, 1000 * seconds / timed if timed else None) for name, seconds in steps]
