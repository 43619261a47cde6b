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
        "aside": study.items.filter(kind=Item.Kind.SET_ASIDE).count(),
        "show_bots": bool(bots),
    }
    return render(request, "studies/items.html", context)


@study_view(Role.RESEARCHER)
def item(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    found = get_object_or_404(study.items.exclude(kind=Item.Kind.DELETED), pk=pk)
    alike = study.items.filter(kind=found.kind)
    olds = study.items.filter(kind=Item.Kind.REPLACED, key__startswith=f"{found.key}~")
    is_old = found.kind == Item.Kind.REPLACED
    context = {
        "old_versions": [old for old in olds.order_by("pk") if old.version_of == found.key],
        "current": study.items.filter(key=found.version_of).first() if is_old else None,
        "study": study,
        "item": found,
        "passes": found.leases.filter(state__in=[Lease.State.SKIPPED, Lease.State.BROKEN]),
        "previous": alike.filter(pk__lt=pk).order_by("-pk").first(),
        "next": alike.filter(pk__gt=pk).order_by("pk").first(),
    }
    return render(request, "studies/item.html", context)
