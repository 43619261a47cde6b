"""Browsing a study's items with their votes."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.access import study_view
from annotation.browsing import find_items
from annotation.models import Item, Lease, Role, Study
from annotation.pages.forms import ItemFilterForm
from annotation.pages.helpers import page_of


@study_view(Role.RESEARCHER)
def items(request: HttpRequest, study: Study) -> HttpResponse:
    form = ItemFilterForm(request.GET)
    form.is_valid()
    bots = list(study.items.exclude(bot="").values_list("bot", flat=True).distinct()[:200])
    if len(bots) > 1:
        form.fields["bot"].widget.choices = [("", "All"), *((bot, bot) for bot in sorted(bots))]
    else:
        del form.fields["bot"]
    context = {
        "study": study,
        "form": form,
        "page": page_of(request, find_items(study, **form.cleaned_data)),
        "filtered": any(form.cleaned_data.values()),
        "questions": study.items.filter(kind=Item.Kind.QUESTION).count(),
        "show_bots": bool(bots),
    }
    return render(request, "studies/items.html", context)


@study_view(Role.RESEARCHER)
def item(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    found = get_object_or_404(study.items, pk=pk)
    alike = study.items.filter(kind=found.kind)
    context = {
        "study": study,
        "item": found,
        "passes": found.leases.filter(state__in=[Lease.State.SKIPPED, Lease.State.BROKEN]),
        "previous": alike.filter(pk__lt=pk).order_by("-pk").first(),
        "next": alike.filter(pk__gt=pk).order_by("pk").first(),
    }
    return render(request, "studies/item.html", context)
