"""The probes page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import signed_in, study_view
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to, page_of
from annotation.pages.older import check_shown, editing
from jobs.models import Job
from models_app.bots.site.actions import fell_short
from models_app.bots.site.prompting import answers_in_sets
from models_app.distinct.probes import builtin_probes
from models_app.distinct.site.probes import actions, forms, work
from models_app.models import Probe


@study_view(Role.RESEARCHER, Role.OWNER)
def probes(request: HttpRequest, study: Study) -> HttpResponse:
    user = signed_in(request)

    def sent(action: str) -> Any:
        return request.POST if action in request.POST else None

    drafting = Job.objects.in_scope(study.scope).filter(kind=work.draft_paraphrases.kind).first()
    ask = forms.AskForm(study, sent("ask"), initial=_last_asked(study))
    draft = forms.ParaphraseForm(study, sent("draft"), initial=_last_drafted(drafting))
    write = forms.ProbeForm(sent("add"))
    if ask.is_valid():
        with errors_to(ask):
            target, _ = actions.ask_bots(study, user=user, **ask.cleaned_data)
            return redirect("consistency", target.slug)
    if draft.is_valid():
        with errors_to(draft):
            questions = draft.cleaned_data["questions"].splitlines()
            actions.start_paraphrasing(draft.cleaned_data["bot"], questions, user)
            return redirect("probes", study.slug)
    if write.is_valid():
        with errors_to(write):
            actions.approve_probe(study, write.wordings()[0], write.wordings(), user, new=True)
            return redirect("probes", study.slug)
    page = page_of(request, study.probes.order_by("reviewed", "pk"), 20)
    cards = {probe.question: _card(request, probe) for probe in page}
    if question := request.POST.get("question", "").replace("\0", ""):
        # It may have left this page, or been removed. What was typed is kept all the same.
        probe = study.probes.filter(question=question).first() or Probe(question=question)
        card = _card(request, probe, request.POST)
        edit = card["form"]
        if edit.is_valid():
            with errors_to(edit):
                actions.approve_probe(study, question, edit.wordings(), user)
                return redirect(f"{request.get_full_path()}#yours")
        cards = {question: card} | {q: other for q, other in cards.items() if q != question}
    context = {
        "study": study,
        "ask": ask,
        "draft": draft,
        "write": write,
        "has_bots": ask.bots_offered.exists(),
        "approved": study.probes.filter(reviewed=True).count(),
        "page": page,
        "cards": cards.values(),
        "in_sets": answers_in_sets(study),
        "builtin": builtin_probes(),
        "jobs": [drafting] if drafting and (drafting.active or fell_short(drafting)) else [],
    }
    return render(request, "distinct/probes.html", context)


def _last_asked(study: Study) -> dict[str, Any]:
    if job := actions.jobs_from(study).filter(params__has_key="builtin").first():
        target = Study.objects.filter(pk=job.params["study"]).first()
        if target:
            return {**job.params, "slug": "" if target == study else target.slug}
    slug = "" if answers_in_sets(study) else f"{study.slug[:38]}-consistency"
    return {"slug": slug, "bots": study.bots.all()[:1]}


def _last_drafted(job: Job | None) -> dict[str, Any]:
    if job is None:
        return {}
    questions = job.params["questions"] if job.resumable else ()
    return {"bot": job.params["bot"], "questions": "\n".join(questions)}


def _card(request: HttpRequest, probe: Probe, data: Any = None) -> dict[str, Any]:
    wordings = probe.paraphrases or []
    initial = {"paraphrases": "\n".join(wordings)}
    form = forms.ProbeForm(data, initial=initial, auto_id=f"probe-{probe.pk}-%s")
    form.fields["paraphrases"].widget.attrs["rows"] = len(wordings) + 1
    return {"probe": probe, "form": editing(request, form), "facts": {"The probe": wordings}}


@study_view(Role.OWNER)
@require_POST
def remove_probe(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    probe = get_object_or_404(study.probes, pk=pk)
    with errors_to(request):
        check_shown(request, {"The probe": probe.paraphrases})
        actions.remove_probe(probe, signed_in(request))
    return redirect("probes", study.slug)
