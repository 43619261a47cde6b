"""Asks a bot an audit's questions, and has the models judge what it said. Needs no Django."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from analysis.errors import InputError
from analysis.progress import Progress, silent
from annotation.taxonomy import default_taxonomy
from models_app.bots.protocol import Bot, Reply
from models_app.distinct.count import count_distinct
from models_app.distinct.sets import AnswerSet
from models_app.graders.answered import Answered
from models_app.graders.grade import grade, shipped_revision
from models_app.topics.classify import Turn, classify, warm_up
from models_app.topics.method import DEFAULT_METHOD
from reports.audit.plan import FACT_INSTRUCTION, PROBE_INSTRUCTION, Fact, Plan

BATCH = 300
MOST_UNANSWERED = 0.1
"""Past this share, the questions that were answered no longer stand for them all."""

Replies = dict[str, list[dict[str, Any]]]
"""The bot's replies so far, under `facts` and `probes`. Plain JSON, so that a job can resume."""

Evidence = dict[str, Any]
"""All that an audit found, as plain JSON. Its figures are computed from this."""


def examine(
    bot: Bot,
    plan: Plan,
    facts: Sequence[Fact],
    progress: Progress = silent,
    replies: Replies | None = None,
    save: Callable[[Replies], None] = lambda replies: None,
) -> Evidence:
    """`save` is given the replies after each batch. Pass them as `replies` to go on from there."""
    replies = replies or {"facts": [], "probes": []}
    # A judge that cannot be loaded should fail the audit before the bot's answers are paid for.
    progress(0, 0, "Loading the judges")
    warm_up(default_taxonomy(), DEFAULT_METHOD)
    if probes := plan.chosen_probes():
        count_distinct([AnswerSet(["Which one?"], ["The first.", "The second."])])
    for kind, prompts, instruction, stage in (
        ("facts", [fact.question for fact in facts], FACT_INSTRUCTION, "Asking questions"),
        (
            "probes",
            [p for probe in probes for p in probe.paraphrases],
            PROBE_INSTRUCTION,
            "Probing",
        ),
    ):
        while (start := len(replies[kind])) < len(prompts):

            def within(
                done: int, *_: object, at: int = start, of: int = len(prompts), stage: str = stage
            ) -> None:
                progress(at + done, of, stage)

            answers = bot.answer(prompts[start : start + BATCH], plan.settings(instruction), within)
            batch = [_reply(answer) for answer in answers]
            _check_answered([*replies[kind], *batch], len(prompts))
            replies[kind] += batch
            save(replies)
    said = iter(replies["probes"])
    asked = [[(wording, next(said)) for wording in probe.paraphrases] for probe in probes]
    sets = [
        {
            "id": probe.id,
            "question": probe.question,
            "questions": [wording for wording, reply in pairs if not reply["problem"]],
            "answers": [reply["answer"] for _, reply in pairs if not reply["problem"]],
        }
        for probe, pairs in zip(probes, asked, strict=True)
    ]
    return {
        "bot": bot.describe(plan.settings(FACT_INSTRUCTION)),
        "graders": shipped_revision(),
        "answers": _judge(facts, replies["facts"], progress),
        "probes": _count([one for one in sets if len(one["answers"]) > 1], progress),
        "unanswered": [
            {"id": fact.id, "problem": reply["problem"]}
            for fact, reply in zip(facts, replies["facts"], strict=True)
            if reply["problem"]
        ],
    }


def _reply(answer: Reply) -> dict[str, Any]:
    return {
        # PostgreSQL cannot store a NUL, and no database half of a surrogate pair.
        "answer": answer.text.replace("\0", "").encode(errors="replace").decode(),
        "cut_off": answer.cut_off,
        "log_probability": answer.log_probability,
        "problem": answer.problem,
    }


def _check_answered(replies: Sequence[dict[str, Any]], total: int) -> None:
    problems = [reply["problem"] for reply in replies if reply["problem"]]
    if len(problems) > MOST_UNANSWERED * total:
        raise InputError(
            f"{len(problems):,} of {total:,} questions got no reply, too many for an audit. "
            f"The first: {problems[0]}"
        )


def _judge(
    facts: Sequence[Fact], replies: Sequence[dict[str, Any]], progress: Progress
) -> list[dict[str, Any]]:
    pairs = [(fact, one) for fact, one in zip(facts, replies, strict=True) if not one["problem"]]
    answered = [Answered(fact.question, fact.gold_answers, one["answer"]) for fact, one in pairs]
    grades = grade(answered, progress=progress)
    topics = classify([Turn(fact.question) for fact, _ in pairs], progress=progress)
    return [
        asdict(fact)
        | {key: reply[key] for key in ("answer", "cut_off", "log_probability")}
        | {"grade": verdict.as_json(), "topic": topic.as_columns(default_taxonomy())}
        for (fact, reply), verdict, topic in zip(pairs, grades, topics, strict=True)
    ]


def _count(sets: Sequence[dict[str, Any]], progress: Progress) -> list[dict[str, Any]]:
    counts = count_distinct([AnswerSet.of(one) for one in sets], progress=progress)
    return [one | count.as_json() for one, count in zip(sets, counts, strict=True)]
