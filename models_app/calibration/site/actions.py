"""Starting a run, asking its result a question, sending it to people, and deleting it."""

import random
from typing import Any

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import transaction

from analysis.errors import InputError
from annotation.actions.items import NewItem, add_items
from annotation.actions.log import log
from annotation.actions.studies import create_study
from annotation.models import Item, Study
from jobs.actions import start
from jobs.models import Job
from models_app.bots.site.actions import check_payer, remove_bot, start_for
from models_app.bots.site.prompting import is_quiz
from models_app.calibration.questions import Question
from models_app.calibration.run import shortfall
from models_app.calibration.settings import MIN_QUESTIONS, RunSettings
from models_app.calibration.site import work
from models_app.calibration.site.stored import KINDS, endpoint_of, tested_rows
from models_app.models import Bot, Run

MAX_QUESTION = 2000  # Characters.
BLIND_QUESTIONS = 200
# The blind study judges as this one does.
_INHERITED = (
    *("votes_per_item", "third_vote_on_split", "batch_size", "lease_minutes"),
    *("consent", "content_warning", "guidelines", "onboarding"),
    *("pay_per_vote", "hourly_rate", "currency"),
)


def start_training(study: Study, user: User | None, kind: str, bot: Bot, **settings: Any) -> Job:
    """`kind` is `calibration` or `control`, and `settings` are those of `RunSettings`."""
    if not is_quiz(study):
        raise InputError(
            f"Calibration is for the confidence task, and this is a {study.task} study."
        )
    if kind not in KINDS:
        raise InputError(f"The kind of run must be {' or '.join(KINDS)}.")
    if bot.study_id != study.pk or bot.trained_by_id:
        raise InputError("Choose one of this study’s bots that is not itself the result of a run.")
    RunSettings(**settings)
    check_payer(study, bot.endpoint, user)
    if (count := study.items.exclude(kind=Item.Kind.CHECK).count()) < MIN_QUESTIONS:
        raise InputError(
            f"Too few labels: a run needs {MIN_QUESTIONS} questions with gold answers or "
            f"sources, and the study has {count}. Import more."
        )
    return start_for(
        bot, work.train, f"{KINDS[kind]} for {bot}", user, kind=kind, settings=settings
    )


def ask(run: Run, user: User | None, question: str) -> Job:
    """The model lives on a worker, so even one answer is a job."""
    if not 0 < len(question.strip()) <= MAX_QUESTION:
        raise InputError(f"Ask a question of up to {MAX_QUESTION:,} characters.")
    check_payer(run.study, endpoint := endpoint_of(run), user)
    params = {"run": run.pk, "question": question.strip()}
    title, scope, served = f"A question for run {run.pk}", run.study.scope, endpoint is not None
    return start(work.ask, params, title=title, scope=scope, user=user, once=True, served=served)


@transaction.atomic
def send_to_blind_study(
    run: Run, user: User | None, slug: str, questions: int = BLIND_QUESTIONS
) -> Study:
    """A draft study of both bots' answers to a random sample of the run's test questions.

    Annotators see no bot's name, and the queue mixes the answers. The report pairs the bots.
    """
    if run.kind != "control":
        raise InputError("A calibrator changes no answer. Send a controlled bot.")
    rows = tested_rows(run)
    rows = random.Random(run.pk).sample(rows, min(questions, len(rows)))
    study = create_study(
        slug,
        "confidence",
        user,
        name=f"{run.study.name[:170]}: before and after",
        description=f"{run.settings['name']} before and after control (run {run.pk} of "
        f"{run.study.slug}), on {len(rows):,} questions that nothing was trained on. "
        f"{shortfall(run.results)}".strip(),
        **{name: getattr(run.study, name) for name in _INHERITED},
    )
    add_items(
        study,
        (
            NewItem(
                f"{number}/{bot}",
                Question.of(row, "", {}).fields
                | {"bot": bot, "answer": row[column].replace("\0", "")},
            )
            for number, row in enumerate(rows, 1)
            for bot, column in (("original", "answer"), ("controlled", "final_answer"))
        ),
    )
    log(run.study, user, f"sent run {run.pk} to the blind study {study.slug}")
    return study


@transaction.atomic
def delete_run(run: Run, user: User | None) -> None:
    """Refused once its bot has answers in the study, whose record must stay."""
    for bot in run.bots.all():
        remove_bot(bot, user)
    log(run.study, user, f"deleted run {run.pk}")
    run.delete()
    transaction.on_commit(lambda: default_storage.delete(run.results["file"]))
