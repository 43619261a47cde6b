"""The jobs that talk to Prolific, and the functions that start them."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from analysis.errors import InputError
from annotation.crowd.money import from_cents
from annotation.crowd.prolific import bonuses, publishing, submissions
from annotation.crowd.prolific.client import has_token
from annotation.models import Bonus, ProlificStudy, Study
from jobs.actions import start
from jobs.context import JobContext
from jobs.models import Job, JobQuerySet
from jobs.registry import Result, Work, job

FOLLOW_EVERY = timedelta(minutes=1)


@job("prolific-publish")
def publish(ctx: JobContext) -> Result:
    study, params = _study(ctx), ctx.params
    offer = publishing.Offer(**params["offer"])
    publishing.publish(study, offer, params["cost_cents"], params["site"], ctx.job.user)
    return _result(study, "The study is published on Prolific.")


@job("prolific-follow")
def follow(ctx: JobContext) -> Result:
    study = _study(ctx)
    submissions.follow(study)
    bonuses.confirm(study)
    follow_jobs(study).filter(pk__lt=ctx.job.pk, finished_at__isnull=False).delete()
    return _result(study, "The submissions are up to date.")


@job("prolific-approve")
def approve(ctx: JobContext) -> Result:
    study = _study(ctx)
    approved, refused = submissions.approve(study, ctx.params["ids"], ctx.job.user, ctx.progress)
    left_out = f" Prolific would not approve: {', '.join(refused)}." if refused else ""
    return _result(study, f"Submissions approved: {approved}.{left_out}")


@job("prolific-bonuses")
def pay(ctx: JobContext) -> Result:
    study, ids = _study(ctx), ctx.params["ids"]
    listed = bonuses.send(study, ids, ctx.job.user, ctx.progress)
    bonuses.confirm(study)
    if unsure := Bonus.objects.filter(pk__in=ids, state=Bonus.State.SENDING).count():
        return _result(study, f"Bonuses that Prolific has yet to confirm: {unsure}.")
    left_out = f" Prolific already listed {listed}, which were not sent again." if listed else ""
    return _result(study, f"The bonuses are paid.{left_out}")


def start_publishing(
    study: Study, offer: publishing.Offer, cost_cents: int, site: str, user: User
) -> Job:
    publishing.check_ready(study, site)
    params = {"offer": asdict(offer), "cost_cents": cost_cents, "site": site}
    return _start(publish, "Publish on Prolific", study, user, **params)


def start_approving(study: Study, ids: Sequence[int], user: User) -> Job:
    return _start(approve, "Approve submissions", study, user, ids=list(ids))


def start_paying(study: Study, agreed_cents: int, user: User) -> Job:
    """Pay the planned bonuses, if they still add up to the sum that the user was shown."""
    planned = dict(
        bonuses.bonuses_of(study).filter(state=Bonus.State.PLANNED).values_list("pk", "cents")
    )
    if not planned or sum(planned.values()) != agreed_cents:
        total = from_cents(sum(planned.values()))
        raise InputError(f"The bonuses that are not sent yet now add up to {total}. Look again.")
    return _start(pay, "Pay bonuses", study, user, ids=list(planned))


def start_following(study: Study, user: User | None = None) -> Job:
    publishing.record_of(study)
    title, scope = "Follow Prolific", f"prolific:{study.pk}"
    return start(follow, {"study": study.pk}, title=title, scope=scope, user=user, once=True)


def follow_if_due(study: Study) -> None:
    """Called when an owner looks or a participant arrives, as one does after another has left."""
    if has_token() and ProlificStudy.objects.filter(study=study).exists():
        last = follow_jobs(study).first()
        if last is None or (not last.active and last.created_at < timezone.now() - FOLLOW_EVERY):
            start_following(study)


def follow_jobs(study: Study) -> JobQuerySet:
    """Kept out of the study's list of jobs, which they would flood."""
    return Job.objects.in_scope(f"prolific:{study.pk}")


def _start(work: Work, title: str, study: Study, user: User, **params: Any) -> Job:
    publishing.require_spender(user)
    params["study"] = study.pk
    return start(work, params, title=title, scope=study.scope, user=user, once=True)


def _study(ctx: JobContext) -> Study:
    return Study.objects.get(pk=ctx.params["study"])


def _result(study: Study, message: str) -> Result:
    return {"message": message, "url": reverse("prolific", args=[study.slug])}
