"""The items that judges are asked about, and those that people have labelled."""

from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Item, Study
from models_app.models import Prediction, Run

MOST_LABELS = 20_000
"""More would slow a refit or a page and change neither. They are taken in the seeded order."""


def answered(study: Study) -> QuerySet[Item]:
    return study.items.filter(kind=Item.Kind.ITEM).order_by("pk")


def labelled(study: Study) -> QuerySet[Item]:
    return answered(study).filter(label__isnull=False).order_by("rank")


def waiting(run: Run) -> QuerySet[Item]:
    """Those on which the run has no verdict."""
    given = Prediction.objects.filter(run=run.pk or 0, item=OuterRef("pk"), answer__isnull=False)
    return answered(run.study).filter(~Exists(given))


def predictions_of(run: Run) -> QuerySet[Prediction]:
    """Without those on items that were since set aside."""
    return run.predictions.filter(item__kind=Item.Kind.ITEM)
