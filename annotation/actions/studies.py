"""Creating a study and changing its settings, status and phase."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import transaction

from analysis.errors import InputError
from annotation.actions.languages import TEXTS, follow_shipped
from annotation.actions.log import log
from annotation.crowd.pay.repricing import keep_earnings
from annotation.models import Guidelines, Item, Lease, Membership, Role, Study, Vote
from annotation.queue.recount import first_slots, recount
from annotation.queue.releasing import release
from annotation.queue.targets import TOUCHED, ask_for_votes, lock_in_order
from annotation.tasks.registry import get_task
from annotation.tasks.study_settings import SETTINGS


def find_study(slug: str) -> Study:
    try:
        return Study.objects.get(slug=slug)
    except Study.DoesNotExist:
        raise InputError(f"There is no study {slug!r}. `sayso study list` names them.") from None


@transaction.atomic
def create_study(slug: str, task: str, user: User | None = None, **settings: Any) -> Study:
    """A draft, owned by `user`, with the task's own guidelines and test unless others are given."""
    _check_names(settings, (*SETTINGS, "seed", "simulated"))
    config = get_task(task, settings.get("config")).clean_config()
    task_type = get_task(task, config)
    defaults = {
        "name": slug,
        "guidelines": task_type.guidelines(),
        "onboarding": [asdict(example) for example in task_type.onboarding()],
    }
    study = Study(slug=slug, task=task, **(defaults | settings | {"config": config}))
    _validate(study)
    follow_shipped(study)
    study.save()
    Guidelines.objects.create(study=study, version=1, text=study.guidelines)
    if user:
        Membership.objects.create(study=study, user=user, role=Role.OWNER)
    log(study, user, "created the study")
    return study


def change_study(study: Study, user: User | None = None, **settings: Any) -> None:
    """Change settings, and bring the items into line with them."""
    _check_names(settings, SETTINGS)
    if "config" in settings:
        settings["config"] = get_task(study.task, settings["config"]).clean_config()
    with transaction.atomic():
        before = Study.objects.select_for_update(no_key=True).get(pk=study.pk)
        after = Study.objects.get(pk=study.pk)
        for name, value in settings.items():
            setattr(after, name, value)
        _validate(after)
        if after.language != before.language:
            follow_shipped(after)
        names = dict.fromkeys((*settings, *TEXTS))
        changed = [name for name in names if getattr(after, name) != getattr(before, name)]
        if changed:
            _apply(before, after, changed)
            titles = ", ".join(name.replace("_", " ") for name in changed)
            log(study, user, f"changed the study’s {titles}")
    _reload(study)
    if "phase" in changed:
        _release_everyone(study)


def set_status(study: Study, status: str, user: User | None = None) -> None:
    """Open, pause or close a study."""
    verbs = {"open": "opened", "paused": "paused", "closed": "closed"}
    if status not in verbs:
        raise InputError(f"status must be open, paused or closed, not {status!r}.")
    _reload(study)
    if status == "open" and study.archived_at:
        raise InputError("This study is archived. Restore it before you open it.")
    if status == study.status:
        return
    with transaction.atomic():
        study.status = status
        study.save(update_fields=["status"])
        if status == "open":
            late = study.votes.filter(barred=Vote.Bar.AFTER_CLOSE)
            item_ids = list(late.values_list("item", flat=True))
            late.update(barred="")
            recount(study, item_ids)
        study.touch()
        log(study, user, f"{verbs[status]} the study")
    if status == "closed":
        _release_everyone(study)


def _apply(before: Study, study: Study, changed: list[str]) -> None:
    if "guidelines" in changed:
        study.guidelines_version += 1
        Guidelines.objects.create(
            study=study, version=study.guidelines_version, text=study.guidelines
        )
    study.save()
    study.touch()
    items = study.items.filter(kind=Item.Kind.ITEM)
    if "votes_per_item" in changed:
        ask_for_votes(study, items.filter(target__gt=0))
    if "pay_per_vote" in changed:
        keep_earnings(study, before.pay_per_vote)
    if "third_vote_on_split" in changed:
        lock_in_order(items)
        items.filter(target=3).exclude(TOUCHED).update(open_slots=first_slots(study, 3))
    if "third_vote_on_split" in changed or "phase" in changed:
        recount(study, items.filter(TOUCHED).values_list("pk", flat=True))


def _release_everyone(study: Study) -> None:
    for annotator in study.annotators.filter(leases__state=Lease.State.HELD).distinct():
        release(annotator)


def _reload(study: Study) -> None:
    study.refresh_from_db()
    study.forget_task()


def _check_names(settings: Mapping[str, Any], known: tuple[str, ...]) -> None:
    for name in settings:
        if name not in known:
            raise InputError(f"{name!r} is not a setting of a study. Use {', '.join(known)}.")


def _validate(study: Study) -> None:
    try:
        study.full_clean()
    except ValidationError as error:
        name, messages = next(iter(error.message_dict.items()))
        prefix = "" if name == NON_FIELD_ERRORS else f"{name}: "
        raise InputError(prefix + messages[0]) from None
    if math.isnan(study.check_share):
        raise InputError("check_share: Enter a number.")
    task = get_task(study.task, study.config)
    if study.third_vote_on_split and not task.choices_only:
        raise InputError("A third vote on a split needs a task whose questions are all choices.")
