"""The owner's pages for Prolific."""

import math
from decimal import Decimal
from typing import Any

from django.contrib import messages
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from analysis.errors import InputError
from annotation.access import signed_in, study_view
from annotation.crowd.entrances.actions import link_of
from annotation.crowd.money import from_cents, to_cents
from annotation.crowd.pay.pace import typical_seconds
from annotation.crowd.prolific import bonuses, publishing, submissions, work
from annotation.crowd.prolific.client import Prolific, has_token
from annotation.crowd.prolific.forms import GiftForm, OfferForm, PlacesForm
from annotation.models import Bonus, Entrance, ProlificStudy, Role, Study, Submission
from annotation.pages.helpers import errors_to, page_of, site_address
from annotation.queue.progress import study_progress
from jobs.models import Job

ONBOARDING_MINUTES = 6
MOST_ITEMS = 50


@study_view(Role.OWNER)
def prolific(request: HttpRequest, study: Study) -> HttpResponse:
    record = ProlificStudy.objects.filter(study=study).first()
    entrance = study.entrances.filter(kind=Entrance.Kind.PROLIFIC).first()
    context: dict[str, Any] = {
        "study": study,
        "record": record,
        "entrance": entrance,
        "link": link_of(entrance, site_address(request)) if entrance else "",
        "has_token": has_token(),
        "may_spend": has_token() and publishing.may_spend(signed_in(request)),
        "jobs": Job.objects.in_scope(study.scope).active().filter(kind__startswith="prolific-"),
    }
    if record:
        work.follow_if_due(study)
        context |= _running(request, study, record)
    return render(request, "crowd/prolific.html", context)


@study_view(Role.OWNER)
def offer(request: HttpRequest, study: Study) -> HttpResponse:
    """The terms, then what they cost, then the confirmation."""
    user, site = signed_in(request), site_address(request)
    publishing.require_spender(user)
    try:
        publishing.check_ready(study, site)
    except InputError as error:
        return render(request, "crowd/prolific_offer.html", {"study": study, "not_ready": error})
    form = OfferForm(request.POST or None, initial=_suggested(study))
    context: dict[str, Any] = {"study": study, "form": form}
    if form.is_valid() and "change" not in request.POST:
        terms = publishing.offer_from(form.cleaned_data)
        with errors_to(form):
            if "cost_cents" in request.POST:
                job = work.start_publishing(
                    study, terms, _number(request, "cost_cents"), site, user
                )
                return redirect("job", job.pk)
            cents = Prolific(patient=False).cost(terms.reward_cents, terms.places)
            context |= {
                "offer": terms,
                "cost_cents": cents,
                "cost": from_cents(cents),
                "needed": publishing.places_needed(study, terms.items_each),
                "votes_left": study_progress(study).votes_left,
            }
    return render(request, "crowd/prolific_offer.html", context)


@study_view(Role.OWNER)
def places(request: HttpRequest, study: Study) -> HttpResponse:
    """More places, as when votes were excluded: their number, their cost, the confirmation."""
    publishing.require_spender(user := signed_in(request))
    record = get_object_or_404(ProlificStudy, study=study)
    needed = _places_lacking(study, record)
    form = PlacesForm(request.POST or None, initial={"places": record.places + max(needed, 1)})
    context: dict[str, Any] = {"study": study, "record": record, "form": form, "needed": needed}
    if form.is_valid():
        total = form.cleaned_data["places"]
        with errors_to(form):
            if "cost_cents" in request.POST:
                publishing.raise_places(study, total, _number(request, "cost_cents"), user)
                return redirect("prolific", study.slug)
            cents = publishing.cost_of_places(study, total)
            context |= {"cost_cents": cents, "more": total - record.places}
    return render(request, "crowd/prolific_places.html", context)


@require_POST
@study_view(Role.OWNER)
def act(request: HttpRequest, study: Study) -> HttpResponse:
    user, sent = signed_in(request), request.POST
    publishing.require_spender(user)
    with errors_to(request):
        match sent.get("action", ""):
            case "connect":
                publishing.connect(study, sent.get("remote_id", "").strip(), user)
            case "discard-draft":
                publishing.discard_draft(study, user)
            case "follow":
                work.start_following(study, user)
            case "approve":
                ids = [int(one) for one in sent.getlist("submission") if one.isdecimal()]
                work.start_approving(study, ids, user)
            case "request-return":
                submission = get_object_or_404(study.submissions, pk=_number(request, "submission"))
                submissions.request_return(submission, sent.get("reason", ""), user)
                messages.success(request, "The participant is asked to return their submission.")
            case "plan-owed":
                bonuses.plan_owed(study, user)
            case "plan-gift":
                _plan_gift(request, study)
            case "discard-bonuses":
                bonuses.discard_planned(study, user)
            case "declare-unpaid":
                bonuses.declare_unpaid(study, user)
            case "pay":
                return redirect("job", work.start_paying(study, _number(request, "cents"), user).pk)
            case action:
                publishing.transition(study, action, user)
    return redirect("prolific", study.slug)


def _plan_gift(request: HttpRequest, study: Study) -> None:
    form = GiftForm(request.POST)
    if not form.is_valid():
        raise InputError(" ".join(f"{name}: {said[0]}" for name, said in form.errors.items()))
    gift, ids = form.cleaned_data, None
    if gift["participant"]:
        theirs = study.submissions.filter(participant=gift["participant"]).order_by("-pk")
        ids = [submission.pk for submission in theirs[:1]]
    bonuses.plan_gift(study, ids, to_cents(gift["amount"]), gift["reason"], signed_in(request))


def _running(request: HttpRequest, study: Study, record: ProlificStudy) -> dict[str, Any]:
    by_state = bonuses.bonuses_of(study).order_by().values("state")
    totals = {row["state"]: row for row in by_state.annotate(n=Count("pk"), sum=Sum("cents"))}
    owed = bonuses.owed_for_votes(study)
    approvable = list(submissions.approvable(study))
    return {
        "counts": study.submissions.values("status").annotate(n=Count("pk")).order_by("-n"),
        "page": page_of(request, study.submissions.select_related("annotator").order_by("-pk")),
        "approvable": approvable,
        "approvable_cents": len(approvable) * record.reward_cents,
        "owed": len(owed),
        "owed_cents": sum(bonus.cents for bonus in owed),
        "bonuses": totals,
        "unsettled": bonuses.bonuses_of(study).exclude(state=Bonus.State.PAID)[:200],
        "votes_left": study_progress(study).votes_left,
        "lacking": _places_lacking(study, record),
        "gift_form": GiftForm(),
        "following": work.follow_jobs(study).first(),
    }


def _places_lacking(study: Study, record: ProlificStudy) -> int:
    """The people that the study's open items take, beyond those at work or yet to come."""
    used = study.submissions.filter(status__in=(Submission.AWAITING, Submission.APPROVED)).count()
    needed = publishing.places_needed(study, study.item_limit or MOST_ITEMS)
    return max(0, needed - max(0, record.places - used))


def _suggested(study: Study) -> dict[str, Any]:
    """Terms that would finish the study, at the pace of its votes so far."""
    progress = study_progress(study)
    items = max(1, progress.to_judge - progress.done)
    each = study.item_limit or math.ceil(items / math.ceil(items / MOST_ITEMS))
    minutes = ONBOARDING_MINUTES + math.ceil(each * (typical_seconds(study) or 15) / 60)
    return {
        "places": publishing.places_needed(study, each),
        "items_each": each,
        "minutes": minutes,
        "reward": round((study.hourly_rate or Decimal(12)) * minutes / 60, 2),
        "description": study.description or study.task_type.summary,
    }


def _number(request: HttpRequest, name: str) -> int:
    text = request.POST.get(name, "")
    if not text.isdecimal() or len(text) > 15:
        raise InputError(f"{name} must be a whole number.")
    return int(text)
