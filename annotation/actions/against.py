"""Notes what a study's answers are judged against, so that annotators are told the right thing."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q

from annotation.actions.languages import follow_shipped
from annotation.actions.log import log
from annotation.actions.studies import change_study
from annotation.models import Item, Study

BY_GOLD = Q(data__has_key="gold_answers") & ~Q(data__has_key="gold_answers", data__gold_answers=[])
BY_SOURCES = Q(data__has_key="sources") & ~BY_GOLD


def note_against(study: Study, new: Iterable[str | None]) -> None:
    """`new` is what the items that were just stored are judged against.

    The study's items are read only when that is news, which happens once or twice in its life.
    """
    if study.against == "both" or set(new) <= {None, study.against}:
        return
    with transaction.atomic():
        stored = Study.objects.select_for_update(no_key=True).get(pk=study.pk)
        items = study.items.filter(kind__in=(*Item.CURRENT, Item.Kind.CHECK))
        gold, sources = items.filter(BY_GOLD).exists(), items.filter(BY_SOURCES).exists()
        stored.against = "both" if gold and sources else "sources" if sources else "gold"
        stored.save(update_fields=["against"])
        before = stored.guidelines, stored.onboarding
        follow_shipped(stored)
        if (stored.guidelines, stored.onboarding) != before:
            log(study, None, "fitted the built-in guidelines and test to the items")
            change_study(stored, guidelines=stored.guidelines, onboarding=stored.onboarding)
    study.refresh_from_db(fields=["against", "guidelines", "guidelines_version", "onboarding"])
    study.forget_task()
