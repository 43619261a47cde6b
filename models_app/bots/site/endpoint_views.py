"""The pages for the site's servers and endpoints, which only a site admin sees."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation.access import signed_in
from annotation.models import Study
from annotation.pages.helpers import errors_to
from annotation.pages.older import check_shown, editing
from models_app.bots.site.endpoint_forms import EndpointForm, ServerForm, TrialForm
from models_app.bots.site.endpoints import remove_endpoint, save_endpoint
from models_app.bots.site.trials.work import latest_trial, start_trial
from models_app.models import Endpoint


@login_required
def endpoints(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    user, came_from = _admin(request), _came_from(request)
    shown = get_object_or_404(Endpoint, pk=pk) if pk else None
    facts = {"This server": model_to_dict(shown) if shown else None}
    if shown and "remove" in request.POST:
        with errors_to(request):
            check_shown(request, facts)
            remove_endpoint(shown, user)
        return redirect("endpoints")
    own = bool(shown.call) if shown else request.GET.get("kind") == "own"
    form = (EndpointForm if own else ServerForm)(request.POST or None, instance=shown)
    if shown:
        editing(request, form)
    if form.is_valid():
        with errors_to(form):
            saved = save_endpoint(form.instance, user)
            messages.success(request, f"Saved {saved}. Bots can now run on it.")
            if own:
                query = {"study": came_from.slug} if came_from else None
                return redirect(reverse("try-endpoint", args=[saved.pk], query=query))
            if came_from:
                return redirect(reverse("bots", args=[came_from.slug], query={"server": saved.pk}))
            return redirect("endpoints")
    listed = Endpoint.objects.annotate(bot_count=Count("bots")).order_by("pk")
    context = {"form": form, "editing": shown, "all": listed, "came_from": came_from}
    return render(request, "bots/endpoints.html", context | {"facts": facts, "own": own})


@login_required
def trial(request: HttpRequest, pk: int) -> HttpResponse:
    user, endpoint = _admin(request), get_object_or_404(Endpoint, pk=pk)
    job = latest_trial(endpoint)
    form = TrialForm(endpoint, request.POST or None, initial=job.params if job else None)
    if form.is_valid():
        with errors_to(form):
            start_trial(endpoint, user, **form.cleaned_data)
            return redirect(request.get_full_path())
    context = {"endpoint": endpoint, "form": form, "job": job, "came_from": _came_from(request)}
    return render(request, "bots/trial.html", context)


def _admin(request: HttpRequest) -> User:
    if not (user := signed_in(request)).is_superuser:
        raise PermissionDenied("Only a site admin registers servers.")
    return user


def _came_from(request: HttpRequest) -> Study | None:
    return Study.objects.filter(slug=request.GET.get("study", "").replace("\0", "")).first()
