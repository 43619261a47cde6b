"""Which side people prefer: win rates, each pair of sources, and a Bradley-Terry ranking."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from analysis.arrays import Bools, Floats, Ints, encode
from analysis.figures.charts import bars
from analysis.ranking import bradley_terry
from reports.document.blocks import Row, cell, chart, section, table, text
from reports.study.data import Answers, StudyData
from reports.study.measures import Measure, Panel, Reading
from reports.study.randomness import reach
from reports.study.results import MAX_BOTS, Part, Results
from reports.study.tasks.base import TaskReport, chose, level, listed, shares_of

MAX_PAIRS = 100
UNNAMED = "To rank more than two sources, import items with the columns bot_a and bot_b."
DRAWS = "“Both”, “neither” and items with no majority count as half a win."


@dataclass(frozen=True)
class _Games:
    """Each item's two sources, and the first one's score: NaN until the item is judged."""

    names: list[str]
    first: Ints
    second: Ints
    scores: Floats

    @classmethod
    def of(cls, data: StudyData) -> "_Games":
        fields = data.item_column("data")
        sides = [name or side for side in "AB" for name in fields.values(f"bot_{side.lower()}")]
        codes, names = encode(sides)
        first, second = codes[: len(data.ids)], codes[len(data.ids) :]
        a, b = (data.majority(chose("choice", side)) == 1 for side in "AB")
        scores = np.where(data.judged & (first != second), 0.5 + a / 2 - b / 2, np.nan)
        return cls(names, first, second, scores)

    def score_of(self, code: int) -> Floats:
        return np.where(self.first == code, self.scores, 1 - self.scores)

    def played(self, code: int) -> Bools:
        return np.asarray((self.first == code) != (self.second == code))


@dataclass(frozen=True)
class CompareReport(TaskReport):
    _read: dict[StudyData, _Games] = field(default_factory=dict)

    def _games(self, data: StudyData) -> _Games:
        if data not in self._read:
            self._read[data] = _Games.of(data)
        return self._read[data]

    def panels(self, data: StudyData, predictions: Answers | None) -> list[Panel]:
        games = self._games(data)
        busiest = Counter([*games.first.tolist(), *games.second.tolist()]).most_common(MAX_BOTS)
        wins = tuple(
            Measure(
                f"win_rate={games.names[code]}",
                f"Win rate of {games.names[code]}",
                Reading(games.score_of(code)),
                applies=games.played(code),
                empty="It has no judged comparison with another source.",
            )
            for code, _ in busiest
        )
        verdicts = replace(shares_of(data, self.task.questions[0]), title="Verdicts")
        return [Panel("Win rates", wins), verdicts] if wins else [verdicts]

    def _ranking(self, data: StudyData) -> dict[str, Any]:
        games = self._games(data)
        rivals = np.flatnonzero(games.first != games.second)
        part = reach(data, rivals)
        rows, found = part.judged, {}
        sides = (games.first[rows].tolist(), games.second[rows].tolist())
        ranking = bradley_terry(*sides, games.scores[rows], data.clusters[rows], source=data.source)
        for code, one in ranking.items():
            # Each unfinished game could move a bot's chance by about its share of the games.
            doubt = games.played(code)[part.waiting].sum() / games.played(code)[part.rows].sum()
            if one.low is not None and one.high is not None:
                one = replace(one, low=max(one.low - doubt, 0), high=min(one.high + doubt, 1))
            found[games.names[code]] = one
        return found

    def finding(self, results: Results) -> str:
        figures = results.figures["all"]
        ranking = self._ranking(results.data)
        rates = {
            n: figures[f"win_rate={n}"]["people"] for n in ranking if f"win_rate={n}" in figures
        }
        if not rates:
            return "No judged item compares two different sources yet."
        name, wins = next(iter(rates.items()))
        if ranking[name].value is None:
            return f"There is no ranking. {ranking[name].reason}"
        start = f"Judged by {results.by('people')}"
        if len(top := [n for n in ranking if level(ranking[n], ranking[name])]) > 1:
            return (
                f"{start}, it is a dead heat between {listed(top)}: {name} wins {wins.text()} of "
                "its comparisons, with a draw as half."
            )
        verdict = "comes first" if (wins.low or 0) > 0.5 else "leads, though not beyond chance"
        return (
            f"{start}, {name} {verdict}: it wins {wins.text()} of its comparisons, with a draw as "
            "half."
        )

    def details(self, results: Results) -> Part:
        ranking = self._ranking(results.data)
        pairs = _pairs(results, self._games(results.data))
        json = {"ranking": {name: one.as_json() for name, one in ranking.items()}, **pairs.json}
        if not ranking:
            return Part(json)
        shown = dict(list(ranking.items())[:MAX_BOTS])
        title = f"Chance of beating an average rival (Bradley-Terry), by {results.by('people')}"
        links = [
            results.link(measure, "people", results.data.rows, "") if measure else ""
            for measure in (results.measures.get(f"win_rate={name}") for name in shown)
        ]
        ranks = table(title, ["Source", "Chance"], shown.items(), note=DRAWS)
        if any(one.value is None for one in ranking.values()):
            blocks = [ranks]
        else:
            figure = bars(
                title, list(shown), {"Chance": list(shown.values())}, links={"Chance": links}
            )
            blocks = [chart(figure), section("Table: Ranking", [ranks], folded=True)]
        if set(ranking) == {"A", "B"}:
            blocks.append(text(UNNAMED, muted=True))
        return Part(json, [section("Ranking", blocks + pairs.blocks)])


def _pairs(results: Results, games: _Games) -> Part:
    data, size = results.data, len(games.names)
    keys = np.minimum(games.first, games.second) * size + np.maximum(games.first, games.second)
    both, neither = (data.majority(chose("choice", word)) == 1 for word in ("both", "neither"))
    found = []
    rows: list[Row] = []
    for key, _ in Counter(keys[~np.isnan(games.scores)].tolist()).most_common(MAX_PAIRS):
        first, second = (games.names[code] for code in divmod(key, size))
        pair, first_scores = np.flatnonzero(keys == key), games.score_of(key // size)
        met = reach(data, pair).judged
        scores = first_scores[met]
        outcomes = {
            "wins": scores == 1,
            "losses": scores == 0,
            "both": both[met],
            "neither": neither[met],
            "ties": (scores == 0.5) & ~both[met] & ~neither[met],
        }
        counts = {name: int(which.sum()) for name, which in outcomes.items()}
        wins = results.share(first_scores, pair)
        found.append({"first": first, "second": second, "win_rate": wins.as_json(), **counts})
        title = f"{first} against {second}"
        cells = [
            cell(counts[n], link=results.links.to(met[own], title, n))
            for n, own in outcomes.items()
        ]
        rows.append([title, wins, *cells])
    columns = ["Pair", "Win rate", "Wins", "Losses", "Both", "Neither", "No majority"]
    block = table(f"Head to head, by {results.by('people')}", columns, rows, note=DRAWS)
    return Part({"pairs": found}, [block])


REPORT = CompareReport
