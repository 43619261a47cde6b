"""The pages that an annotator passes through."""

from typing import Any

import orjson
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST

from analysis.errors import InputError
from annotation.access import signed_in, study_view
from annotation.crowd.pay.account import account_of
from annotation.identity import annotator_by_token, enter
from annotation.journey import actions, onboarding
from annotation.journey.frame import explained, frame_context, specimens
from annotation.journey.guard import annotator_view
from annotation.journey.steps import ending_of, share_of, skipped_too_many, step_of
from annotation.models import Annotator, Lease, Role, Study
from annotation.pages.older import Facts, check_shown
from annotation.queue.leasing import prospect_of


@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    annotator = annotator_by_token(token)
    if annotator is None:
        return render(request, "journey/stranger.html", {"bad_link": True}, status=404)
    return enter(annotator.study, token)


@study_view(Role.ANNOTATOR)
@require_POST
def join_as_member(request: HttpRequest, study: Study) -> HttpResponse:
    return enter(study, actions.enrol_member(study, signed_in(request)).token)


@gzip_page
@annotator_view()
def annotate(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    """The study's one address for annotators. It shows whichever step is theirs."""
    study = annotator.study
    match step_of(annotator):
        case "not_open":
            return _page(request, "not_open", annotator)
        case "consent":
            return _consent_page(request, annotator)
        case "onboarding":
            return _page(
                request,
                "retry" if annotator.onboarding_attempts else "guidelines",
                annotator,
                examples=specimens(study.translated_task, study.translated_task.examples()),
                test_size=len(onboarding.onboarding_items(study)),
                edition=onboarding.edition(study),
                attempt=len(annotator.onboarding_attempts) + 1,
                misses=_misses(annotator),
                prospect=prospect_of(annotator),
            )
        case "work":
            frame = frame_context(
                study,
                api=f"/api/v1/studies/{study.slug}/",
                annotator=annotator.pk,
                owner=annotator.pseudonym,
                guidelines=study.guidelines_version,
                passed=not annotator.votes_cast
                and any(attempt["answers"] for attempt in annotator.onboarding_attempts),
            )
            return _page(request, "work", annotator, **frame)
        case "end" if annotator.stage == Annotator.Stage.WITHDRAWN:
            return redirect("withdraw", study.slug)
        case "end":
            return _page(
                request,
                "end",
                annotator,
                ending=ending_of(annotator),
                earned_cents=account_of(annotator).earned_cents,
                may_return=actions.may_return(annotator),
                more_work=actions.has_more_work(annotator),
                misses=_misses(annotator),
            )


@annotator_view("consent", "end")
def consent(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    if request.method == "POST":
        try:
            check_shown(request, _answer(annotator))
        except InputError:
            messages.error(request, gettext("Nothing was done, because that page was out of date."))
        else:
            actions.answer_consent(annotator, request.POST.get("agree") == "yes")
    elif annotator.stage == Annotator.Stage.DECLINED and actions.may_return(annotator):
        return _consent_page(request, annotator)
    return redirect("annotate", annotator.study.slug)


@annotator_view("onboarding", "end")
def take_test(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    study = annotator.study
    # A test that was under way when the work ran out is still graded.
    in_time = request.method == "POST" and study.status != Study.Status.CLOSED
    if annotator.stage != Annotator.Stage.CONSENTED or not (
        in_time or step_of(annotator) == "onboarding"
    ):
        return redirect("annotate", study.slug)
    if request.method != "POST":
        attempt, edition = len(annotator.onboarding_attempts) + 1, onboarding.edition(study)
        owner = f"{annotator.pseudonym}:{edition}:{attempt}"
        frame = frame_context(study, items=onboarding.shown_items(study), owner=owner, graded=True)
        return _page(request, "test", annotator, attempt=attempt, edition=edition, **frame)
    try:
        answers = orjson.loads(request.POST.get("answers", ""))
        attempt = int(request.POST.get("attempt", ""))
        actions.take_test(annotator, answers, attempt, request.POST.get("edition", ""))
    except InputError as error:
        messages.warning(request, str(error))
    except ValueError:
        messages.warning(
            request, gettext("Your answers did not arrive. That attempt does not count.")
        )
    return redirect("annotate", study.slug)


@annotator_view("work")
def finish(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    """Says first what finishing would mean: a code, or a break."""
    if request.method != "POST":
        return _page(
            request,
            "finish" if actions.may_finish(annotator) else "break",
            annotator,
            may_return=actions.may_return(annotator),
            more_work=actions.has_more_work(annotator),
            holding=annotator.leases.filter(state=Lease.State.HELD).exists(),
            share=share_of(annotator),
            skipped=skipped_too_many(annotator),
            due_cents=account_of(annotator).due_cents,
        )
    return redirect(
        "annotate" if actions.finish(annotator) else "annotate-finish", annotator.study.slug
    )


@annotator_view("end")
@require_POST
def resume(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    actions.resume(annotator)
    return redirect("annotate", annotator.study.slug)


def _consent_page(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    prospect = prospect_of(annotator)
    return _page(request, "consent", annotator, answer=_answer(annotator), prospect=prospect)


def _answer(annotator: Annotator) -> Facts:
    return {"Your answer": annotator.get_stage_display()}


def _misses(annotator: Annotator) -> list[dict[str, Any]]:
    task = annotator.study.translated_task
    return [explained(task, miss) for miss in onboarding.last_misses(annotator)]


def _page(request: HttpRequest, name: str, annotator: Annotator, **context: Any) -> HttpResponse:
    context |= {"study": annotator.study, "annotator": annotator}
    return render(request, f"journey/{name}.html", context)
