"""What the turns are about, and how well the classifier matches people."""

from collections import Counter
from dataclasses import replace
from typing import Any, cast

import numpy as np

from analysis.arrays import Ints, encode
from analysis.classification import confusion
from analysis.figures.charts import heatmap
from annotation.tasks.topic import Topic
from models_app.judges.comparison import compare
from reports.document.blocks import Block, cell, chart, section, stat, stats, table
from reports.study.data import Answers, StudyData
from reports.study.measures import Panel
from reports.study.randomness import reach
from reports.study.results import Part, Results
from reports.study.tasks.base import TaskReport, level, listed, shares_of

MAX_LISTED = 40


class TopicReport(TaskReport):
    run_kind = "topics"

    def _name(self, node: str) -> str:
        return cast(Topic, self.task).taxonomy.label(node)

    def _as_votes(self, predictions: Answers) -> Answers:
        """A prediction names one node, where a vote names the topic and the node below it."""
        codes, nodes = encode(predictions.values("predicted_id"))
        paths = (cast(Topic, self.task).taxonomy.path(node or "") for node in nodes)
        votes = [{"topic": path[0].id, "subtopic": path[-1].id} if path else None for path in paths]
        return Answers(codes, votes)

    def panels(self, data: StudyData, predictions: Answers | None) -> list[Panel]:
        panel = shares_of(data, self.task.questions[0], predictions and self._as_votes(predictions))
        counts = {
            m.name: (np.nansum(m.people.values), np.nansum(m.model.values) if m.model else 0)
            for m in panel.measures
        }
        ranked = sorted(panel.measures, key=lambda m: counts[m.name], reverse=True)
        return [replace(panel, title="Share of turns on each topic", measures=tuple(ranked))]

    def finding(self, results: Results) -> str:
        figures = results.figures["all"]
        source = results.lead_source(list(figures.values()))
        most = max((one[source] for one in figures.values()), key=lambda one: one.value or 0)
        if not most.value:
            return "No turn has a majority for any topic yet."
        top = [m.title for m in results.measures.values() if level(figures[m.name][source], most)]
        topics = f"topics are {listed(top)}, each" if top[1:] else f"topic is {top[0]},"
        return (
            f"Judged by {results.by(source)}, the commonest {topics} with {most.text()} of turns."
        )

    def details(self, results: Results) -> Part:
        part = self._classifier(results)
        data = results.data
        subtopics = np.array(data.labels.values("subtopic"), dtype=object)
        judged = reach(data, data.rows).judged
        counts = Counter(filter(None, subtopics[judged]))
        proposals = Counter(p.casefold() for p in data.votes.values("proposal") if p)
        part.json |= {
            "subtopics": dict(counts.most_common()),
            "proposals": dict(proposals.most_common(1000)),
        }
        blocks = []
        if counts:
            rows: list[list[Any]] = []
            for node, count in counts.most_common(MAX_LISTED):
                on_it = subtopics[judged] == node
                link = results.links.to(judged[on_it], "Subtopic", self._name(node))
                share = results.share((subtopics == node) * 1.0, data.rows)
                rows.append([self._name(node), cell(count, link=link), share])
            title = f"The commonest subtopics, by {results.by('people')}"
            shown = table(title, ["Subtopic", "Turns", "Share"], rows)
            blocks.append(section("Subtopics", [shown], folded=True))
        if proposals:
            title = f"Topics proposed under “other”, by {results.by('people')}"
            shown = table(title, ["Proposal", "Votes"], proposals.most_common(MAX_LISTED))
            blocks.append(section("Proposed topics", [shown], folded=True))
        return Part(part.json, blocks + part.blocks)

    def _classifier(self, results: Results) -> Part:
        data, predictions = results.data, results.predictions
        if predictions is None:
            return Part()
        truth, below, guess, guess_below = (
            np.array(answers.values(name), dtype=object)
            for answers in (data.labels, self._as_votes(predictions))
            for name in ("topic", "subtopic")
        )
        rows = np.flatnonzero(truth.astype(bool) & guess.astype(bool))
        if not len(rows):
            return Part()
        labels = [{"topic": truth[row], "subtopic": below[row]} for row in rows]
        said = [{"topic": guess[row], "subtopic": guess_below[row]} for row in rows]
        found = compare(self.task, labels, said, data.clusters[rows].tolist(), data.source)
        scores = found["topic"].class_scores() | {"subtopic_accuracy": found["subtopic"].agreement}
        wrong = results.links.to(rows[truth[rows] != guess[rows]], "The model’s topic differs")
        tiles = [
            stat("Accuracy", scores["accuracy"], link=wrong),
            stat("Macro F1", scores["macro_f1"], percent=False),
            stat("Weighted F1", scores["weighted_f1"], percent=False),
            stat("Subtopic accuracy", scores["subtopic_accuracy"], note="Given the right topic"),
        ]
        blocks = [stats(tiles), self._confusion(results, rows, truth[rows], guess[rows])]
        json = {"classifier": {name: score.as_json() for name, score in scores.items()}}
        return Part(json, [section(f"The classifier against {results.by('people')}", blocks)])

    def _confusion(self, results: Results, rows: Ints, truth: Any, guess: Any) -> Block:
        found = confusion(truth, guess)
        shown = range(min(len(found.classes), MAX_LISTED))
        names = [self._name(found.classes[at]) for at in shown]
        true_rows, guessed = (
            [side == found.classes[at] for at in shown] for side in (truth, guess)
        )
        links = [
            [
                results.links.to(
                    rows[true_rows[i] & guessed[j]], names[i], f"the model says {names[j]}"
                )
                for j in shown
            ]
            for i in shown
        ]
        counts = [[found.counts[i][j] for j in shown] for i in shown]
        people = results.source_title("people")
        return chart(
            heatmap(
                f"Confusion of topics, against {results.by('people')}",
                names,
                names,
                counts,
                links=links,
                x="Model",
                y=people,
            )
        )


REPORT = TopicReport
