"""Scores every annotator from a study's votes, and sets Dawid-Skene beside the majority."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cache
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np
import orjson

from analysis.aggregation import dawid_skene, majority
from analysis.errors import InputError
from analysis.quality import Conduct, flags, suspects
from analysis.rates import worth
from analysis.votes import Votes
from annotation.models import Item, Study
from annotation.queue import sql
from annotation.queue.weights import Weights, item_weights
from annotation.tasks.base import Answer, Task
from annotation.tasks.questions import Question

MAX_LISTED = 200
CONSENSUS_COLUMNS = ("item", "question", "majority", "dawid_skene", "probability", "simulated")


class Cast(NamedTuple):
    item: int
    annotator: int
    answer: int
    """An index into the study's distinct answers, which are few."""
    seconds: float | None
    standing: str


@dataclass
class _Record:
    votes: list[Cast] = field(default_factory=list)
    others: list[list[int]] = field(default_factory=list)
    agreements: list[float] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    """Of the items in `agreements`."""
    checks: list[bool] = field(default_factory=list)


def score_study(study: Study) -> dict[str, Any]:
    """`score_votes` on the votes of the study's present phase."""
    checks = study.items.filter(kind=Item.Kind.CHECK).values_list("pk", "check_answer")
    return score_votes(study.task_type, *_load(study), dict(checks), item_weights(study))


def score_votes(
    task: Task,
    votes: list[Cast],
    answers: list[Answer],
    known: Mapping[int, Any],
    weights: Weights | None = None,
) -> dict[str, Any]:
    """As JSON: `annotators`, by id, and `dawid_skene`, a comparison for each nominal question.

    `known` has the checks' answers. Excluded annotators are scored, but nobody is compared with
    them. Agreement and accuracy are weighted, since a sample may have favoured hard items.
    """
    weight = weights or Weights()
    # A count follows from its grouping, so the two are one question.
    questions = sum(question.kind not in ("text", "count") for question in task.questions) or 1

    @cache
    def alike(a: int, b: int) -> float:
        return 1 - len(task.misses(answers[a], answers[b])) / questions

    @cache
    def words(answer: int) -> str:
        return " · ".join(task.in_words(answers[answer]))

    def score(ignored: set[int]) -> tuple[dict[int, _Record], list[Conduct]]:
        by_item = defaultdict(list)
        for vote in votes:
            if vote.standing in ("counted", "surplus") and vote.annotator not in ignored:
                by_item[vote.item].append(vote)
        records: dict[int, _Record] = defaultdict(_Record)
        for vote in votes:
            record = records[vote.annotator]
            if vote.item in known:
                record.checks.append(not task.misses(answers[vote.answer], known[vote.item]))
                continue
            record.votes.append(vote)
            if others := [other.answer for other in by_item[vote.item] if other is not vote]:
                record.others.append(others)
                record.weights.append(weight[vote.item])
                record.agreements.append(fmean([alike(vote.answer, other) for other in others]))
        return records, [_conduct(record, words) for record in records.values()]

    # Sharing a batch with a careless annotator lowers anyone's agreement, so the suspects of a
    # first round are left out of everyone's comparison in the second.
    records, conducts = score(set())
    if ignored := suspects(dict(zip(records, conducts, strict=True))):
        records, conducts = score(ignored)
    models = [
        _compare(question, *found, weight)
        for question in task.questions
        if (found := _nominal(question, votes, answers))
    ]
    annotators = {}
    for (pk, record), conduct, reasons in zip(
        records.items(), conducts, flags(conducts), strict=True
    ):
        mix = Counter(words(vote.answer) for vote in record.votes).most_common(13)
        accuracies = [model["accuracy"][pk] for model in models if pk in model["accuracy"]]
        accuracy = fmean(accuracies) if accuracies else None
        annotators[str(pk)] = asdict(conduct) | {"mix": mix, "accuracy": accuracy, "flags": reasons}
    return {"annotators": annotators, "dawid_skene": [model["summary"] for model in models]}


def consensus_rows(study: Study) -> Iterator[dict[str, Any]]:
    """A row for each item and nominal question: the majority beside Dawid-Skene's label."""
    votes, answers = _load(study)
    keys = dict(study.items.filter(counted__gt=0).values_list("pk", "key"))
    found = ((q.name, _nominal(q, votes, answers)) for q in study.task_type.questions)
    # Fitted before the first row is asked for, so that a refusal comes before a download starts.
    fitted = [(name, *one, dawid_skene(one[0])) for name, one in found if one]
    return (
        {
            "item": keys.get(plain.item),
            "question": name,
            "majority": None if plain.label is None else values[plain.label],
            "dawid_skene": None if weighed.label is None else values[weighed.label],
            "probability": round(weighed.support, 4),
            "simulated": study.simulated,
        }
        for name, table, values, model in fitted
        for plain, weighed in zip(majority(table), model.labels, strict=True)
    )


def _load(study: Study) -> tuple[list[Cast], list[Answer]]:
    codes: dict[str, int] = {}
    votes = [
        Cast(item, annotator, codes.setdefault(answer, len(codes)), seconds, standing)
        for item, annotator, answer, seconds, standing in sql.rows(
            """SELECT item_id, annotator_id, answer, seconds, standing FROM annotation_vote
               WHERE study_id = %s AND phase = %s ORDER BY id""",
            [study.pk, study.phase],
        )
    ]
    return votes, [orjson.loads(text) for text in codes]


def _conduct(record: _Record, words: Callable[[int], str]) -> Conduct:
    times = [vote.seconds for vote in record.votes if vote.seconds is not None]
    said = Counter(words(vote.answer) for vote in record.votes)
    [(top, count)] = said.most_common(1) or [("", 0)]
    theirs = [words(answer) == top for others in record.others for answer in others]
    return Conduct(
        votes=len(record.votes),
        seconds=median(times) if times else None,
        top_answer=top,
        top_share=count / max(len(record.votes), 1),
        others_top_share=fmean(theirs) if theirs else None,
        compared=len(record.agreements),
        agreement=fmean(record.agreements, record.weights) if record.agreements else None,
        agreement_spread=_spread(record.agreements),
        checks=len(record.checks),
        checks_passed=sum(record.checks),
        evenness=worth(np.array(record.weights or [1.0])) / (len(record.weights) or 1),
    )


def _spread(shares: list[float]) -> float | None:
    return float(np.std(shares)) if shares else None


def _nominal(
    question: Question, votes: list[Cast], answers: list[Answer]
) -> tuple[Votes, dict[str, Any]] | None:
    """The counted votes on a question with one choice, and the value behind each label."""
    counted = [vote for vote in votes if vote.standing == "counted"]
    if question.level != "nominal" or not counted:
        return None
    values = [answer.get(question.name) for answer in answers]
    labels = list(map(repr, values))  # "Not applicable" is a label too, and None stands for a tie.
    table = Votes.of(
        [vote.item for vote in counted],
        [vote.annotator for vote in counted],
        [labels[vote.answer] for vote in counted],
    )
    return table, dict(zip(labels, values, strict=True))


def _compare(
    question: Question, table: Votes, values: dict[str, Any], weight: Weights
) -> dict[str, Any]:
    summary: dict[str, Any] = {"question": question.title, "items": len(table.item_names)}
    try:
        model = dawid_skene(table, weights=[weight[item] for item in table.item_names])
    except InputError as error:
        return {"accuracy": {}, "summary": summary | {"reason": str(error)}}

    def said(label: str | None) -> str:
        if label is None:
            return "Tie"
        return "Not applicable" if values[label] is None else question.in_words(values[label])

    differing = [
        {
            "item": plain.item,
            "majority": said(plain.label),
            "dawid_skene": said(weighed.label),
            "probability": weighed.support,
        }
        for plain, weighed in zip(majority(table), model.labels, strict=True)
        if plain.label != weighed.label
    ]
    differing.sort(key=lambda row: -row["probability"])
    summary |= {"differing": len(differing), "listed": differing[:MAX_LISTED]}
    return {"accuracy": model.accuracy, "summary": summary}
