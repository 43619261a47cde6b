"""Watching, cancelling and resuming jobs."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.access import signed_in, study_view
from annotation.job_access import job_for, may_control, study_of
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to, page_of
from annotation.pages.older import check_shown
from jobs import actions
from jobs.models import Job

CONTROLS = {"cancel": actions.cancel, "resume": actions.resume}


@study_view(Role.RESEARCHER)
def jobs(request: HttpRequest, study: Study) -> HttpResponse:
    page = page_of(request, Job.objects.in_scope(study.scope).select_related("user"))
    return render(request, "jobs/list.html", {"study": study, "page": page})


@login_required
def job(request: HttpRequest, pk: int) -> HttpResponse:
    user, control = signed_in(request), CONTROLS.get(request.POST.get("action", ""))
    found = job_for(user, pk, control=request.method == "POST")
    facts = {"The job": "under way" if found.active else found.status}
    if control:
        with errors_to(request):
            check_shown(request, facts)
            control(found)
        return redirect("job", pk)
    study = study_of(found)
    context = {
        "job": found,
        "study": study,
        "may_control": may_control(user, found),
        "facts": facts,
    }
    return render(request, "jobs/in_study.html" if study else "jobs/alone.html", context)


@login_required
def job_progress(request: HttpRequest, pk: int) -> HttpResponse:
    """The part of a page that `live.js` asks for again while a job runs."""
    return render(request, "jobs/_live.html", {"job": job_for(signed_in(request), pk)})
