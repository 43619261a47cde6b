"""Starting a grading of a study."""

from typing import Any

from django.contrib.auth.models import User

from analysis.errors import InputError
from analysis.progress import Progress, silent
from annotation.access import has_role
from annotation.models import Item, Role, Study
from jobs.actions import run_here, start
from jobs.models import Job
from jobs.registry import Work
from models_app.bots.site.actions import check_endpoint, check_folder
from models_app.judges.site import work
from models_app.judges.site.methods import DEFAULT_ENCODER, METHODS
from models_app.models import Bot, Run

_WORK = {"encoder": work.grade_by_encoder, "judge": work.judge_study}


def start_grading(
    study: Study,
    user: User | None = None,
    method: str = "default",
    judge: Bot | None = None,
    encoder: str | None = None,
) -> Job:
    """Queues it. The newest finished grading is the one that reports use."""
    kind, params, title = _request(study, user, method, judge, encoder)
    served = method == "judge" and judge is not None and judge.served
    return start(kind, params, title=title, scope=study.scope, user=user, once=True, served=served)


def grade_here(
    study: Study,
    method: str = "default",
    judge: Bot | None = None,
    encoder: str | None = None,
    progress: Progress = silent,
) -> Run:
    kind, params, title = _request(study, None, method, judge, encoder)
    done = run_here(kind, params, title=title, scope=study.scope, progress=progress)
    return Run.objects.get(pk=done.result["run"])


def _request(
    study: Study, user: User | None, method: str, judge: Bot | None, encoder: str | None
) -> tuple[Work, dict[str, Any], str]:
    if study.task != "confidence":
        raise InputError(f"Graders are for the confidence task, and this is a {study.task} study.")
    if method not in METHODS:
        raise InputError(f"The method must be one of {', '.join(METHODS)}.")
    if not study.items.filter(kind=Item.Kind.ITEM).exists():
        raise InputError("The study has no answers to grade. Generate or import some first.")
    params: dict[str, Any] = {"study": study.pk, "method": method}
    if method == "encoder":
        params["encoder"] = encoder or DEFAULT_ENCODER
        check_folder(params["encoder"], user)
    if method == "judge":
        if judge is None or judge.study_id != study.pk:
            raise InputError("Choose one of this study’s bots as the judge.")
        if judge.trained_by_id:
            raise InputError(f"{judge} was trained to answer quiz questions, and cannot judge.")
        if judge.endpoint and user and not has_role(study, user, Role.OWNER):
            raise InputError("A served judge can cost money, so an owner of the study starts it.")
        check_endpoint(judge.endpoint, user)
        params["bot"] = judge.pk
    return _WORK.get(method, work.grade_study), params, f"Grading: {METHODS[method][0].lower()}"
