"""How far a study is."""

from dataclasses import dataclass

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum

from annotation.models import Annotator, Item, Lease, Study, Vote
from annotation.models.items import FRESH


@dataclass(frozen=True)
class StudyProgress:
    questions: int
    """Rows that a bot has to answer before anyone can judge them."""
    items: int
    to_judge: int
    """Items that people are asked about: all of them, or a sample."""
    agreed: int
    ties: int
    adjudicated: int
    set_aside: int
    """Not among `items`."""
    votes: int
    votes_left: int

    @property
    def done(self) -> int:
        return self.agreed + self.ties + self.adjudicated

    @property
    def votes_wanted(self) -> int:
        return self.votes + self.votes_left


def study_progress(study: Study) -> StudyProgress:
    wanted = Q(status=Item.Status.OPEN)
    counts = study.items.filter(kind=Item.Kind.ITEM).aggregate(
        items=Count("id"),
        to_judge=Count("id", filter=Q(target__gt=0)),
        agreed=Count("id", filter=Q(status=Item.Status.AGREED)),
        ties=Count("id", filter=Q(status=Item.Status.TIE)),
        adjudicated=Count("id", filter=Q(status=Item.Status.ADJUDICATED)),
        votes_so_far=Sum("counted", default=0),
        votes_left=Sum(F("target") - F("counted"), filter=wanted, default=0),
    )
    counts["votes"] = counts.pop("votes_so_far")
    others = study.items.filter(kind__in=(Item.Kind.QUESTION, Item.Kind.SET_ASIDE)).aggregate(
        questions=Count("id", filter=Q(kind=Item.Kind.QUESTION)),
        set_aside=Count("id", filter=Q(kind=Item.Kind.SET_ASIDE)),
    )
    return StudyProgress(**counts, **others)


def stuck_items(study: Study) -> QuerySet[Item]:
    """Started items that want a vote which none of the present annotators may give."""
    able = study.annotators.filter(
        stage__in=[Annotator.Stage.NEW, Annotator.Stage.CONSENTED, Annotator.Stage.QUALIFIED],
        excluded=False,
        finished_at=None,
    ).exclude(origin__in=Annotator.FROM_A_FILE)
    if study.item_limit is not None:
        able = able.filter(votes_cast__lt=study.item_limit)
    theirs = {"item": OuterRef(OuterRef("pk")), "annotator": OuterRef("pk")}
    may_come_again = Q(state=Lease.State.EXPIRED) | Q(state=Lease.State.SKIPPED, last_offer=False)
    free = able.filter(
        ~Exists(Vote.objects.filter(**theirs, phase=study.phase)),
        ~Exists(Lease.objects.filter(**theirs).exclude(may_come_again)),
    )
    return study.items.filter(~Exists(free), open_slots__gt=0, turn__lt=FRESH)
