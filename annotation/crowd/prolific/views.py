"""The owner's pages for Prolific."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from analysis.errors import InputError
from annotation.access import signed_in, study_view
from annotation.crowd.money import from_cents, to_cents
from annotation.crowd.pay.forecast import places_needed
from annotation.crowd.pay.repricing import repricing
from annotation.crowd.prolific import bonuses, decisions, publishing, standing, work
from annotation.crowd.prolific.client import Prolific, has_token
from annotation.crowd.prolific.filters import filters_from
from annotation.crowd.prolific.forms import ConnectForm, GiftForm, OfferForm, PartForm, PlacesForm
from annotation.crowd.prolific.record import record_of
from annotation.crowd.shared_links.actions import link_of
from annotation.models import Entrance, ProlificStudy, Role, Study, Submission
from annotation.pages.helpers import errors_to, site_address
from annotation.pages.older import check_shown
from annotation.queue.progress import study_progress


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
        "jobs": work.latest_jobs(study),
    }
    if record:
        work.follow_if_due(study)
        context |= standing.running(request, study, record)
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
    form = OfferForm(request.POST or None, initial=standing.suggested(study))
    context: dict[str, Any] = {"study": study, "form": form}
    if form.is_valid() and "change" not in request.POST:
        with errors_to(form):
            filters = filters_from(form.cleaned_data["filters"])
            terms = publishing.offer_from(form.cleaned_data, filters)
            if "cost_cents" in request.POST:
                cents, reprice = _number(request, "cost_cents"), "reprice" in request.POST
                job = work.start_publishing(study, terms, cents, reprice, site, user)
                return redirect("job", job.pk)
            cents = Prolific(patient=False).cost(terms.reward_cents, terms.places)
            context |= {
                "offer": terms,
                "cost_cents": cents,
                "cost": from_cents(cents),
                "needed": places_needed(study, terms.items_each),
                "repricing": repricing(study, terms.pay_per_vote),
                "votes_left": study_progress(study).votes_left,
            }
    return render(request, "crowd/prolific_offer.html", context)


@study_view(Role.OWNER)
def connect(request: HttpRequest, study: Study) -> HttpResponse:
    """A study made on Prolific's site: its id, then what it sets here, then the confirmation."""
    publishing.require_spender(user := signed_in(request))
    form = ConnectForm(request.POST or None, initial={"items_each": study.item_limit})
    context: dict[str, Any] = {"study": study, "form": form}
    if form.is_valid():
        with errors_to(form):
            if "confirmed" in request.POST:
                reprice = "reprice" in request.POST
                publishing.connect(study, reprice=reprice, user=user, **form.cleaned_data)
                return redirect("prolific", study.slug)
            found = publishing.connection(study, **form.cleaned_data)
            context |= {"found": found, "reward_cents": round(found.remote["reward"])}
    return render(request, "crowd/prolific_connect.html", context)


@study_view(Role.OWNER)
def places(request: HttpRequest, study: Study) -> HttpResponse:
    """More places, as when votes were excluded: their number, their cost, the confirmation."""
    publishing.require_spender(user := signed_in(request))
    record = get_object_or_404(ProlificStudy, study=study)
    needed = standing.places_lacking(study, record)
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
            case "discard-draft":
                check_shown(request, standing.study_facts(record_of(study)))
                publishing.discard_draft(study, user)
            case "follow":
                work.start_following(study, user)
            case "approve":
                ids = [int(one) for one in sent.getlist("submission") if one.isdecimal()]
                extra = _number(request, "extra_cents") if "extra_cents" in sent else 0
                waiver = decisions.Waiver(extra, "despite_return" in sent)
                work.start_approving(study, ids, waiver, user)
            case "request-return":
                decisions.request_return(_submission(request, study), sent.get("reason", ""), user)
                messages.success(request, "The participant is asked to return their submission.")
            case "part-paid":
                submission, part = _submission(request, study), _cleaned(PartForm(sent))
                check_shown(request, standing.part_facts(submission))
                decisions.note_part_paid(submission, to_cents(part["amount"]), user)
            case "plan-owed":
                bonuses.plan_owed(study, user)
            case "plan-gift":
                _plan_gift(request, study)
            case "discard-bonuses":
                check_shown(request, standing.bonus_facts(study))
                bonuses.discard_planned(study, user)
            case "declare-unpaid":
                check_shown(request, standing.bonus_facts(study))
                bonuses.declare_unpaid(study, user)
            case "pay":
                check_shown(request, standing.bonus_facts(study))
                return redirect("job", work.start_paying(study, _number(request, "cents"), user).pk)
            case action:
                check_shown(request, standing.study_facts(record_of(study)))
                publishing.transition(study, action, user)
    return redirect("prolific", study.slug)


def _plan_gift(request: HttpRequest, study: Study) -> None:
    gift, ids = _cleaned(GiftForm(request.POST)), None
    if gift["participant"]:
        theirs = study.submissions.filter(participant=gift["participant"]).order_by("-pk")
        ids = [submission.pk for submission in theirs[:1]]
    bonuses.plan_gift(study, ids, to_cents(gift["amount"]), gift["reason"], signed_in(request))


def _submission(request: HttpRequest, study: Study) -> Submission:
    return get_object_or_404(study.submissions, pk=_number(request, "submission"))


def _cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise InputError(" ".join(f"{name}: {said[0]}" for name, said in form.errors.items()))
    return form.cleaned_data


def _number(request: HttpRequest, name: str) -> int:
    text = request.POST.get(name, "")
    if not text.isdecimal() or len(text) > 15:
        raise InputError(f"{name} must be a whole number.")
    return int(text)
