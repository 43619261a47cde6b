"""The pages for a study's bots."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import signed_in, study_view
from annotation.models import Item, Role, Study
from annotation.pages.helpers import errors_to
from jobs.models import Job
from models_app.bots.site import actions
from models_app.bots.site.forms import SUGGESTED, AmountForm, BotForm
from models_app.bots.site.prompting import (
    answer_field,
    answers_in_sets,
    has_questions,
    is_quiz,
)


@study_view(Role.RESEARCHER, write=Role.OWNER)
def bots(request: HttpRequest, study: Study) -> HttpResponse:
    user = signed_in(request)
    initial = {"endpoint": request.GET.get("server")}
    form = BotForm(user, request.POST or None, initial=initial)
    if form.is_valid():
        with errors_to(form), transaction.atomic():
            bot = actions.add_bot(study, user=user, **form.bot())
            if "generate" in request.POST:
                actions.start_generation(bot, user, **form.amount())
            came_from = request.GET.get("next", "")
            if came_from.startswith(study.get_absolute_url()) and came_from.isprintable():
                return redirect(came_from)
            return redirect("bots", study.slug)
    answers = dict(
        study.items.filter(kind=Item.Kind.ITEM).values_list("bot").annotate(Count("pk")).order_by()
    )
    jobs = actions.latest_jobs(study)
    rows = [
        {"bot": bot, "answers": answers.pop(bot.name, 0), **_next_run(jobs.get(bot.pk))}
        for bot in study.bots.select_related("endpoint")
    ]
    context = {
        "study": study,
        "form": form,
        "rows": rows,
        "questions": study.items.filter(kind=Item.Kind.QUESTION).count(),
        "imported": sorted((name, count) for name, count in answers.items() if name)[:50],
        "can_generate": answer_field(study) is not None,
        "has_questions": has_questions(study),
        "is_quiz": is_quiz(study),
        "in_sets": answers_in_sets(study),
        "suggested": SUGGESTED,
    }
    return render(request, "bots/bots.html", context)


def _next_run(job: Job | None) -> dict[str, Any]:
    """A retry asks as the last job did. After one that went well, the rest is asked as often."""
    retry = job is not None and actions.fell_short(job)
    last = {**job.params, "limit": job.params["limit"] if retry else None} if job else {}
    return {"job": job, "retry": retry, "amount": AmountForm(auto_id=False, initial=last)}


@study_view(Role.RESEARCHER)
def bot(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    found, written = get_object_or_404(study.bots, pk=pk), answer_field(study)
    runs = study.runs.filter(kind="generation", settings__name=found.name).order_by("-pk")
    items = study.items.filter(bot=found.name, kind=Item.Kind.ITEM).order_by("pk")[:8]
    answers = []
    for item in items:
        said = item.data.get(written.name, "") if written else ""
        asked = study.task_type.headline(item.data)
        answers.append((item, asked, said if isinstance(said, str) else " · ".join(said)))
    context = {"study": study, "bot": found, "runs": runs[:20], "answers": answers}
    return render(request, "bots/bot.html", context | {"can_generate": written is not None})


@require_POST
@study_view(Role.OWNER)
def generate(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    found, form = get_object_or_404(study.bots, pk=pk), AmountForm(request.POST)
    if form.is_valid():
        with errors_to(request):
            actions.start_generation(found, signed_in(request), **form.amount())
    for name, errors in form.errors.items():
        messages.error(request, f"{form[name].label}: {errors[0]}")
    return redirect("bots", study.slug)


@require_POST
@study_view(Role.OWNER)
def remove(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    with errors_to(request):
        actions.remove_bot(get_object_or_404(study.bots, pk=pk), signed_in(request))
    return redirect("bots", study.slug)


@require_POST
@study_view(Role.OWNER)
def builtin_questions(request: HttpRequest, study: Study) -> HttpResponse:
    with errors_to(request):
        actions.add_builtin_questions(study, signed_in(request))
        messages.success(request, "The built-in questions are in. Now add a bot to answer them.")
    return redirect("bots", study.slug)
