"""Classifying a study's items, and forgetting a run."""

from typing import Any

from django.contrib.auth.models import User

from analysis.errors import InputError
from annotation.actions.log import log
from annotation.models import Study
from annotation.taxonomy import Taxonomy, default_taxonomy
from jobs.actions import start
from jobs.models import Job
from models_app.bots.site.actions import check_folder
from models_app.models import Run
from models_app.topics.method import DEFAULT_METHOD, Method
from models_app.topics.site.runs import items_of, own_taxonomy, settings_for, title_of
from models_app.topics.site.work import classify_study


def job_params(
    study: Study,
    method: Method = DEFAULT_METHOD,
    taxonomy: Taxonomy | None = None,
    learn_from_votes: bool = True,
) -> dict[str, Any]:
    """What `classify_study` takes."""
    if not items_of(study).exists():
        raise InputError("This study has no items to classify. Import some, or have a bot answer.")
    if taxonomy and own_taxonomy(study):
        raise InputError("A topic study is classified by its own taxonomy. Edit that one instead.")
    taxonomy = own_taxonomy(study) or taxonomy or default_taxonomy()
    return {
        "study": study.pk,
        "model": method.model_name,
        "settings": settings_for(method, taxonomy, learn_from_votes),
    }


def start_topics(
    study: Study,
    user: User | None = None,
    method: Method = DEFAULT_METHOD,
    taxonomy: Taxonomy | None = None,
    learn_from_votes: bool = True,
) -> Job:
    check_folder(method.model_name, user)
    params = job_params(study, method, taxonomy, learn_from_votes)
    title = f"Classify topics: {method.title}"[:200]
    return start(classify_study, params, title=title, scope=study.scope, user=user, once=True)


def delete_run(run: Run, user: User | None = None) -> None:
    log(run.study, user, f"deleted the topics from {title_of(run)}")
    run.delete()
    run.study.touch()
