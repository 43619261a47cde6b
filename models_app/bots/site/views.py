"""The pages for a study's bots, and for the site's servers."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.access import signed_in, study_view
from annotation.models import Item, Role, Study
from annotation.pages.helpers import errors_to
from jobs.models import Job, Status
from models_app.bots.site import actions
from models_app.bots.site.endpoints import remove_endpoint, save_endpoint
from models_app.bots.site.forms import SUGGESTED, AmountForm, BotForm, EndpointForm
from models_app.bots.site.prompting import answer_field, has_questions
from models_app.models import Endpoint


@study_view(Role.RESEARCHER, write=Role.OWNER)
def bots(request: HttpRequest, study: Study) -> HttpResponse:
    user = signed_in(request)
    server = request.GET.get("server")
    style = "factual" if study.task == "confidence" else "chat"
    form = BotForm(user, request.POST or None, initial={"style": style, "endpoint": server})
    if form.is_valid():
        with errors_to(form), transaction.atomic():
            bot = actions.add_bot(study, user=user, **form.bot())
            if "generate" in request.POST:
                actions.start_generation(bot, user, **form.amount())
            return redirect("bots", study.slug)
    answers = dict(
        study.items.filter(kind=Item.Kind.ITEM).values_list("bot").annotate(Count("pk")).order_by()
    )
    jobs = Job.objects.in_scope(study.scope).filter(kind="generate")
    rows = [
        {
            "bot": bot,
            "answers": answers.pop(bot.name, 0),
            "job": jobs.filter(params__bot=bot.pk).first(),
        }
        for bot in study.bots.select_related("endpoint")
    ]
    context = {
        "study": study,
        "form": form,
        "amount": AmountForm(auto_id=False),
        "rows": rows,
        "questions": study.items.filter(kind=Item.Kind.QUESTION).count(),
        "imported": sorted((name, count) for name, count in answers.items() if name)[:50],
        "can_generate": answer_field(study) is not None,
        "has_questions": has_questions(study),
        "suggested": SUGGESTED,
        "done": Status.DONE,
    }
    return render(request, "bots/bots.html", context)


@study_view(Role.RESEARCHER)
def bot(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    found = get_object_or_404(study.bots, pk=pk)
    context = {
        "study": study,
        "bot": found,
        "runs": study.runs.filter(kind="generation", settings__name=found.name).order_by("-pk")[
            :20
        ],
        "answers": study.items.filter(bot=found.name).order_by("pk")[:8],
    }
    return render(request, "bots/bot.html", context)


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


@login_required
def endpoints(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    user = signed_in(request)
    if not user.is_superuser:
        raise PermissionDenied("Only a site admin registers servers.")
    came_from = Study.objects.filter(slug=request.GET.get("study", "").replace("\0", "")).first()
    editing = get_object_or_404(Endpoint, pk=pk) if pk else None
    if editing and "remove" in request.POST:
        with errors_to(request):
            remove_endpoint(editing, user)
        return redirect("endpoints")
    form = EndpointForm(request.POST or None, instance=editing)
    if form.is_valid():
        with errors_to(form):
            saved = save_endpoint(form.instance, user)
            messages.success(request, f"Saved {saved}. Bots can now run on it.")
            if came_from:
                return redirect(reverse("bots", args=[came_from.slug], query={"server": saved.pk}))
            return redirect("endpoints")
    listed = Endpoint.objects.annotate(bot_count=Count("bots")).order_by("pk")
    context = {"form": form, "editing": editing, "all": listed, "came_from": came_from}
    return render(request, "bots/endpoints.html", context)
