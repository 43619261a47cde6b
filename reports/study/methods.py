"""The methods paragraph, filled in from what the study recorded."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from django.db.models import Count
from django.template.defaultfilters import pluralize

from analysis.estimate import Estimate
from analysis.words import counted
from annotation.models import Annotator, Item, Sample, Vote
from models_app.models.runs import Run
from reports.study.agreement import Axis
from reports.study.results import Results

ORIGINS = {"prolific": "recruited on Prolific", "import": "whose votes were imported"}


def methods(
    results: Results, axes: Sequence[Axis], agreement: dict[str, Any], seconds: float | None
) -> str:
    parts = (
        _items(results),
        _models(results),
        _people(results, seconds),
        _exclusions(results),
        _agreement(axes, agreement),
        _intervals(results),
    )
    return " ".join(sentence for part in parts for sentence in part)


def _items(results: Results) -> Iterator[str]:
    data, sample = results.data, results.randomness.sample
    clusters = counted(len(np.unique(data.clusters)), "cluster")
    yield (
        f"The study (task: {data.study.task_type.title.lower()}) has "
        f"{counted(len(data.ids), 'item')} in {clusters} (shared questions or dialogues)."
    )
    if sample and sample.method == Sample.Method.RANDOM:
        yield (
            f"A sample of {sample.size:,} of {sample.population:,} items was drawn at random, "
            f"by cluster, with seed {sample.seed}."
        )
        if (batches := sample.details.get("batches", 1)) > 1:
            yield f"The items came in {batches} batches, each sampled on its own."
        if sample.details.get("by_doubt"):
            yield (
                "An item's chance rose with the judge's doubt, and each label was weighted by the "
                "inverse of its chance (Zrnic and Candès, 2024)."
            )
        if sample.details.get("repeated"):
            yield (
                "The sample's size was not fixed beforehand, so differences have repeated "
                "confidence intervals (Jennison and Turnbull, 1989)."
            )
    elif sample:
        yield f"A sample of {sample.size:,} of {sample.population:,} items was picked by hand."
    if skew := results.skew():
        yield skew


def _models(results: Results) -> Iterator[str]:
    study = results.data.study
    if bots := dict.fromkeys(map(_run, Run.objects.finished(study, "generation")[:20])):
        yield f"Answers came from {'; '.join(bots)}."
    if results.run:
        yield f"The model that judged the items was {_run(results.run)}."
    if (topics := Run.objects.in_use(study, "topic")) and topics != results.run:
        yield f"Topics were classified by {_run(topics)}."
    frozen = results.randomness.run
    if frozen and frozen != results.run:
        yield f"Corrected figures use the earlier run, frozen with the sample: {_run(frozen)}."


def _run(run: Run) -> str:
    settings = run.settings | next((v for v in run.settings.values() if isinstance(v, dict)), {})
    details = [f"revision {run.revision[:12]}"] if run.revision else []
    details += [
        f"{name} {settings[name]}"
        for name in ("method", "temperature", "seed")
        if settings.get(name) is not None
    ]
    return f"{run.model} ({', '.join(details)})" if details else run.model


def _people(results: Results, seconds: float | None) -> Iterator[str]:
    data, study = results.data, results.data.study
    if not len(data.vote_rows):
        yield "No votes have been counted."
        return
    voters = set(np.unique(data.vote_annotators).tolist())
    origins = [o for pk, o in study.annotators.values_list("pk", "origin") if pk in voters]
    notes = [f"{origins.count(o):,} {words}" for o, words in ORIGINS.items() if o in origins]
    who = counted(len(voters), "simulated annotator" if study.simulated else "annotator")
    who += f" ({', '.join(notes)})" if notes else ""
    sizes = data.total(None)[data.started].astype(int)
    each = f"{sizes.min()}" if sizes.min() == sizes.max() else f"{sizes.min()} to {sizes.max()}"
    yield (
        f"In all, {who} gave "
        f"{counted(len(data.vote_rows), 'counted vote')} on {counted(len(sizes), 'item')}, "
        f"{each} an item."
    )
    if study.third_vote_on_split:
        yield "A third vote was asked for only on a split, and agreement uses the first two."
    if set(origins) - set(Annotator.FROM_A_FILE):
        yield from _conditions(results, seconds)
    ties, settled = ((data.statuses == s).sum() for s in (Item.Status.TIE, Item.Status.ADJUDICATED))
    yield (
        "Labels are strict majorities; for a rate, each vote was first reduced to yes or no. "
        f"Items with a tie on some question: {ties:,}. Settled by a reviewer: {settled:,}."
    )


def _conditions(results: Results, seconds: float | None) -> Iterator[str]:
    study = results.data.study
    used = study.votes.filter(standing=Vote.Standing.COUNTED)
    versions = sorted(filter(None, used.values_list("guidelines_version", flat=True).distinct()))
    if versions:
        numbers = ", ".join(map(str, versions))
        yield f"Votes followed version{pluralize(versions)} {numbers} of the guidelines."
    tested = study.annotators.exclude(onboarding_attempts=[])
    if stages := dict(tested.values_list("stage").annotate(Count("pk"))):
        yield (
            f"Of the {counted(sum(stages.values()), 'annotator')} who took the onboarding test, "
            f"{stages.get(Annotator.Stage.FAILED, 0):,} failed it."
        )
    if study.pay_per_vote:
        pay = f"Pay was {study.pay_per_vote.normalize():f} {study.currency} a vote"
        hourly = (
            f", or {float(study.pay_per_vote) * 3600 / seconds:,.2f} an hour" if seconds else ""
        )
        yield f"{pay}{hourly}{' at the measured pace' * bool(seconds)}."
    elif study.hourly_rate:
        yield f"The stated pay was {study.hourly_rate} {study.currency} an hour."


def _exclusions(results: Results) -> Iterator[str]:
    study = results.data.study
    excluded = study.annotators.filter(excluded=True)
    if people := excluded.count():
        votes = Vote.objects.filter(annotator__in=excluded, standing=Vote.Standing.EXCLUDED).count()
        yield f"The analysis excludes {counted(votes, 'vote')} by {counted(people, 'annotator')}."
    elif len(results.data.vote_rows):
        yield "No annotator was excluded."
    if gone := study.annotators.filter(stage=Annotator.Stage.WITHDRAWN).count():
        yield f"{counted(gone, 'annotator')} withdrew."


def _agreement(axes: Sequence[Axis], agreement: dict[str, Any]) -> Iterator[str]:
    alphas = {axis.title: Estimate.from_json(agreement[axis.name]["alpha"]) for axis in axes}
    found = [f"{a.text(False)} for “{title}”" for title, a in alphas.items() if a.value is not None]
    if found:
        yield f"Krippendorff’s alpha was {', '.join(found)}."


def _intervals(results: Results) -> Iterator[str]:
    yield "Intervals are at 95% and allow for the clusters."
    figures = (sources for own in results.figures.values() for sources in own.values())
    if any(sources["corrected"].value is not None for sources in figures):
        yield (
            "Corrected figures use prediction-powered inference (PPI++; Angelopoulos et al., "
            "2023) with an adjustment for small samples."
        )
