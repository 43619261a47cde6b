"""The items that judges are asked about, and those that people have labelled."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import Item, Study
from models_app.models import Prediction, Run

MOST_LABELS = 20_000
"""More would slow a refit or a page and change neither. They are taken in the seeded order."""
UNREAD = Q(values__has_key="no_verdict")
"""The predictions that lack something which a second try might give."""


def answered(study: Study) -> QuerySet[Item]:
    return study.items.filter(kind=Item.Kind.ITEM).order_by("pk")


def labelled(study: Study) -> QuerySet[Item]:
    return answered(study).filter(label__isnull=False).order_by("rank")


def waiting(run: Run) -> QuerySet[Item]:
    """Those on which the run has no verdict, or only a part of one."""
    given = _on_item(run).filter(~UNREAD, answer__isnull=False)
    return answered(run.study).filter(~Exists(given))


def unseen(run: Run) -> QuerySet[Item]:
    return answered(run.study).filter(~Exists(_on_item(run)))


def _on_item(run: Run) -> QuerySet[Prediction]:
    return Prediction.objects.filter(run=run.pk or 0, item=OuterRef("pk"))


def predictions_of(run: Run) -> QuerySet[Prediction]:
    """Without those on items that were since set aside."""
    return run.predictions.filter(item__kind=Item.Kind.ITEM)


def same_run(draft: Run) -> Run | None:
    """The stored run of the judge that a draft describes, if it has one to carry on."""
    runs = draft.study.runs.filter(kind=draft.kind, model=draft.model).order_by("-pk")
    if draft.revision:
        runs = runs.filter(revision=draft.revision)
    if draft.settings.get("fitted_on_votes") or not draft.task:
        runs = runs.filter(job=draft.job.pk if draft.job else 0)
    return next((run for run in runs if run.settings == draft.settings), None)
