"""The jobs that talk to Prolific, and the functions that start them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from analysis.errors import InputError
from annotation.crowd.money import from_cents
from annotation.crowd.pay.repricing import repricing
from annotation.crowd.prolific import bonuses, decisions, publishing, submissions
from annotation.crowd.prolific.client import has_token
from annotation.crowd.prolific.record import record_of, turn
from annotation.models import Bonus, ProlificStudy, Study
from jobs.actions import start
from jobs.context import JobContext
from jobs.models import Job, JobQuerySet
from jobs.registry import Result, Work, job

FOLLOW_EVERY = timedelta(minutes=1)
NEWS = timedelta(days=1)


@job("prolific-publish")
def publish(ctx: JobContext) -> Result:
    study, params = _study(ctx), ctx.params
    offer = publishing.Offer(**params["offer"])
    record = publishing.publish(study, offer, params["cost_cents"], params["site"], ctx.job.user)
    if record.status in ProlificStudy.NOT_YET_SHOWN:
        return _result(study, "Prolific has yet to show the study. Its terms apply from then on.")
    return _result(study, "The study is published on Prolific.")


@job("prolific-follow")
def follow(ctx: JobContext) -> Result:
    study = _study(ctx)
    with turn(study) as prolific:
        submissions.follow(study, prolific)
        bonuses.confirm(study, prolific)
        if ctx.params.get("asked"):
            bonuses.find_others(study, prolific)
    follow_jobs(study).filter(pk__lt=ctx.job.pk, finished_at__isnull=False).delete()
    return _result(study, "The submissions are up to date.")


@job("prolific-approve")
def approve(ctx: JobContext) -> Result:
    study, ids = _study(ctx), ctx.params["ids"]
    waiver = decisions.Waiver(**ctx.params.get("waiver", {}))
    approved, left_out = decisions.approve(study, ids, waiver, ctx.job.user, ctx.progress)
    why = f" Not approved: {' '.join(left_out)}" if left_out else ""
    return _result(study, f"Submissions approved: {approved}.{why}") | {"left_out": len(left_out)}


@job("prolific-bonuses")
def pay(ctx: JobContext) -> Result:
    study, ids = _study(ctx), ctx.params["ids"]
    listed, not_due = bonuses.send(study, ids, ctx.job.user, ctx.progress)
    states = Counter(bonuses.bonuses_of(study).filter(pk__in=ids).values_list("state", flat=True))
    said = [f"Bonuses paid: {states[Bonus.State.PAID]}."]
    if listed:
        said.append(f"Prolific already listed {listed}, which were not sent again.")
    if unsure := states[Bonus.State.SENDING]:
        said.append(f"Bonuses that Prolific has yet to confirm: {unsure}.")
    if discarded := len(ids) - states.total():
        said.append(f"Discarded, and not paid: {discarded}.")
    if not_due:
        said.append(f"What is due to {', '.join(not_due)} has changed since its bonus was planned.")
    if not_due or not states:
        raise InputError(" ".join(said))
    return _result(study, " ".join(said)) | {"left_out": discarded}


def start_publishing(
    study: Study, offer: publishing.Offer, cost_cents: int, reprice: bool, site: str, user: User
) -> Job:
    publishing.check_ready(study, site)
    repricing(study, offer.pay_per_vote).require(reprice)
    params = {"offer": asdict(offer), "cost_cents": cost_cents, "site": site}
    return _start(publish, "Publish on Prolific", study, user, **params)


def start_approving(study: Study, ids: Sequence[int], waiver: decisions.Waiver, user: User) -> Job:
    params = {"ids": list(ids), "waiver": asdict(waiver)}
    return _start(approve, "Approve submissions", study, user, **params)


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
    record_of(study)
    title, scope = "Follow Prolific", f"prolific:{study.pk}"
    params = {"study": study.pk, "asked": user is not None}
    return start(follow, params, title=title, scope=scope, user=user, once=True)


def follow_if_due(study: Study) -> None:
    """Called when an owner looks or a participant arrives, as one does after another has left."""
    if has_token() and ProlificStudy.objects.filter(study=study).exists():
        last = follow_jobs(study).first()
        if last is None or (not last.active and last.created_at < timezone.now() - FOLLOW_EVERY):
            start_following(study)


def follow_jobs(study: Study) -> JobQuerySet:
    """Kept out of the study's list of jobs, which they would flood."""
    return Job.objects.in_scope(f"prolific:{study.pk}")


def latest_jobs(study: Study) -> list[Job]:
    """What the page reports: jobs under way, and the last of each kind unless all went well."""
    jobs = Job.objects.in_scope(study.scope).filter(kind__startswith="prolific-")
    recent = jobs.filter(finished_at__gt=timezone.now() - NEWS).reverse()
    active = list(jobs.active())
    last = {one.kind: one for one in (*recent, *active)}.values()
    return active + [one for one in last if one.resumable or one.result.get("left_out")]


def _start(work: Work, title: str, study: Study, user: User, **params: Any) -> Job:
    publishing.require_spender(user)
    params["study"] = study.pk
    return start(work, params, title=title, scope=study.scope, user=user, once=True)


def _study(ctx: JobContext) -> Study:
    return Study.objects.get(pk=ctx.params["study"])


def _result(study: Study, message: str) -> Result:
    return {"message": message, "url": reverse("prolific", args=[study.slug])}
