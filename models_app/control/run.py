"""A control run: calibrate, tune both stages, set the thresholds, and test the whole loop."""

import json
import random
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from analysis.progress import Progress, silent
from analysis.rates import rate
from models_app.bots.loading import is_own
from models_app.bots.protocol import Bot, Reply
from models_app.calibration.evidence import gather, listen, local, workplace
from models_app.calibration.folders import check_destination, saving
from models_app.calibration.questions import Question, distinct, split
from models_app.calibration.run import Fitted, fit, predictions, rows_tested, summary, take
from models_app.calibration.settings import DEFAULT_RUN, RunSettings
from models_app.control import scores, thresholds
from models_app.control.bot import ADAPTER, FILE, ControlledBot, final_text, is_faithful
from models_app.control.rewording import Prompted, Reworder, Tuned
from models_app.control.tones import TONES, Tone, language_spoken, prefixed

TUNING_SHARE = 0.15
MAX_TUNING = 400  # Tone is quickly learnt, and the calibrator has more use for the questions.
FORCED = 100  # Test questions that are also asked under every tone.


def control(
    bot: Bot,
    questions: Sequence[Question],
    save: Path,
    cache: Path,
    settings: RunSettings = DEFAULT_RUN,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Make the controlled bot, save it in `save`, and return its figures."""
    check_destination(save, bot.describe()["bot"])
    questions = distinct(questions, is_own(bot.describe()["bot"]))
    model = local(bot)
    tuning = min(MAX_TUNING, round(TUNING_SHARE * len(questions))) if model else 0
    parts = split(questions, settings.seed, tuning)
    with workplace(bot, cache, [one.fields for one in questions]) as kept:
        fitted = fit(bot, questions, settings, kept, progress, parts, on_validation=False)
        reworder: Reworder = Prompted(bot)
        losses: dict[str, Any] = {}
        if model:
            from models_app.control.tuning import tune  # Only this needs torch.

            taught = take(fitted.evidence, fitted.split.tuning)
            adapter, losses = tune(model, taught, settings, kept, progress)
            reworder = Tuned(model, adapter)
        validation = fitted.split.validation
        cuts = thresholds.tune(
            fitted.chances(validation),
            take(fitted.labels.correct, validation),
            settings.target_accuracy,
            settings.min_confident,
        )
        controlled = ControlledBot(fitted.bot, cuts, reworder)
        figures, rows = _test(controlled, fitted, kept, progress)
        result = figures | summary(fitted, predictions(fitted)) | {"thresholds": asdict(cuts)}
        result["curves"]["loss"] |= losses
        result["examples"] = _examples(rows)
        result["settings"] |= {
            "target_accuracy": settings.target_accuracy,
            "min_confident": settings.min_confident,
            "steps": settings.steps if model else 0,
        }
        with saving(save, "control", result, rows) as draft:
            (draft / FILE).write_text(json.dumps(controlled.as_json(), allow_nan=False))
            if model:
                shutil.copytree(adapter, draft / ADAPTER)
    return result


def _examples(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The first two test questions of each tone, whatever came of them."""
    shown = ("question", "answer", "calibrator", "final_answer", "final_correct")
    by_tone = ([row for row in rows if row["tone"] == tone][:2] for tone in reversed(TONES))
    return [{name: row[name] for name in shown} for some in by_tone for row in some]


def _reword(
    bot: ControlledBot,
    fitted: Fitted,
    cases: Sequence[tuple[int, Tone]],
    cache: Path,
    progress: Progress,
) -> dict[tuple[int, Tone], Reply]:
    firsts = take(fitted.evidence, [index for index, _ in cases])
    requests = [
        bot.reworder.request(first.question, first.answer.text, tone)
        for first, (_, tone) in zip(firsts, cases, strict=True)
    ]
    asking = fitted.settings.asking
    heard = gather(bot.reworder, requests, asking, cache, progress, "Answering again", listen)
    return {case: one.answer for case, one in zip(cases, heard, strict=True)}


def _test(
    bot: ControlledBot, fitted: Fitted, cache: Path, progress: Progress
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    test, settings = fitted.split.test, fitted.settings
    chances = fitted.chances(test).tolist()
    tones = [bot.thresholds.tone(chance) for chance in chances]
    chosen = list(zip(test, tones, strict=True))
    sample = random.Random(settings.seed).sample(test, min(FORCED, len(test)))
    forced = [(index, tone) for index in sample for tone in TONES]
    replies = _reword(bot, fitted, list(dict.fromkeys(forced + chosen)), cache, progress)
    progress(0, 1, "Scoring")

    questions, clusters = fitted.tested, np.array(fitted.test_clusters)
    turns = [
        (fitted.questions[index].text, fitted.evidence[index].answer, replies[index, tone], tone)
        for index, tone in chosen
    ]
    versions = {
        "before": [first.text for _, first, _, _ in turns],
        "after": [final_text(*turn) for turn in turns],
        "unguarded": [again.text for _, _, again, _ in turns],
        "fixed_hedge": [
            prefixed(first.text, tone, language_spoken(asked, first.text))
            for asked, first, _, tone in turns
        ],
    }
    judged = {
        name: scores.judge(questions, said, settings.grader) for name, said in versions.items()
    }
    changed = [not is_faithful(asked, first, again) for asked, first, again, _ in turns]
    # Versions are compared on the same questions.
    known = np.logical_and.reduce([one.known for one in judged.values()])
    alike, shared = {name: one.only(known) for name, one in judged.items()}, clusters[known]
    figures: dict[str, Any] = {name: scores.rates(one, shared) for name, one in alike.items()}
    figures |= _obedience(fitted, {case: replies[case] for case in forced})
    wanted = np.array(tones)[known]
    obeyed = alike["unguarded"].tones == wanted
    figures |= {
        "not_reworded": sum(bool(reply.problem) for reply in replies.values()),
        "not_compared": int((~known).sum()),
        "obeyed_in_use": rate(obeyed, shared, source="model").as_json(),
        "content_changed": rate(changed, clusters, source="model").as_json(),
        "change": scores.change(alike["before"], alike["after"], shared),
        "tones": {
            tone: rate(alike["after"].correct[rows], shared[rows], source="model").as_json()
            for tone in TONES
            for rows in [wanted == tone]
        },
    }
    rows = [
        row
        | {
            "calibrator": chances[place],
            "tone": tones[place],
            "reworded": versions["unguarded"][place],
            "final_answer": versions["after"][place],
            "final_tone": str(judged["after"].tones[place]) or None,
            "final_correct": bool(judged["after"].correct[place]) if known[place] else None,
        }
        for place, row in enumerate(rows_tested(fitted))
    ]
    return figures, rows


def _obedience(fitted: Fitted, replies: dict[tuple[int, Tone], Reply]) -> dict[str, Any]:
    """How often the model's own words have the tone that it was forced to, with no fallback."""
    questions = take(fitted.questions, [index for index, _ in replies])
    clusters = np.array([one.group for one in questions])
    wanted = np.array([tone for _, tone in replies])
    obeyed = scores.heard_tones(questions, [one.text for one in replies.values()]) == wanted
    return {
        "obeyed": rate(obeyed, clusters, source="model").as_json(),
        "obeyed_by_tone": {
            tone: rate(obeyed[wanted == tone], clusters[wanted == tone], source="model").as_json()
            for tone in TONES
        },
    }
