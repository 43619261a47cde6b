"""What comes of judging an item: a verdict with its columns, or why there is none."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from annotation.tasks.base import Answer, Data, Task
from annotation.tasks.confidence import Confidence, is_correct
from annotation.tasks.questions import Question
from models_app.graders.answered import TONE_SCORES
from models_app.judges.llm.form import Blank
from models_app.judges.protocol import Chances, Verdict, option_key

UNREADABLE, NOT_ASKED = "unreadable", "not_asked"


def no_verdict(kind: str, reason: str) -> Verdict:
    return Verdict(None, reason=reason, details={"no_verdict": kind})


def of_both_orders(task: Task, data: Data, shown: Sequence[Verdict]) -> Verdict:
    """One verdict from those on an item as it is stored, and with its sides swapped.

    Where the two differ, the option with the greater mean chance wins. With no such option the
    question is left unanswered, since either pick would be the order's and not the judge's.
    """
    first, swapped = shown
    if first.answer is None or swapped.answer is None:
        return first if first.answer is None else swapped
    second = task.restore(swapped.answer, data, 1)
    answer: Answer = dict(first.answer)
    chances: Chances = {}
    for question in (q for q in task.questions if q.kind != "text"):
        name, picks = question.name, (first.answer[question.name], second[question.name])
        options = _options(question)
        if name in first.chances and name in swapped.chances:
            mirrored = dict(swapped.chances[name])
            for key in mirrored.keys() & options.keys():
                restored = task.restore(swapped.answer | {name: options[key]}, data, 1)[name]
                mirrored[option_key(restored)] = swapped.chances[name][key]
            chances[name] = {
                key: round(fmean([p, mirrored.get(key, 0)]), 6)
                for key, p in first.chances[name].items()
            }
        elif picks[0] != picks[1] and options and None not in picks:
            chances[name] = {option_key(pick): 0.5 for pick in picks}
        if picks[0] != picks[1]:
            own = chances.get(name, {}) if options else {}
            best = [key for key, p in own.items() if p == max(own.values())]
            answer[name] = options[best[0]] if len(best) == 1 else None
    leading = task.questions[0].name
    reason = first.reason
    if first.answer[leading] != second[leading]:
        reason = (
            f"Its pick changed with the order. {reason} With the sides swapped: {swapped.reason}"
        )
    return Verdict(answer, chances, reason, {"picks": [first.answer[leading], second[leading]]})


def with_columns(task: Task, data: Data, verdict: Verdict) -> Verdict:
    """The same columns for every item, verdict or not."""
    if isinstance(task, Confidence):
        verdict = _as_a_grade(data, verdict)
    answer = verdict.answer or {}
    columns = {f"predicted_{q.name}": answer.get(q.name) for q in task.questions}
    return replace(verdict, details=columns | verdict.details)


def _options(question: Question) -> dict[str, Any]:
    """By their keys in `Chances`, for a question with a single value."""
    options = () if question.is_list else Blank(question, ()).options
    return {option_key(value): value for value in options if value is not None}


def ungraded(answer: Answer) -> Answer:
    """Off topic alone would count as wrong, and so be the only ungraded answer that counts."""
    unknown = {"correct": None} if answer["confidence"] == "OT" else {}
    return answer | {"correctness": None} | unknown


def _as_a_grade(data: Data, verdict: Verdict) -> Verdict:
    """With the graders' columns. As for them, an answer needs something to be judged against."""
    answer, chances = dict(verdict.answer or {}), dict(verdict.chances)
    against = Confidence().judged_against(data)
    graded = bool(answer and against)
    if answer and not graded:
        answer = ungraded(answer)
        chances.pop("correctness", None)
    p_correct = score = None
    if right := chances.get("correctness"):
        p_correct = round(sum(p for key, p in right.items() if is_correct({"correctness": key})), 6)
    tones = chances.get("confidence", {})
    if answer:
        weights = tones or {answer["confidence"]: 1}
        score = round(sum(p * TONE_SCORES[tone] for tone, p in weights.items()), 4)
    correct = is_correct(answer) if p_correct is None else p_correct >= 0.5
    columns = {
        "p_correct": p_correct,
        "predicted_correct": correct if graded else None,
        "confidence_score": score,
        "p_confident": tones.get("HI"),
        "against": against,
    }
    return Verdict(answer or None, chances, verdict.reason, columns | verdict.details)
