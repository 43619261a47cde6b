"""A study's annotators and their personal links."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.access import signed_in, study_view
from annotation.actions.annotators import Invitation, add_annotators, link_holders, renew_link
from annotation.models import Annotator, Role, Study
from annotation.pages.forms import LinksForm
from annotation.pages.helpers import errors_to, page_of, site_address
from annotation.pages.older import Facts, check_shown


@never_cache
@study_view(Role.OWNER)
def annotators(request: HttpRequest, study: Study) -> HttpResponse:
    form = LinksForm(request.POST or None)
    if form.is_valid():
        with errors_to(form):
            made = add_annotators(study, user=signed_in(request), **form.wanted())
            return _page(request, study, LinksForm(), made)
    return _page(request, study, form, [])


@never_cache
@require_POST
@study_view(Role.OWNER)
def new_link(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    annotator = get_object_or_404(link_holders(study), pk=pk)
    with errors_to(request):
        check_shown(request, _link_facts(annotator))
        return _page(request, study, LinksForm(), [renew_link(annotator, signed_in(request))])
    return redirect("annotators", study.slug)


def _link_facts(annotator: Annotator) -> Facts:
    """A link that a colleague has just made, and perhaps sent, is not to be ended unawares."""
    return {"Their link": [annotator.token_digest]}


def _page(
    request: HttpRequest, study: Study, form: LinksForm, made: list[Invitation]
) -> HttpResponse:
    page = page_of(request, study.annotators.order_by("pk"), 100)
    present = link_holders(study).exclude(stage=Annotator.Stage.WITHDRAWN)
    linked = set(present.filter(pk__in=[one.pk for one in page]))
    context = {
        "study": study,
        "form": form,
        "links": [invitation.as_json(site_address(request)) for invitation in made],
        "page": page,
        "rows": [(one, _link_facts(one) if one in linked else None) for one in page],
    }
    return render(request, "studies/annotators.html", context)
