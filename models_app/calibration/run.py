"""A calibration run: answer, label, fit, and score on questions that nothing was fitted on."""

import json
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from analysis.errors import InputError
from analysis.estimate import Source
from analysis.progress import Progress, silent
from analysis.rates import rate
from analysis.words import counted
from models_app.bots.loading import is_own
from models_app.bots.protocol import Bot
from models_app.calibration import calibrator, scores
from models_app.calibration.bot import FILE, CalibratedBot
from models_app.calibration.evidence import Evidence, gather, workplace
from models_app.calibration.folders import check_destination, saving
from models_app.calibration.questions import (
    MATCH_NEEDS_GOLD,
    Labels,
    Question,
    Split,
    distinct,
    label,
    require_both_classes,
    split,
)
from models_app.calibration.settings import DEFAULT_RUN, RunSettings

T = TypeVar("T")


def take(values: Sequence[T], indices: Sequence[int]) -> list[T]:
    return [values[index] for index in indices]


@dataclass(frozen=True)
class Fitted:
    """A fitted default calibrator, with all that it was made from."""

    bot: CalibratedBot
    settings: RunSettings
    questions: list[Question]
    split: Split
    evidence: list[Evidence]
    labels: Labels

    def part(self, indices: Sequence[int]) -> tuple[list[Evidence], list[bool]]:
        return take(self.evidence, indices), take(self.labels.correct, indices)

    def chances(self, indices: Sequence[int]) -> scores.Chances:
        return self.bot.calibrator.predict(take(self.evidence, indices))

    @property
    def tested(self) -> list[Question]:
        return take(self.questions, self.split.test)

    @property
    def test_clusters(self) -> list[str]:
        return [one.group for one in self.tested]

    @property
    def source(self) -> Source:
        return "people" if all(take(self.labels.by_people, self.split.test)) else "model"


def fit(
    bot: Bot,
    questions: list[Question],
    settings: RunSettings,
    cache: Path,
    progress: Progress,
    parts: Split,
    *,
    on_validation: bool,
) -> Fitted:
    """Answer and label the questions, and fit the default calibrator.

    A question with no answer, or with one that nobody could judge, is neither right nor wrong, so
    it leaves every part.
    """
    if settings.grader == "match" and not any(one.gold_answers for one in questions):
        raise InputError(MATCH_NEEDS_GOLD)
    prompts = [one.prompt(settings.asking) for one in questions]
    evidence = gather(bot, prompts, settings.asking, cache, progress)
    questions = [q.answered_from(one.answer) for q, one in zip(questions, evidence, strict=True)]
    parts = parts.without({at for at, one in enumerate(evidence) if one.answer.problem})
    if not parts.usable:
        raise InputError(f"The bot answered too few questions. {failures(evidence)['problem']}")
    labels = label(questions, [one.answer.text for one in evidence], settings.grader, progress)
    parts = parts.without(labels.unjudged)
    if not parts.usable:
        why = next(iter(labels.unjudged.values()))
        raise InputError(f"Too few of the bot’s answers could be judged. {why}")
    require_both_classes(take(labels.correct, parts.calibrator))
    training = parts.calibrator + (parts.validation if on_validation else [])
    clusters = [one.group for one in take(questions, training)]
    model = calibrator.fit(
        take(evidence, training), take(labels.correct, training), clusters, settings.seed, progress
    )
    calibrated = CalibratedBot(bot, settings.asking, model)
    return Fitted(calibrated, settings, questions, parts, evidence, labels)


def failures(evidence: Sequence[Evidence]) -> dict[str, Any]:
    """How many questions went unanswered, and why the first did."""
    why = [
        f"“{one.question[:100]}”: {one.answer.problem}" for one in evidence if one.answer.problem
    ]
    return {"unanswered": len(why), "problem": why[0] if why else ""}


def shortfall(results: Mapping[str, Any]) -> str:
    """What a run's bot failed to answer, in words. Empty if nothing."""
    sentences = []
    if count := results.get("unanswered"):
        left = f"The bot failed on {counted(count, 'question')}, which no figure includes."
        sentences.append(f"{left} {results['problem']}")
    if count := results.get("unjudged"):
        left = f"The grader could not judge {counted(count, 'answer')}, which no figure includes."
        sentences.append(f"{left} {results['why_unjudged']}")
    if count := results.get("not_compared"):
        left = f"The comparison leaves out {counted(count, 'question')}"
        sentences.append(f"{left}, where the grader could not judge every wording.")
    if count := results.get("not_reworded"):
        failed = counted(count, "request")
        sentences.append(f"The bot failed on {failed} to reword, which count as not obeyed.")
    return " ".join(sentences)


def predictions(fitted: Fitted) -> dict[str, scores.Chances | str]:
    """Each test answer's chance by the default calibrator and by the two that need no training."""
    logs = [one.answer.log_probability for one in take(fitted.evidence, fitted.split.test)]
    base_rate = np.mean(take(fitted.labels.correct, fitted.split.calibrator))
    return {
        "calibrator": fitted.chances(fitted.split.test),
        "sequence_probability": "The bot gives no log-probabilities."
        if all(log is None for log in logs)
        else np.array([0 if log is None else min(math.exp(log), 1) for log in logs], dtype=float),
        "base_rate": np.full(len(logs), base_rate),
    }


def summary(fitted: Fitted, methods: Mapping[str, scores.Chances | str]) -> dict[str, Any]:
    """What both kinds of run report. A high AUROC means little without the first three rates."""
    evidence, correct = fitted.part(fitted.split.test)
    clusters, source = fitted.test_clusters, fitted.source
    shares = {
        "empty_share": [one.answer.empty for one in evidence],
        "cut_off_share": [one.answer.cut_off for one in evidence],
    }
    used = [at for part in vars(fitted.split).values() for at in part]
    by_people = sum(take(fitted.labels.by_people, used))
    against = Counter("gold" if one.gold_answers else "sources" for one in fitted.tested)
    unjudged = [
        why for at, why in fitted.labels.unjudged.items() if not fitted.evidence[at].answer.problem
    ]
    return {
        "against": dict(against),
        "accuracy": rate(correct, clusters, source=source).as_json(),
        **{name: rate(seen, clusters, source="model").as_json() for name, seen in shares.items()},
        **scores.compare(methods, correct, clusters, source),
        "bot": fitted.bot.base.describe(fitted.settings.asking),
        "settings": {"seed": fitted.settings.seed, "grader": fitted.settings.grader},
        "split": fitted.split.sizes(),
        "labels": {"people": by_people, "grader": len(used) - by_people},
        **failures(fitted.evidence),
        "unjudged": len(unjudged),
        "why_unjudged": next(iter(unjudged), ""),
        "curves": scores.curves(methods, correct, source)
        | {"loss": {"calibrator": fitted.bot.calibrator.losses}},
    }


def rows_tested(fitted: Fitted) -> list[dict[str, Any]]:
    return [
        {
            **fitted.questions[index].fields,
            "answer": fitted.evidence[index].answer.text,
            "correct": fitted.labels.correct[index],
            "labelled_by": "people" if fitted.labels.by_people[index] else "grader",
        }
        for index in fitted.split.test
    ]


def calibrate(
    bot: Bot,
    questions: Sequence[Question],
    save: Path,
    cache: Path,
    settings: RunSettings = DEFAULT_RUN,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Fit both calibrators, save them in `save`, and return their figures."""
    check_destination(save, bot.describe()["bot"])
    questions = distinct(questions, is_own(bot.describe()["bot"]))
    parts = split(questions, settings.seed)
    # The paper's network needs the validation labels to stop. The default cross-validates instead.
    with workplace(bot, cache, [one.fields for one in questions]) as kept:
        fitted = fit(bot, questions, settings, kept, progress, parts, on_validation=True)
    methods = predictions(fitted)
    network, losses = None, {}
    if any(one.states is not None for one in fitted.evidence):
        from models_app.calibration import paper  # Only this needs torch.

        network, losses["paper"] = paper.fit(
            *fitted.part(fitted.split.calibrator),
            fitted.part(fitted.split.validation),
            settings.seed,
            progress,
        )
        methods["paper"] = paper.predict(network, take(fitted.evidence, fitted.split.test))
    else:
        methods["paper"] = "The paper’s network reads hidden states, which a server does not give."
    progress(0, 1, "Scoring")
    result = summary(fitted, methods)
    result["curves"]["loss"] |= losses
    made = {name: p for name, p in methods.items() if not isinstance(p, str)}
    rows = [
        row | {name: float(p[place]) for name, p in made.items()}
        for place, row in enumerate(rows_tested(fitted))
    ]
    with saving(save, "calibration", result, rows) as draft:
        (draft / FILE).write_text(json.dumps(fitted.bot.as_json(), allow_nan=False))
        if network is not None:
            paper.save(network, draft / "paper.safetensors")
    return result
