"""One bot against another: the decision, every figure's change, and where it changed."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from analysis.arrays import Ints
from analysis.changes import verdict
from analysis.words import counted
from reports.document.blocks import Block, Row, cell, section, table, text
from reports.study.asked import WAYS, Asked
from reports.study.changes import Change, adjust, change_cell, change_text
from reports.study.decision import MOST_QUESTIONS, Decision, decide
from reports.study.pairing import Pairing
from reports.study.randomness import reach
from reports.study.regressions import regressions
from reports.study.results import Part, Results
from reports.study.tasks.base import listed, report_for

Price = Callable[[int], dict[str, Any]]
"""The items, votes, hours, cost and currency of so many questions."""


def release(
    results: Results, asked: Asked, column: str, groups: dict[str, Ints], price: Price
) -> Part:
    """`groups` are the rows with each value of the column whose title is `column`."""
    decision = decide(results, asked)
    overall = _changes(decision, decision.pairing)
    adjust(overall)
    parts = {value: decision.pairing.among(rows) for value, rows in groups.items()}
    grouped = {value: _changes(decision, own) for value, own in parts.items() if own.shared.any()}
    adjust([change for own in grouped.values() for change in own], overall)

    more, worse = _more(results, decision, price), regressions(results, asked, decision)
    said = _headline(results, asked, decision), _also(decision, overall)
    finding = " ".join(filter(None, [*said, _where(decision, column, grouped)]))
    json = {
        "bot": asked.bot,
        "against": asked.against,
        "figure": decision.measure.name,
        "margin": decision.margin,
        "better": WAYS.get(decision.better),
        "verdict": decision.verdict,
        "judge_says": verdict(decision.sources["model"], decision.margin, decision.better)
        if decision.sources["model"].value is not None
        else None,
        "finding": finding,
        "next": _next(decision, more),
        "paired": decision.pairing.paired,
        "unit": _unit(decision),
        "shared": decision.shared,
        "judged": decision.judged,
        "left_out": _left_out(decision),
        "more": more,
        **worse.json,
        "groups": {value: _as_json(own) for value, own in grouped.items()},
    }
    blocks = [text(words) | {"id": "next"} for words in [str(json["next"])] if words]
    if any(change.estimate.value is not None for change in overall):
        blocks += [_figures(results, asked, decision, overall), *_by_source(results, decision)]
        blocks += [*_groups(results, decision, column, grouped), *worse.blocks]
    shown = section(f"{asked.bot} against {asked.against}", blocks) | {"id": "decision"}
    return Part({"change": _as_json(overall), "decision": json}, [shown])


def _changes(decision: Decision, pairing: Pairing) -> list[Change]:
    task, found = report_for(pairing.results.data.study.task_type), []
    judged, shared = pairing.having(pairing.results.data.judged).sum(), pairing.shared.sum()
    for measure in pairing.measures:
        sources = pairing.change(measure)
        better = decision.better if measure is decision.measure else task.better(measure)
        clusters = int(shared if sources.best == "model" else judged)
        found.append(Change(measure, sources[sources.best], sources.best, clusters, better))
    return found


def _left_out(decision: Decision) -> int:
    """The items that the change does not stand for yet, since their batch has too few votes."""
    data = decision.pairing.results.data
    return len(reach(data, decision.rows).left_out) if decision.checked else 0


def _as_json(changes: list[Change]) -> dict[str, Any]:
    return {change.measure.name: change.as_json() for change in changes}


def _headline(results: Results, asked: Asked, decision: Decision) -> str:
    new, old, measure, change = asked.bot, asked.against, decision.measure, decision.change
    if not decision.shared:
        return f"Undecided: {new} and {old} have no question in common. Ask both the same ones."
    if change.value is None:
        return f"Undecided: there is no figure for {new} against {old} yet. {change.reason}"
    margin = f"{decision.margin * 100:g} points" if measure.percent else f"{decision.margin:g}"
    start = {
        "same": f"{new} is the same as {old}, within {margin}.",
        "undecided": f"Undecided between {new} and {old}.",
    }.get(decision.verdict, f"{new} is {decision.verdict} than {old}.")
    if decision.verdict in ("higher", "lower"):
        start = f"{new} differs from {old}: it is {decision.verdict}."
    words = (
        f"{start} Judged by {results.by(decision.sources.best)}, “{measure.full_title}” changes "
        f"by {change_text(change, measure.percent)} on {_ground(decision)}."
    )
    if not decision.checked:
        says = verdict(change, decision.margin, decision.better).replace("same", "the same")
        start = "A judge" if says == "undecided" else f"That would be {says}, but a judge"
        return f"{words} {start} may favour one bot, so people must check a random sample."
    if decision.verdict == "same" and ((change.low or 0) > 0 or (change.high or 0) < 0):
        return f"{words} That is more than chance, but within the margin."
    if decision.verdict in ("better", "worse") and measure.scale:
        return f"{words} {'Higher' if decision.better > 0 else 'Lower'} counts as better."
    return words


def _ground(decision: Decision) -> str:
    pairing = decision.pairing
    if not pairing.paired:
        return counted(len(pairing.new) + len(pairing.old), "unpaired item")
    words = counted(pairing.shared_questions, "shared question")
    return words + f" in {counted(decision.shared, 'cluster')}" * (_unit(decision) == "cluster")


def _unit(decision: Decision) -> str:
    """What a sample is counted in. A conversation is drawn whole."""
    pairing = decision.pairing
    return (
        "cluster" if pairing.paired and pairing.shared_questions > decision.shared else "question"
    )


def _also(decision: Decision, overall: list[Change]) -> str:
    """The other figures that surely changed. Those that got worse come first."""
    others = [one for one in overall if one.survives and one.measure is not decision.measure]
    others = [one for one in others if one.source != "model" or not decision.checked]
    said = []
    for way in ("worse", "better", "higher", "lower"):
        if titles := [f"“{one.measure.full_title}”" for one in others if one.way == way]:
            said.append(f"{way} on {listed(titles)}")
    who = "It is" if decision.checked else "The model finds it"
    return f"{who} clearly {'; '.join(said)}." if said else ""


def _where(decision: Decision, column: str, grouped: dict[str, list[Change]]) -> str:
    """A release that is no worse overall may still be worse for some users."""
    worse = [
        f"“{value}”"
        for value, own in grouped.items()
        for one in own
        if one.measure is decision.measure and one.survives and one.way == "worse"
        if one.source != "model"
    ]
    if not worse or len(worse) == len(grouped):
        return ""
    return f"It is clearly worse where {column} is {listed(worse)}."


def _more(results: Results, decision: Decision, price: Price) -> dict[str, Any] | None:
    """Of the `questions` to judge, some are `waiting` in the sample and the rest are `to_draw`.

    A sample takes whole questions from all of the `batches`, which it and the price allow for.
    """
    if decision.settled or not decision.shared:
        return None
    data, pairing, questions = results.data, decision.pairing, decision.more_questions
    asked = int(pairing.having(data.judged | data.sampled).sum())
    waiting, new = asked - decision.judged, max(decision.needed - decision.shared, 0)
    to_draw, pool = max(questions - waiting, 0), _pool(decision)
    drawn = np.bincount(data.clusters[data.sampled], minlength=len(data.cluster_names)) > 0
    pooled = np.unique(data.clusters[pool])
    undrawn = int((~drawn[pooled]).sum())
    # A new bot's answers to questions that are in the sample already join it first.
    beyond = decision.shared - int((drawn & pairing.shared).sum())
    fresh = min(decision.needed, decision.shared) - (decision.shared - beyond)
    grows = math.ceil(max(fresh, 0) * undrawn / max(beyond, 1))
    counts = {"questions": questions, "waiting": waiting, "to_draw": to_draw, "new_questions": new}
    # New questions need only these two bots' answers.
    items = (questions * len(pool) + new * len(decision.rows)) / decision.shared
    priced = price(math.ceil(items * len(data.cluster_names) / len(data.ids) - 1e-9))
    draw = {"sample": int(drawn.sum()) + min(grows, undrawn), "batches": decision.batches}
    return counts | draw | priced


def _pool(decision: Decision) -> Ints:
    """The items that a larger sample is drawn from."""
    batches = decision.pairing.results.data.batches
    return np.flatnonzero(np.isin(batches, batches[decision.rows]))


def _next(decision: Decision, more: dict[str, Any] | None) -> str:
    if decision.verdict in ("higher", "lower"):
        return "Say which way is good for this figure, and that is called better or worse."
    if not more:
        return ""
    if decision.needed >= MOST_QUESTIONS:
        return "No number of questions is likely to settle it at this margin. Allow a wider one."
    cost = f"{counted(more['votes'], 'vote')}, {more['hours']:,.1f} hours"
    cost += f" and {more['cost']:,.2f} {more['currency']}"
    noun = "more " * bool(decision.judged) + _unit(decision)
    total = counted(more["questions"] + more["new_questions"], noun)
    words = f"To settle it, people need to judge about {total}: {cost}."
    if not decision.checked:
        words = f"People should first judge {total}: {cost}. Their votes say if more are needed."
    if more["new_questions"]:
        words += (
            f" The study has {more['questions'] or 'none'} left, so ask both bots about "
            f"{more['new_questions']:,} new ones, or allow a wider margin."
        )
    if more["questions"] and len(decision.rows) < 0.9 * len(_pool(decision)):
        words += " That counts the other items that are drawn with them, such as a third bot’s."
    if more["waiting"]:
        words += f" The sample still has {more['waiting']:,} waiting for votes."
    return words


def _figures(results: Results, asked: Asked, decision: Decision, overall: list[Change]) -> Block:
    mixed = len({one.source for one in overall if one.estimate.value is not None}) > 1
    rows: list[Row] = []
    for one in sorted(overall, key=lambda one: one.measure is not decision.measure):
        measure, percent = one.measure, one.measure.percent
        new, old = (
            cell(own[one.source], percent=percent) for own in decision.pairing.sides(measure)
        )
        reading = f"Decides: {decision.verdict}" if measure is decision.measure else one.reading
        judge = [results.source_title(one.source)] * mixed
        rows.append(
            [measure.full_title, change_cell(one.estimate, percent), reading, old, new, *judge]
        )
    heads = ["Figure", "Change", "Reading", asked.against, asked.bot, *["Judged by"] * mixed]
    title = "Every figure" + f", by {results.by(decision.sources.best)}" * (not mixed)
    others = [one for one in overall if one.measure is not decision.measure]
    return table(title, heads, rows, note=_perhaps(others, counted(len(overall), "figure")))


def _perhaps(changes: list[Change], tests: str) -> str:
    if all(one.survives or not one.clear for one in changes):
        return ""
    return (
        "“Perhaps” marks an interval that leaves out 0 but does not survive Holm’s adjustment for "
        f"{tests}: among so many, chance alone gives a few."
    )


def _by_source(results: Results, decision: Decision) -> list[Block]:
    """Shows how far the judge alone would have misled."""
    known = {name: one for name, one in decision.sources.items() if one.value is not None}
    if len(known) < 2:
        return []
    percent = decision.measure.percent
    rows: list[Row] = [
        [results.source_title(name), change_cell(one, percent)] for name, one in known.items()
    ]
    title = f"The change in “{decision.measure.full_title}”, from each source"
    return [table(title, ["Judged by", "Change"], rows)]


def _groups(
    results: Results, decision: Decision, column: str, grouped: dict[str, list[Change]]
) -> list[Block]:
    """The deciding figure in each group, and any other whose interval leaves out 0."""
    every = [(value, one) for value, own in grouped.items() for one in own]
    every = [(value, one) for value, one in every if one.estimate.value is not None]
    if len(grouped) < 2 or not every:
        return []
    rows: list[Row] = [
        [
            *(value, change_cell(one.estimate, one.measure.percent), one.reading),
            *(one.measure.full_title, results.source_title(one.source)),
        ]
        for value, one in every
        if one.measure is decision.measure or one.clear
    ]
    survive = sum(one.survives for _, one in every)
    words = f"Of {counted(len(every), 'difference')}, {survive or 'none'} "
    words += f"{'survives' if survive <= 1 else 'survive'} an adjustment for their number."
    heads = [column[:1].upper() + column[1:], "Change", "Reading", "Figure", "Judged by"]
    note = _perhaps([one for _, one in every], "all the figures in all the groups")
    shown = table(f"The change for each value of {column}", heads, rows, note=note)
    return [section(f"Where it changed, by {column}", [text(words), shown])]
