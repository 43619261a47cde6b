"""How many different things a bot says to one question, and how well a model counts them."""

from functools import partial

import numpy as np

from analysis.estimate import Estimate
from analysis.figures.charts import bars
from analysis.rates import mean
from analysis.words import counted
from models_app.distinct.site.summary import as_json, summarise
from models_app.models import PersonaTrial
from reports.document.blocks import Row, cell, chart, section, stat, stats, table
from reports.study.data import Answers, StudyData
from reports.study.measures import Measure, Panel, Reading, estimate
from reports.study.results import Part, Results
from reports.study.tasks.base import TaskReport, leaders, level, listed

LAST_BAR = 8
SETS_OF_ONE = "No judged set has two answers to compare. Ask each question more than once."


class DistinctReport(TaskReport):
    run_kind = "distinct"

    def panels(self, data: StudyData, predictions: Answers | None) -> list[Panel]:
        counts = data.average(lambda answer: answer.get("count"))
        several = data.majority(lambda answer: answer["count"] > 1)
        sizes = data.item_column("data").numbers(lambda fields: len(fields["answers"]))
        guess = guess_several = None
        if predictions:
            guess = Reading(predictions.numbers(lambda values: values.get("predicted_distinct")))
            # The published method's count is a mean over runs.
            guess_several = Reading(np.where(np.isnan(guess.values), np.nan, guess.values >= 1.5))
        # One answer cannot differ from itself, so a set of one shows nothing.
        measure = partial(Measure, applies=sizes > 1, empty=SETS_OF_ONE)
        scale = (1, float(sizes.max(initial=2)))
        mean_count = measure(
            "distinct_answers", "Distinct answers", Reading(counts), guess, scale=scale
        )
        share = measure("inconsistent", "More than one answer", Reading(several), guess_several)
        return [
            Panel("Mean number of distinct answers to a question", (mean_count,)),
            Panel("Questions that got more than one answer", (share,)),
        ]

    def finding(self, results: Results) -> str:
        ranked = leaders(results, "distinct_answers")
        measure = results.measures["distinct_answers"]
        single = len(results.data.rows) - len(measure.over(results.data.rows))
        left_out = f" Left out: {counted(single, 'set')} with only one answer." * (single > 0)
        if not ranked:
            return f"A mean count needs two judged questions, each with several answers.{left_out}"
        bot, source, figure = ranked[-1]
        sentence = (
            f"Judged by {results.by(source)}, {bot if results.named else 'the bot'} gives "
            f"{figure.text(False)} distinct answers to a question; a consistent bot gives one."
        )
        worst = [name for name, _, other in ranked if level(other, ranked[0][2])]
        if others := [name for name in worst if name != bot]:
            who = listed(others) if bot in worst else f"the least consistent, {listed(others)},"
            sentence += f" For {who} it is {ranked[0][2].text(False)}."
        return sentence + left_out

    def details(self, results: Results) -> Part:
        measure, data = results.measures["distinct_answers"], results.data
        source = "people" if data.judged.any() else "model"
        reading = measure.reading(source)
        if reading is None or not len(reading.known(measure.over(data.rows))):
            return Part()
        rounded = np.minimum(np.floor(reading.values + 0.5), LAST_BAR)
        counts = range(1, int(np.nanmax(rounded)) + 1)
        labels = [f"{count} or more" if count == LAST_BAR else str(count) for count in counts]
        series: dict[str, list[Estimate]] = {}
        links: dict[str, list[str]] = {}
        for count, label in zip(counts, labels, strict=True):
            hits = Reading(np.where(np.isnan(rounded), np.nan, rounded == count))
            bar = Measure("", f"Distinct answers: {label}", hits, hits, applies=measure.applies)
            for bot in results.drawn_bots:
                rows = results.bots[bot]
                series.setdefault(bot, []).append(
                    estimate(bar, rows, data, results.randomness)[source]
                )
                links.setdefault(bot, []).append(results.link(bar, source, rows, bot))
        title = f"Share of questions with each number of distinct answers, by {results.by(source)}"
        counter, personas = _counter(results, measure), _personas(results)
        shares = chart(bars(title, labels, series, links=links))
        return Part(counter.json | personas.json, [shares, *personas.blocks, *counter.blocks])


def _personas(results: Results) -> Part:
    tried = PersonaTrial.objects.filter(after__study=results.data.study).exists()
    if not (changes := summarise(results.run).personas if results.run and tried else []):
        return Part({"personas": []})
    rows: list[Row] = [
        [
            each.with_persona,
            results.source_title("model" if each.after.source == "model" else "people"),
            *(cell(figure, percent=False) for figure in (each.before, each.after, each.change)),
        ]
        for each in changes
    ]
    shown = table(
        "Mean distinct answers to the same questions",
        ["Bot", "Counted by", "Before", "After", "Change"],
        rows,
        note="The change is paired by question.",
    )
    json = {"personas": [as_json(each) for each in changes]}
    return Part(json, [section("Before and after a persona", [shown])])


def _counter(results: Results, measure: Measure) -> Part:
    data, model = results.data, measure.model
    if model is None or not len(rows := model.known(measure.people.known(measure.over(data.rows)))):
        return Part()
    truth, clusters = measure.people.values[rows], data.clusters[rows]
    mse, constant = (
        mean((truth - guess) ** 2, clusters, source=data.source, within=(0, np.inf))
        for guess in (model.values[rows], truth.mean())
    )
    far = results.links.to(
        rows[np.abs(truth - model.values[rows]) >= 1], "The model’s count differs"
    )
    tiles = [
        stat("The counter’s MSE", mse, percent=False, link=far),
        stat("MSE of guessing the mean", constant, percent=False),
    ]
    json = {"counter": {"mse": mse.as_json(), "constant_guess_mse": constant.as_json()}}
    return Part(json, [section(f"The counter against {results.by('people')}", [stats(tiles)])])


REPORT = DistinctReport
