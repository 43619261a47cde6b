"""Puts a study's report together, as JSON and as a document."""

from functools import partial
from typing import Any

import numpy as np
from django.urls import reverse
from django.utils import timezone

from analysis.progress import Progress, silent
from analysis.words import counted
from annotation.files.rows import to_json
from annotation.models import Item, Study
from annotation.models.studies import Phase
from reports.document.blocks import Block, document, notice, section, text
from reports.failures.part import failures_part
from reports.models import Report
from reports.settling import price_of
from reports.study.agreement import agreement_part
from reports.study.asked import USUAL, WAYS, Asked
from reports.study.breakdown import breakdown
from reports.study.columns import Columns, title_of
from reports.study.comparisons import comparisons
from reports.study.data import StudyData
from reports.study.estimates import as_json, bounds
from reports.study.judge import against_people
from reports.study.marked import marked_part
from reports.study.measures import Measure
from reports.study.methods import methods
from reports.study.panels import panel_blocks
from reports.study.precision import precision
from reports.study.release import release
from reports.study.replies import replies_part
from reports.study.results import MAX_DRAWN_BOTS, Part, Results, leaves_out
from reports.study.tasks.base import TaskReport, report_for
from reports.study.trend import trend
from reports.study.unjudged import unjudged_part


def build(study: Study, asked: Asked = USUAL, progress: Progress = silent) -> Report:
    # Taken first, so that a vote which arrives meanwhile makes this report stale.
    fingerprint, now = study.fingerprint(), timezone.now()
    progress(0, 4, "Reading the votes")
    data, task = StudyData(study), report_for(study.task_type)
    columns = Columns(data)
    column = columns.choose(asked.by)
    periods = columns.periods(column, asked.every) if column or asked.every else None
    groups = periods.groups if periods else columns.groups(column) if column else {}
    progress(1, 4, "Computing the figures")
    results = Results(data, task.panels)
    axes = task.axes()
    part = task.details(results) if results.bots else Part()
    if results.run and data.judged.any():
        compared = task.compare(results)
        part += against_people(results, compared, task.scores(compared))
    part += comparisons(results)
    progress(2, 4, "Measuring agreement")
    agreement = agreement_part(results, axes)
    progress(3, 4, "Breaking the figures down")
    if column:
        part += breakdown(results, axes, column, groups, drawn=not periods)
    if periods:
        part += trend(results, column, periods)
    part += failures_part(results, task)
    part += marked_part(results)
    part += replies_part(results)
    part += agreement
    planning = precision(results)
    paragraph = methods(results, axes, agreement.json["agreement"], planning["seconds_per_vote"])
    preface, decided = task.preface(results) + unjudged_part(results, task.is_whole), Part()
    if asked.against:
        price = partial(price_of, study, planning, len(data.ids))
        decided = release(results, asked, title_of(column), groups, price)
    answer = decided.json.get("decision") or part.json.get("trend")
    finding = _why_nothing(results) or _finding(results, task, answer)

    figures = {
        "study": {"slug": study.slug, "name": study.name, "task": study.task, "phase": study.phase},
        "computed_at": now.isoformat(),
        "simulated": study.simulated,
        "finding": finding,
        "counts": {
            "items": len(data.ids),
            "judged": int(data.judged.sum()),
            "verdicts": _verdicts(results),
            "ties": int((data.statuses == "tie").sum()),
            "votes": len(data.vote_rows),
            "annotators": len(np.unique(data.vote_annotators)),
        },
        "bots": {bot: _bot_json(results, bot) for bot in results.bots},
        **preface.json,
        **decided.json,
        **part.json,
        "figures": _described(task, list(results.measures.values())),
        "comparable": {
            "bots": list(task.contenders(results)),
            "figures": _described(task, task.comparable(results)),
        },
        "columns": columns.names,
        "date_columns": columns.dated,
        "precision": planning,
        "methods": paragraph,
    }
    blocks = []
    if results.bots:
        blocks = [
            *_warnings(results),
            *preface.blocks,
            *decided.blocks,
            *_overview(results),
            *part.blocks,
            section("Methods", [text(paragraph)]),
        ]
    subtitle = f"{study.task_type.title}. Computed on {now.day} {now:%B %Y at %H:%M %Z}."
    subtitle += " Intervals are at 95%."
    return Report(
        study=study,
        by=asked.by,
        options=asked.options,
        fingerprint=fingerprint,
        computed_at=now,
        figures_json=to_json(figures).decode(),
        document=document(study.name, finding, blocks, subtitle=subtitle),
        selections=results.links.stored,
    )


def _finding(results: Results, task: TaskReport, answer: dict[str, Any] | None) -> str:
    """The `answer` of a comparison or a trend leads, where one was asked for."""
    first = answer["finding"] if answer else task.finding(results)
    population = results.population()
    if answer and "left_out" in answer:  # A comparison rests on its own batches alone.
        population = leaves_out(answer["left_out"])
    return " ".join(filter(None, [first, _caveat(results), population]))


def _described(task: TaskReport, measures: list[Measure]) -> dict[str, Any]:
    """A rate has no scale, and a count's has no top."""
    return {
        m.name: {
            "title": m.full_title,
            "scale": m.scale and [m.scale[0], None if m.is_count else m.scale[1]],
            "better": WAYS.get(task.better(m)),
        }
        for m in measures
    }


def _bot_json(results: Results, bot: str) -> dict[str, Any]:
    rows = results.bots[bot]
    ranges = {name: bounds(m, rows, results.data) for name, m in results.measures.items()}
    optional = {m.optional: m for m in results.measures.values() if m.optional}
    alone = results.measures if results.parts[bot].skewed else ()
    return as_json(results.figures[bot]) | {
        "items": len(rows),
        "answered": {name: results.answered(bot, m) for name, m in optional.items()},
        "judged_alone": {name: results.alone(bot, name).as_json() for name in alone},
        "bounds": {name: found for name, found in ranges.items() if found},
    }


def _overview(results: Results) -> list[Block]:
    if _why_nothing(results):
        return []
    return [block for panel in results.panels for block in panel_blocks(results, panel)]


def _why_nothing(results: Results) -> str:
    data = results.data
    if not len(data.ids):
        if data.study.items.filter(kind="question").exists():
            return "There are no figures yet, because no bot has answered the study’s questions."
        return "There are no figures yet, because the study has no items."
    if data.judged.any() or results.run:
        return ""
    if data.started.any():
        return (
            "There are no rates yet, because no item has all of its votes: the study asks for "
            f"{data.study.votes_per_item} an item, which its settings can lower."
        )
    return "There are no figures yet, because nobody has voted and no model has judged the items."


def _warnings(results: Results) -> list[Block]:
    data, found = results.data, []
    judged, started = int(data.judged.sum()), len(data.vote_rows)
    if data.study.simulated and started:
        # The study's own pages say so already.
        words = "The votes are simulated: no person cast them."
        found.append(notice(words, "warning") | {"only_in_files": True})
    if data.study.phase == Phase.PILOT:
        found.append(notice("These are the pilot’s votes.", "warning"))
    if results.run and not judged:
        words = "Every figure here is a model’s, and its interval leaves out the model’s mistakes."
        found.append(notice(f"{words} People’s votes on a random sample correct for them."))
    elif judged and not results.skew() and (words := _progress(results)):
        found.append(text(words, muted=True))
    if len(ties := np.flatnonzero(data.statuses == "tie")):
        words = f"No majority on some question: {counted(len(ties), 'item')}."
        link = results.links.to(ties, "Ties")
        found.append(text(words, muted=True, link=link, link_text="See them"))
    found += _model_missing(results)
    if len(data.bot_names) > MAX_DRAWN_BOTS:
        words = (
            f"Of {len(data.bot_names):,} bots, tables show the {len(results.bots)} with the most "
            f"items; charts and comparisons show {MAX_DRAWN_BOTS}."
        )
        found.append(text(words, muted=True))
    return found


def _caveat(results: Results) -> str:
    """An interval allows for unfinished items and a value cannot, so many of them need a word."""
    far = [part for part in results.parts.values() if len(part.waiting) > len(part.judged) / 4]
    if results.skew() or not far:
        return results.skew()
    waiting = counted(sum(len(part.waiting) for part in far), "unfinished item")
    return f"Go by the interval for now: the figure leaves out {waiting}, which may differ."


def _progress(results: Results) -> str:
    """How far people have come, and what that means for their figures."""
    data, parts, said = results.data, results.parts.values(), []
    if (judged := int(data.judged.sum())) < (
        asked := int((data.judged | (data.targets > 0)).sum())
    ):
        said.append(
            f"{judged:,} of the {counted(asked, 'item')} that people are asked about have all "
            "their votes."
        )
    ahead = sum(int(data.judged[rows].sum()) for rows in results.bots.values())
    if ahead := ahead - sum(len(part.judged) for part in parts):
        said.append(
            f"The figures leave out {counted(ahead, 'judged item')} until the items that come "
            "earlier in the study’s random order are judged too."
        )
    if waiting := sum(len(part.waiting) for part in parts):
        said.append(f"Intervals allow {counted(waiting, 'unfinished item')} to fall either way.")
    return " ".join(said)


def _verdicts(results: Results) -> int:
    return int(np.nansum(results.judgements.verdicts.numbers(lambda answer: 1)))


def _model_missing(results: Results) -> list[Block]:
    """Says what the model's figures leave out, and points to the judges."""
    data, run, said = results.data, results.run, []
    items = counted(len(data.ids), "item")
    asked = run.predictions.filter(item__kind=Item.Kind.ITEM).count() if run else 0
    if asked < len(data.ids) and not data.judged.all():
        said.append(f"No model has judged {len(data.ids) - asked:,} of the {items}.")
    if results.randomness.run != run:
        said.append("Corrected figures use the judge that the sample was drawn with.")
    link = reverse("grading", args=[data.study.slug])
    return [text(" ".join(said), muted=True, link=link, link_text="See the judges")] if said else []
