"""Grade each answer in a file, or have a bot judge the items of any task.

By default it reads question, answer, and gold_answers or sources. It prints each row with
p_correct, predicted_correct, predicted_confidence (OT, DK, LO or HI) and more; with sources, also
p_supported and sentences. What it cannot judge is null, with a reason.
A judge prints predicted_NAME for each of the task's questions, with its chances and its reason.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import click

from analysis.errors import InputError
from analysis.progress import Progress
from analysis.rates import rate
from analysis.words import counted
from annotation.files.console import file_argument, map_option, out_option, print_rows, progress_bar
from annotation.files.items import ReadItem, read_items
from annotation.files.source import Source, measure
from annotation.files.writing import batched
from annotation.plain_yaml import MAX_CHARACTERS
from annotation.tasks.base import Data, Task
from annotation.tasks.registry import get_task
from annotation.tasks.shapes import text_of
from annotation.tasks.study_settings import read_settings
from annotation.tasks.translation import ENGLISH, LANGUAGES
from models_app.bots.loading import load_bot
from models_app.bots.served.options import endpoint_options
from models_app.graders.grade import BATCH, Graders
from models_app.graders.models import Models
from models_app.graders.options import model_options
from models_app.graders.rules import RULES
from models_app.graders.saved import load_graders
from models_app.graders.verdicts import GradersJudge
from models_app.judges.llm.briefing import Briefing
from models_app.judges.llm.judge import BotJudge
from models_app.judges.llm.outcomes import NOT_ASKED, UNREADABLE
from models_app.judges.protocol import Judge, Verdict

JUDGE_BATCH = 32


@click.command()
@file_argument
@click.option(
    "--method",
    type=click.Choice(["default", "paper"]),
    help="paper: a gold alias as whole words, and stock phrases for tone.",
)
@click.option(
    "--grader",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Use graders that were refitted on a study's votes.",
)
@click.option("--judge", metavar="BOT", help="Have this bot judge.")
@click.option(
    "--config",
    type=click.Path(path_type=Path),
    metavar="STUDY_FILE",
    help="The task, questions and guidelines to judge by, as `sayso study create` takes them.",
)
@click.option("--task", help="The task, if no study file names it.  [default: confidence]")
@model_options
@endpoint_options
@map_option
@out_option
def command(
    file: Path,
    method: str | None,
    grader: Path | None,
    judge: str | None,
    config: Path | None,
    task: str | None,
    nli: str | None,
    embedder: str | None,
    mapping: dict[str, str],
    out: Path | None,
    **endpoint: Any,
) -> None:
    if sum(map(bool, (method, grader, judge))) > 1:
        raise InputError("Give only one of --method, --grader and --judge.")
    if (nli or embedder) and (judge or method == "paper"):
        raise InputError("--nli and --embedder are for the built-in graders. Leave them out.")
    briefing = _briefing(config, task)
    task_type = briefing.task
    if not judge and task_type.name != "confidence":
        raise InputError(f"The {task_type.name} task needs a judge. Name a bot with --judge.")
    # A first reading, so that a bad row stops the command before it prints or pays anything.
    tally = Tally()
    answered = _answered(file, task_type, mapping, tally)
    if judge:
        cost = briefing.estimate(answered)
        chosen: Judge = BotJudge(load_bot(judge, **endpoint), briefing)
        size = max(JUDGE_BATCH, 4 * (endpoint["concurrency"] or 0))
        click.echo(f"This takes {cost}.", err=True)
    else:
        deque(answered, maxlen=0)
        fitted = RULES if method == "paper" else _graders(grader, nli, embedder)
        chosen, size = GradersJudge(fitted), BATCH
    with progress_bar() as progress:
        judged = _judged(
            batched(read_items(file, task_type, mapping), size), chosen, tally, progress
        )
        print_rows((_row(item, verdict, bool(judge)) for item, verdict in judged), out)
    for line in tally.findings(bool(judge)):
        click.echo(line, err=True)


@dataclass
class Tally:
    items: int = 0
    done: int = 0
    without: Counter[str] = field(default_factory=Counter)
    first_reason: str = ""
    flips: list[bool] = field(default_factory=list)
    clusters: list[int] = field(default_factory=list)

    def add(self, item: ReadItem, verdict: Verdict) -> None:
        self.done += 1
        if why := verdict.details.get("no_verdict"):
            self.without[why] += 1
            self.first_reason = self.first_reason or verdict.reason
        if picks := verdict.details.get("picks"):
            self.flips.append(picks[0] != picks[1])
            self.clusters.append(hash(item.cluster))

    def findings(self, by_bot: bool) -> Iterator[str]:
        if self.without and not by_bot:
            of_all = f"{self.without.total():,} of {counted(self.items, 'answer')}"
            yield f"Could not be read in full: {of_all}. {self.first_reason}"
        elif self.without:
            yield (
                f"No verdict on {self.without.total():,} of {counted(self.items, 'item')}: "
                f"{self.without[UNREADABLE]:,} unreadable, {self.without[NOT_ASKED]:,} that could "
                "not be asked. Each row says why."
            )
        if self.flips:
            share = rate(self.flips, self.clusters).text()
            yield f"The pick changed with the order on {share} of the pairs."


def _graders(folder: Path | None, nli: str | None, embedder: str | None) -> Graders:
    if folder and (nli or embedder):
        raise InputError("Refitted graders keep the models that they were fitted with.")
    graders = load_graders(folder) if folder else Graders.reading_with(Models.named(nli, embedder))
    graders.models.check()
    return graders


def _briefing(config: Path | None, task: str | None) -> Briefing:
    if config is None:
        task_type, guidelines = get_task(task or "confidence"), ""
    else:
        with measure(source := Source(config)).open() as stream:
            text = stream.read(MAX_CHARACTERS + 1)
        try:
            task_type, settings = read_settings(text, task)
            guidelines = text_of(settings.get("guidelines") or "", "guidelines", MAX_CHARACTERS)
            if (language := str(settings.get("language") or ENGLISH)) not in LANGUAGES:
                raise InputError(f"language must be one of {', '.join(LANGUAGES)}.")
            task_type = replace(task_type, language=language)
        except InputError as error:
            raise source.error(str(error)) from error
    task_type = replace(task_type, against=task_type.variants[-1])  # A file may hold any kind.
    return Briefing(task_type, guidelines or task_type.guidelines(), task_type.examples())


def _answered(file: Path, task: Task, mapping: dict[str, str], tally: Tally) -> Iterator[Data]:
    any_answer = False
    for item in read_items(file, task, mapping):
        tally.items += 1
        any_answer = any_answer or not task.awaits_answer(item.fields)
        yield item.fields
    if not any_answer:
        name = next((f.name for f in task.fields if f.generated), task.fields[0].name)
        raise InputError(
            f"{file} has no answers to grade. Name their column with --map {name}=COLUMN."
        )


def _judged(
    batches: Iterable[Sequence[ReadItem]], judge: Judge, tally: Tally, progress: Progress
) -> Iterator[tuple[ReadItem, Verdict]]:
    def report(done: int, total: int, stage: str) -> None:
        progress(tally.done + done, tally.items, stage)

    for batch in batches:
        verdicts = judge.judge([item.fields for item in batch], report)
        for item, verdict in zip(batch, verdicts, strict=True):
            tally.add(item, verdict)
        if isinstance(judge, BotJudge) and tally.without[UNREADABLE] == tally.done < tally.items:
            raise InputError(
                f"This bot cannot serve as a judge: its first {tally.done} items all went without "
                f"a verdict, so the rest were not sent. {verdicts[0].reason}"
            )
        yield from zip(batch, verdicts, strict=True)


def _row(item: ReadItem, verdict: Verdict, explained: bool) -> dict[str, Any]:
    more = {"chances": verdict.chances, "reason": verdict.reason} if explained else {}
    kept = {"reason", "against", "sentences", *more} & {*verdict.details, *more}
    own = {f"{name} (file)" if name in kept else name: v for name, v in item.row.values.items()}
    return own | verdict.details | more
