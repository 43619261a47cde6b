"""Cloning a study, saving it as a file, and loading one."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from annotation.access import may_create_studies, signed_in, study_view
from annotation.design.forms import CloneForm, LoadForm
from annotation.design.study_file import dump_study, load_study
from annotation.design.views import design_page
from annotation.design.work import clone_study, copy_items, copying
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to
from annotation.transfer import uploads
from jobs.actions import start


@study_view(Role.RESEARCHER)
def clone(request: HttpRequest, study: Study) -> HttpResponse:
    initial = {"name": f"Copy of {study.name}", "slug": f"{study.slug[:45]}-copy"}
    form, user = CloneForm(request.POST or None, initial=initial), signed_in(request)
    if form.is_valid():
        with errors_to(form):
            copy = clone_study(study, form.cleaned_data["slug"], form.cleaned_data["name"], user)
            messages.success(request, f"This is your copy of {study.name}.")
            if form.cleaned_data["items"]:
                return redirect("job", start(copy_items, **copying(study, copy, user)).pk)
            return redirect(copy)
    return design_page(request, "copy", study, form=form)


def yaml_download(study: Study) -> HttpResponse:
    disposition = str(content_disposition_header(True, f"{study.slug}.yaml"))
    headers = {"Content-Disposition": disposition}
    return HttpResponse(dump_study(study), "application/yaml; charset=utf-8", headers=headers)


@study_view(Role.RESEARCHER)
def save(request: HttpRequest, study: Study) -> HttpResponse:
    return yaml_download(study)


@login_required
def load(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not may_create_studies(user):
        raise PermissionDenied("Your account may not create studies.")
    form = LoadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with errors_to(form), uploads.at_once(form.cleaned_data["file"]) as file:
            study = load_study(file.path, form.cleaned_data["slug"], user=user, label=file.label)
            messages.success(request, f"Loaded from {file.label}.")
            return redirect(study)
    return render(request, "design/load.html", {"form": form})
