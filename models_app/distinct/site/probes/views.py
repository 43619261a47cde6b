"""The probes page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.access import signed_in, study_view
from annotation.models import Role, Study
from annotation.pages.helpers import errors_to, page_of
from models_app.distinct.probes import builtin_probes
from models_app.distinct.site.probes import actions, forms, work
from models_app.distinct.site.views import jobs_shown, tab_page


@study_view(Role.RESEARCHER, Role.OWNER)
def probes(request: HttpRequest, study: Study) -> HttpResponse:
    user = signed_in(request)

    def sent(action: str) -> Any:
        return request.POST if action in request.POST else None

    slug = "" if study.task == "distinct" else f"{study.slug[:38]}-consistency"
    ask = forms.AskForm(study, sent("ask"), initial={"slug": slug, "bots": study.bots.all()[:1]})
    draft = forms.ParaphraseForm(study, sent("draft"))
    write = forms.ProbeForm(sent("approve"))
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
            lines = write.cleaned_data["paraphrases"].splitlines()
            actions.approve_probe(study, write.cleaned_data["question"] or lines[0], lines, user)
            return redirect(reverse("probes", args=[study.slug]) + "#yours")
    context = {
        "ask": ask,
        "draft": draft,
        "write": write,
        "has_bots": study.bots.filter(trained_by=None).exists(),
        "approved": study.probes.filter(reviewed=True).count(),
        "page": page_of(request, study.probes.order_by("reviewed", "pk"), 20),
        "builtin": builtin_probes(),
        "jobs": jobs_shown(study, work.draft_paraphrases.kind),
    }
    return tab_page(request, study, "probes", context)


@study_view(Role.OWNER)
@require_POST
def remove_probe(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    actions.remove_probe(get_object_or_404(study.probes, pk=pk), signed_in(request))
    return redirect("probes", study.slug)
