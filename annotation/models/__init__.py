"""What is stored about studies. Change it through `annotation.actions` and `annotation.queue`."""

from annotation.models.annotators import Annotator
from annotation.models.items import Adjudication, Item, Sample
from annotation.models.studies import Guidelines, Study
from annotation.models.team import ApiToken, Event, Membership, Role
from annotation.models.votes import EarlierVote, Lease, Vote

__all__ = [
    "Adjudication",
    "Annotator",
    "ApiToken",
    "EarlierVote",
    "Event",
    "Guidelines",
    "Item",
    "Lease",
    "Membership",
    "Role",
    "Sample",
    "Study",
    "Vote",
]
