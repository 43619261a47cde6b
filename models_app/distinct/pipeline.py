"""From a bot's logs to the questions that it answers in more than one way.

| Step | As published | The default |
| 1 | pairs of question and answer | the same, less turns that ask nothing or lean on their chat |
| 2 | batches by zero-shot topic | topics label the groups afterwards, so a wrong one splits none |
| 3 | BERTopic in each batch | `questions.group_questions` |
| 4 | drop answers far from the question | keep all: "Blue." is far, and evasions are counted |
| 5 | k-means and silhouettes | what the answers assert |
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import compress

from analysis.progress import Progress, silent
from annotation.taxonomy import default_taxonomy
from models_app.distinct import bertopic
from models_app.distinct.count import ENCODERS, count_distinct
from models_app.distinct.findings import (
    Exchange,
    Finding,
    Inconsistencies,
    QuestionGroup,
    severity,
)
from models_app.distinct.linkage import members, most_central, renumber
from models_app.distinct.questions import group_questions
from models_app.distinct.sets import AnswerSet, check_method
from models_app.distinct.turns import stand_alone
from models_app.embeddings import Encoder, load_encoder
from models_app.nli import DEFAULT_NLI
from models_app.topics.classify import Method, Turn, classify


def find_inconsistencies(
    exchanges: Sequence[Exchange],
    method: str = "default",
    encoder: Encoder | None = None,
    progress: Progress = silent,
    nli: str = DEFAULT_NLI,
) -> Inconsistencies:
    """Exchanges that name their `group` keep it; the others are grouped here."""
    check_method(method)
    seconds: dict[str, float] = {}

    @contextmanager
    def step(name: str) -> Iterator[Progress]:
        start = time.perf_counter()
        progress(0, 0, name)
        yield lambda done, total, _: progress(done, total, name)
        seconds[name] = round(time.perf_counter() - start, 3)

    with step("Loading the encoder"):
        encoder = encoder or load_encoder(ENCODERS[method])
    paper = method == "paper"
    loose = [at for at, e in enumerate(exchanges) if not e.group and e.question.strip()]
    topics = {at: e.topic for at, e in enumerate(exchanges) if e.topic}
    if paper:
        with step("Batching by topic") as report:
            topics |= _topics(
                exchanges, [a for a in loose if a not in topics], method, None, report
            )
    with step("Grouping the questions") as report:
        asked = [exchanges[at].question for at in loose]
        if paper:
            labels = _in_batches(asked, [topics[at] for at in loose], encoder, report)
        else:
            alone = stand_alone(asked, encoder, report)
            loose = list(compress(loose, alone))
            labels = group_questions(list(compress(asked, alone)), encoder, report, nli)
        given = [at for at, e in enumerate(exchanges) if e.group]
        parts = _split(loose, labels) + _split(given, [exchanges[at].group for at in given])
    with step("Naming the groups") as report:
        centres = _centres(exchanges, parts, encoder, report)
        names = bertopic.cluster_names([[exchanges[at].question for at in p] for p in parts])
        repeated = [c for c, p in zip(centres, parts, strict=True) if len(p) > 1]
        unknown = [centre for centre in repeated if centre not in topics]
        topics |= _topics(exchanges, unknown, method, encoder, report)
        groups = [
            QuestionGroup(exchanges[centre].question, name, topics.get(centre, ""), part)
            for centre, name, part in zip(centres, names, parts, strict=True)
        ]
    sets = [(group, part) for group in groups for part in _by_bot(exchanges, group)]
    before = sum(len(part) for _, part in sets)
    if paper:
        with step("Dropping far answers") as report:
            sets = _near_answers(exchanges, sets, encoder, report)
    with step("Counting distinct answers") as report:
        answers = [_answer_set(exchanges, part) for _, part in sets]
        counts = count_distinct(answers, method, encoder, report, nli)
    findings = [
        Finding(group, exchanges[part[0]].bot, part, each, count)
        for (group, part), each, count in zip(sets, answers, counts, strict=True)
    ]
    findings.sort(key=lambda finding: -severity(finding.count))
    return Inconsistencies(groups, findings, before - sum(len(p) for _, p in sets), seconds)


def _split(positions: Sequence[int], labels: Sequence[int] | Sequence[str]) -> list[list[int]]:
    return [[positions[at] for at in group] for group in members(labels)]


def _topics(
    exchanges: Sequence[Exchange],
    positions: list[int],
    method: str,
    encoder: Encoder | None,
    progress: Progress,
) -> dict[int, str]:
    texts = list(dict.fromkeys(filter(None, (exchanges[at].question for at in positions))))
    found = classify(
        [Turn(t) for t in texts], None, Method(method), encoder=encoder, progress=progress
    )
    topic_of = {t: default_taxonomy().label(p.topic) for t, p in zip(texts, found, strict=True)}
    return {at: topic_of.get(exchanges[at].question, "") for at in positions}


def _in_batches(
    questions: list[str], topics: list[str], encoder: Encoder, progress: Progress
) -> list[int]:
    vectors = encoder.encode(questions, progress)
    cluster_of = {
        at: (topics[at], label)
        for batch in members(topics)
        for at, label in zip(batch, bertopic.cluster_questions(vectors[batch]), strict=True)
    }
    return renumber(cluster_of[at] for at in range(len(questions)))


def _centres(
    exchanges: Sequence[Exchange], parts: list[list[int]], encoder: Encoder, progress: Progress
) -> list[int]:
    several = [at for part in parts if len(part) > 2 for at in part]
    vectors = encoder.encode([exchanges[at].question or "…" for at in several], progress)
    row = {at: number for number, at in enumerate(several)}
    return [
        part[most_central(vectors[[row[at] for at in part]]) if len(part) > 2 else 0]
        for part in parts
    ]


def _by_bot(exchanges: Sequence[Exchange], group: QuestionGroup) -> list[list[int]]:
    answered = [at for at in group.exchanges if exchanges[at].answer is not None]
    parts = _split(answered, [exchanges[at].bot for at in answered])
    return [part for part in parts if len(part) > 1]


def _near_answers(
    exchanges: Sequence[Exchange],
    sets: list[tuple[QuestionGroup, list[int]]],
    encoder: Encoder,
    progress: Progress,
) -> list[tuple[QuestionGroup, list[int]]]:
    kept = []
    for done, (group, part) in enumerate(sets):
        progress(done, len(sets), "")
        vectors = encoder.encode([group.question, *_answer_set(exchanges, part).answers])
        near = bertopic.near_enough(vectors[0], vectors[1:])
        if any(near):
            kept.append((group, [at for at, is_near in zip(part, near, strict=True) if is_near]))
    return kept


def _answer_set(exchanges: Sequence[Exchange], part: list[int]) -> AnswerSet:
    return AnswerSet(
        [exchanges[at].question for at in part], [exchanges[at].answer or "" for at in part]
    )
