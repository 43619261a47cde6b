"""The Judges page."""

from dataclasses import astuple

from django.contrib import messages
from django.core.files.storage import default_storage
from django.forms import Form
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import signed_in, study_view
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to
from annotation.pages.older import check_shown
from models_app.judges.site import actions, display
from models_app.judges.site.bot import BotAsJudge
from models_app.judges.site.forms import AlignForm, JudgeForm
from models_app.judges.site.items import answered
from models_app.judges.site.kinds import draft_for, kind_of
from models_app.models import Run


@study_view(Role.RESEARCHER)
def judges(request: HttpRequest, study: Study, pk: int | None = None) -> HttpResponse:
    """Leads with the judge in use, unless the address names another. A form that is sent to a
    judge's own address starts from that judge: it aligns it, or refits it."""
    runs, aligning = Run.objects.judges(study), "examples" in request.POST
    run = get_object_or_404(runs, pk=pk) if pk else runs.first()
    form, align = JudgeForm(study, None if aligning else request.POST or None), None
    if run and BotAsJudge.made(run):
        align = AlignForm(run, request.POST if aligning else None)
    if (sent := align if aligning else form) and sent.is_valid():
        with errors_to(sent):
            return _start(request, study, sent, run if pk else None)
    context = {
        "study": study,
        "form": form,
        "align": align,
        "items": answered(study).count(),
        "jobs": actions.unfinished(actions.jobs_of(study).filter(params__run__task=study.task)),
        **display.listed(study, study.task),
        **(display.details(request, run) if run else {}),
    }
    return render(request, "judges/judges.html", context)


def _start(request: HttpRequest, study: Study, form: Form, of: Run | None) -> HttpResponse:
    """A paid judge starts only from a page that showed what it now costs."""
    user, options = signed_in(request), dict(form.cleaned_data)
    trial = options.pop("trial", False)
    draft = draft_for(study, user, options.pop("method", "judge"), of=of, **options)
    kind = kind_of(draft)
    cost = kind.cost(trial)
    if cost and cost.requests and request.POST.get("agreed") != str(astuple(cost)):
        context = {"study": study, "form": form, "kind": kind, "cost": cost}
        return render(request, "judges/cost.html", context | {"agreed": str(astuple(cost))})
    job = actions.start_judge(draft, user, "trial" if trial else "asked")
    return redirect("job", job.pk) if trial else redirect("grading", study.slug)


@require_POST
@study_view(Role.OWNER)
def change(request: HttpRequest, study: Study, pk: int, delete: bool = False) -> HttpResponse:
    run = find_judge(study, pk)
    with errors_to(request):
        check_shown(request, display.facts(study, run.task))
        (actions.delete_judge if delete else actions.use_judge)(run, signed_in(request))
        messages.success(request, f"{kind_of(run).title} is {'deleted' if delete else 'in use'}.")
    return redirect("grading" if run.task == study.task else "topics", study.slug)


@study_view(Role.RESEARCHER)
def download(request: HttpRequest, study: Study, pk: int) -> FileResponse:
    return saved_grader(study, pk)


def find_judge(study: Study, pk: int) -> Run:
    return get_object_or_404(study.runs, pk=pk, in_use_since__isnull=False)


def saved_grader(study: Study, pk: int) -> FileResponse:
    if not (name := find_judge(study, pk).results.get("file")):
        raise Http404("This judge has nothing to download.")
    filename = f"{study.slug}-grader-{pk}.zip"
    return FileResponse(default_storage.open(name), as_attachment=True, filename=filename)
