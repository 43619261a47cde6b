"""The judge in use against people, question by question."""

from collections import Counter

from analysis.figures.charts import heatmap
from models_app.judges.comparison import Comparison
from reports.document.blocks import Block, Row, cell, chart, section, stats, table
from reports.study.results import Part, Results

MAX_CLASSES = 40


def against_people(results: Results, comparisons: dict[str, Comparison], scores: Part) -> Part:
    """`scores` are the task's own, as tiles."""
    comparisons = {name: one for name, one in comparisons.items() if one.pairs}
    if not comparisons:
        return Part()
    rows: list[Row] = []
    for one in comparisons.values():
        link = results.links.to(one.differing, "The model differs", one.axis.title)
        rows.append([one.axis.title, one.agreement, cell(len(one.differing), link=link)])
    title = f"The model’s verdicts against those of {results.by('people')}"
    blocks = [stats(scores.blocks)] * bool(scores.blocks)
    blocks.append(table(title, ["Question", "The same", "Different"], rows))
    if charts := [_confusion(results, one) for one in comparisons.values() if one.axis.classes]:
        blocks.append(section("Where the model differs", charts, folded=True))
    agreement = {name: one.agreement.as_json() for name, one in comparisons.items()}
    json = {"model_agreement": agreement} | scores.json
    return Part(json, [section(f"The model against {results.by('people')}", blocks)])


def _confusion(results: Results, one: Comparison) -> Block:
    members: dict[tuple[object, object], list[int]] = {}
    for row, pair in one.pairs.items():
        members.setdefault(pair, []).append(row)
    common = dict(Counter([*one.people, *one.judge]).most_common(MAX_CLASSES))
    titles = {value: title for value, title in one.axis.classes.items() if value in common}

    def link(true: object, said: object) -> str:
        words = one.axis.title, titles[true], f"the model says {titles[said]}"
        return results.links.to(members.get((true, said), []), *words)

    links = [[link(true, said) for said in titles] for true in titles]
    title, names = f"{one.axis.title} (against {results.by('people')})", list(titles.values())
    counts, people = one.counts(list(titles)), results.source_title("people")
    return chart(heatmap(title, names, names, counts, links=links, x="Model", y=people))
