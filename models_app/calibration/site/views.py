"""The list of a study's runs with the form that starts one, and the page of each run."""

from typing import Any

from django.core.files.storage import default_storage
from django.db.models import Count, F, Q
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from analysis.estimate import Estimate
from analysis.paired import p_value
from annotation.access import signed_in, study_view
from annotation.models import Item, Role, Study
from annotation.pages.helpers import errors_to, page_of
from annotation.tasks.confidence import CONFIDENCE
from jobs.models import Job
from models_app.bots.site.actions import fell_short
from models_app.bots.site.prompting import is_quiz
from models_app.calibration.questions import MIN_OF_EACH_CLASS
from models_app.calibration.run import shortfall
from models_app.calibration.site import actions, figures, work
from models_app.calibration.site.forms import AskForm, BlindStudyForm, TrainingForm
from models_app.calibration.site.stored import KINDS, training_runs
from models_app.models import Prediction, Run

SCORES = {"auroc": "AUROC", "log_loss": "Log loss", "brier": "Brier", "ece": "ECE", "mce": "MCE"}
VERSIONS = {
    "before": "Before",
    "after": "After",
    "unguarded": "After, content unchecked",
    "fixed_hedge": "Fixed hedge, no tuning",
}
TONES = {option.value: option.title for option in CONFIDENCE}


def estimates(stored: Any) -> Any:
    """Stored results, with each estimate's JSON as an Estimate."""
    if not isinstance(stored, dict):
        return stored
    if "value" in stored:
        return Estimate.from_json(stored)
    return {name: estimates(part) for name, part in stored.items() if name != "curves"}


@study_view(Role.RESEARCHER)
def training(request: HttpRequest, study: Study) -> HttpResponse:
    if not is_quiz(study):
        raise Http404("Calibration is for confidence studies.")
    jobs = Job.objects.in_scope(study.scope).filter(kind=work.train.kind)
    form, latest = TrainingForm(study, request.POST or None), jobs.first()
    chosen = form.bots_offered.filter(name=request.GET.get("bot", "").replace("\0", "")).first()
    if last := (chosen and jobs.filter(params__bot=chosen.pk).first()) or latest:
        form.initial = last.params | last.params["settings"]
    if chosen and request.GET.get("kind") in KINDS:
        form.initial.update(kind=request.GET["kind"], bot=chosen)
    if form.is_valid():
        with errors_to(form):
            actions.start_training(study, signed_in(request), **form.cleaned_data)
            return redirect("training", study.slug)
    stopped = [latest] if latest and fell_short(latest) else []
    page = page_of(request, training_runs(study), 20)
    context = {
        "study": study,
        "form": form,
        "lopsided": _lopsided(study),
        "jobs": [*jobs.active(), *stopped],
        "page": page,
        "runs": [(run, KINDS[run.kind], estimates(run.results)) for run in page],
    }
    return render(request, "calibration/training.html", context)


def _lopsided(study: Study) -> list[Any]:
    """The bots with too few right or wrong answers to learn from, by the judge in use."""
    right = Q(answer__correctness="RIGHT") | Q(answer__correctness="EXTRA")
    counts = (
        Prediction.objects.filter(
            run=Run.objects.in_use(study),
            item__kind=Item.Kind.ITEM,
            item__bot__in=study.bots.filter(trained_by=None).values("name"),
        )
        .values(bot=F("item__bot"))
        .annotate(
            right=Count("pk", filter=right),
            wrong=Count("pk", filter=Q(answer__correctness="WRONG")),
        )
    )
    # Half of the answers train the calibrator, and chance may halve their share again.
    return [
        n for n in counts.order_by("bot") if min(n["right"], n["wrong"]) < 4 * MIN_OF_EACH_CLASS
    ]


@study_view(Role.RESEARCHER)
def one_run(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    run, user = get_object_or_404(training_runs(study), pk=pk), signed_in(request)
    sent = request.POST.get("form")
    if sent == "bot":
        with errors_to(request):
            work.add_trained_bot(run, user)
        return redirect("training-run", study.slug, pk)
    ask = AskForm(request.POST if sent == "ask" else None)
    if ask.is_valid():
        with errors_to(ask):
            job = actions.ask(run, user, **ask.cleaned_data)
            return redirect(f"{reverse('training-run', args=[study.slug, pk])}?asked={job.pk}")
    blind = BlindStudyForm(
        request.POST if sent == "blind" else None,
        initial={"slug": f"{study.slug[:30]}-blind-{pk}"},
    )
    if blind.is_valid():
        with errors_to(blind):
            return redirect(actions.send_to_blind_study(run, user, **blind.cleaned_data))
    asked = request.GET.get("asked", "")
    questions = Job.objects.in_scope(study.scope).filter(kind=work.ask.kind, params__run=pk)
    context = {
        "study": study,
        "ask": ask,
        "blind": blind,
        "job": questions.filter(pk=asked).first() if asked.isdecimal() else None,
    }
    return render(request, "calibration/run.html", context | _findings(run))


def _findings(run: Run) -> dict[str, Any]:
    results = estimates(run.results)
    methods = {title: results[name] for name, title in figures.METHODS.items() if name in results}
    shown = {
        "run": run,
        "title": KINDS[run.kind],
        "results": results,
        "shortfall": shortfall(run.results),
        "score_names": SCORES.values(),
        "scores": {title: [one[name] for name in SCORES] for title, one in methods.items()},
        "reasons": {one["auroc"].reason for one in methods.values()} - {""},
        "gains": {
            title: [results["gains"][f"{gain}_{name}"] for gain in ("auroc_over", "log_loss_under")]
            for name, title in figures.METHODS.items()
            if f"auroc_over_{name}" in results["gains"]
        },
        "reliability": figures.reliability(run.results),
        "coverage": figures.coverage(run.results),
        "losses": figures.losses(run.results),
    }
    if run.kind != "control":
        return shown
    return shown | {
        "rate_names": figures.RATES.values(),
        "versions": {
            title: [results[version][name] for name in figures.RATES]
            for version, title in VERSIONS.items()
        },
        "tones": {
            TONES[tone]: (results["tones"][tone], results["obeyed_by_tone"][tone])
            for tone in ("HI", "LO", "DK")
        },
        "comparison": figures.before_and_after(run.results),
        # Earlier releases stored that of another test, which could disagree with the interval.
        "p_value": p_value(results["change"]["accuracy_when_confident"]),
        "trained_bot": run.bots.first(),
    }


@study_view(Role.RESEARCHER)
def download(request: HttpRequest, study: Study, pk: int) -> FileResponse:
    return saved_run(study, pk)


def saved_run(study: Study, pk: int) -> FileResponse:
    run = get_object_or_404(training_runs(study), pk=pk)
    file = default_storage.open(run.results["file"])
    return FileResponse(file, as_attachment=True, filename=f"{study.slug}-{run.kind}-{pk}.zip")


@require_POST
@study_view(Role.OWNER)
def delete(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    with errors_to(request):
        actions.delete_run(get_object_or_404(training_runs(study), pk=pk), signed_in(request))
    return redirect("training", study.slug)
