"""One run's topics as a document, with the figures and tables of the paper's section 5.1."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from analysis.estimate import Estimate
from analysis.figures import charts
from analysis.words import counted
from annotation.taxonomy import OTHER, Taxonomy
from models_app.topics.site import runs
from models_app.topics.site.references import References
from models_app.topics.site.scores import scores_of
from reports.document import blocks
from reports.document.blocks import Block, Document

MOST_TOPICS = 24
"""In a figure. The tables have them all."""

Link = Callable[..., str]


def topics_document(references: References) -> Document:
    run, scores = references.run, scores_of(references)
    taxonomy, results = runs.taxonomy_of(run), runs.results_of(run)
    address = reverse("topic-items", args=[run.study.slug, run.pk])

    def link(**query: str) -> str:
        return f"{address}?{urlencode(query)}"

    parts = [*_tiles(scores), _counts(results, link)]
    if scores:
        parts += [_against(scores, taxonomy, link), _models(scores)]
    if results.get("head"):
        parts.append(_head(results["head"], taxonomy))
    made = [("Method", runs.title_of(run)), ("Model", run.model)]
    if seconds := results.get("seconds_per_turn"):
        made.append(("Latency", f"{seconds * 1000:,.0f} ms a turn, once the model is loaded"))
    parts.append(blocks.section("How this was made", [blocks.facts(made)], folded=True))
    title = f"Topics of {run.study.name}"
    return blocks.document(title, _finding(results, scores), parts, subtitle=runs.title_of(run))


def _finding(results: Mapping[str, Any], scores: Mapping[str, Any] | None) -> str:
    total = results["items"]
    shares = [
        f"{topic['name']} ({topic['items'] / total:.0%})"
        for topic in results["topics"]
        if topic["id"] != OTHER
    ]
    items = counted(total, "item")
    finding = (
        f"By the model, the leading topics of {items} are {', '.join(shares[:3])}."
        if shares
        else f"The model finds none of the taxonomy’s topics in {items}."
    )
    if not scores:
        return finding
    accuracy = Estimate.from_json(scores["models"][0]["accuracy"])
    return f"{finding} It matches {scores['reference']['title']} on {accuracy.text()}."


def _tiles(scores: Mapping[str, Any] | None) -> Iterator[Block]:
    if not scores:
        yield blocks.text(
            "Nothing shows yet how accurate this is. That takes people’s votes in a topic study, "
            "or an imported column of topic names.",
            muted=True,
        )
        return
    own = scores["models"][0]
    yield blocks.stats(
        blocks.stat(label, Estimate.from_json(own[key]), percent="accuracy" in key, note=note)
        for key, label, note in (
            ("accuracy", "Topic accuracy", ""),
            ("macro_f1", "Macro-F1", ""),
            ("weighted_f1", "Weighted F1", ""),
            ("subtopic_accuracy", "Subtopic accuracy", "given the right topic"),
        )
    )
    if left_out := scores["outside_taxonomy"]:
        yield blocks.notice(f"Left out, as their label is not in the taxonomy: {left_out:,} items.")


def _counts(results: Mapping[str, Any], link: Link) -> Block:
    topics = results["topics"][:MOST_TOPICS]
    figure = charts.bars(
        "Items by topic, with the model’s mean score",
        [f"{topic['name']} · {topic['mean_score']:.2f}" for topic in topics],
        {"Items": [topic["items"] for topic in topics]},
        links={"Items": [link(predicted=topic["id"]) for topic in topics]},
        percent=False,
        axis="Items",
    )
    return blocks.section("What the items are about", [blocks.chart(figure)])


def _against(scores: Mapping[str, Any], taxonomy: Taxonomy, link: Link) -> Block:
    reference, topics = scores["reference"], scores["topics"]
    ranked = sorted(topics, key=lambda topic: -topics[topic]["support"])
    shown = ranked[:MOST_TOPICS]
    classes, counts = scores["confusion"]["classes"], scores["confusion"]["counts"]
    columns = [*shown, *(topic for topic in classes if topic not in shown)][:MOST_TOPICS]
    cells = [[counts[classes.index(t)][classes.index(p)] for p in columns] for t in shown]
    names = [taxonomy.label(topic) for topic in shown]
    matrix = charts.heatmap(
        "Confusion matrix, shaded by each row’s share",
        names,
        [taxonomy.label(topic) for topic in columns],
        [[n / topics[t]["support"] for n in row] for t, row in zip(shown, cells, strict=True)],
        texts=[[f"{n:,}" if n else "" for n in row] for row in cells],
        links=[
            [link(against=reference["key"], true=t, predicted=p) for p in columns] for t in shown
        ],
        x="The model’s topic",
        y="The reference",
    )
    f1 = [[step["f1"][topic] for step in scores["f1_by_threshold"]] for topic in shown]
    thresholds = charts.heatmap(
        "F1 by topic and threshold",
        names,
        [f"{step['threshold']:g}" for step in scores["f1_by_threshold"]],
        f1,
        texts=[[f"{value:.2f}".removeprefix("0") for value in row] for row in f1],
        x="Least score, or else “other”",
    )
    subtopics = scores["subtopic_accuracy"]
    table = blocks.table(
        "Each topic",
        ["Topic", "Items", "Precision", "Recall", "F1", "Subtopic accuracy"],
        (
            [
                blocks.cell(taxonomy.label(topic), link=link(against=reference["key"], true=topic)),
                *(topics[topic][key] for key in ("support", "precision", "recall", "f1")),
                Estimate.from_json(subtopics[topic]) if topic in subtopics else "",
            ]
            for topic in ranked
        ),
    )
    parts = [table, blocks.chart(matrix), blocks.chart(thresholds)]
    return blocks.section(f"Against {reference['title']}", parts)


def _models(scores: Mapping[str, Any]) -> Block:
    def row(model: Mapping[str, Any]) -> list[Any]:
        return [
            model["title"],
            Estimate.from_json(model["accuracy"]),
            blocks.cell(Estimate.from_json(model["macro_f1"]), percent=False),
            *("" if model[key] is None else model[key] for key in ("precision", "recall")),
            Estimate.from_json(model["subtopic_accuracy"]),
            round(model["seconds_per_turn"] * 1000) if model["seconds_per_turn"] else "",
        ]

    columns = ["Model", "Accuracy", "Macro-F1", "Precision", "Recall", "Subtopics", "ms a turn"]
    note = (
        "Precision and recall are means over the reference’s topics; macro-F1 also counts a topic "
        "that only the model gives. Classify again with another method or model to add a row."
    )
    title = f"Models against {scores['reference']['title']}"
    table = blocks.table(title, columns, map(row, scores["models"]), note=note)
    return blocks.section("Models compared", [table])


def _head(trials: list[dict[str, Any]], taxonomy: Taxonomy) -> Block:
    table = blocks.table(
        "Accuracy on held-out items",
        ["Level", "Labelled items", "Zero-shot", "Fitted on votes", "In use"],
        (
            [
                f"Under {taxonomy.label(trial['parent'])}" if trial["parent"] else "Topics",
                trial["labelled"],
                trial["zero_shot_accuracy"],
                trial["fitted_accuracy"],
                "Fitted" if trial["used"] else "Zero-shot",
            ]
            for trial in trials
        ),
        note="A fitted head is used only where it wins. The figures above score each labelled "
        "item by a head that never saw it or its dialogue.",
    )
    return blocks.section("Learning from votes", [table])
