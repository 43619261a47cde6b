"""Who follows the open link, and which place is theirs.

A worker id is no secret, so it opens nothing by itself. A place's token is made from the id and
a secret that the browser holds. So Start gives the same place however often it is pressed and
whichever reply the browser keeps, and workers who share a browser each have their own.
"""

from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext

from annotation.crowd.shared_links.actions import TurnedAwayError, admit, check_door, lock
from annotation.models import Entrance
from annotation.names import fold
from annotation.tokens import digest

MAX_WORKER_ID = 100


@dataclass(frozen=True)
class Visitor:
    entrance: Entrance
    browser: str
    """The browser's secret."""
    worker: str
    """Empty where the link names nobody."""

    @property
    def token(self) -> str:
        return self.entrance.study.digest(f"{self.browser} {fold(self.worker)}")[:40]

    @property
    def name(self) -> str:
        """A guest's is fixed too, so that a token which an owner replaced is never given again."""
        return self.worker or f"guest-{self.entrance.study.digest(self.token)[:12]}"

    def has_place(self) -> bool:
        return self.entrance.study.annotators.filter(token_digest=digest(self.token)).exists()


def worker_id(given: str) -> str:
    worker = " ".join(given.split())
    if len(worker) > MAX_WORKER_ID or not worker.isprintable():
        raise TurnedAwayError(gettext("The worker id in this link is not valid."), 400)
    return worker


@transaction.atomic
def take_place(visitor: Visitor) -> None:
    """Afterwards the visitor's token opens their place. A repeat changes nothing."""
    lock(visitor.entrance)
    if not visitor.has_place():
        check_door(visitor.entrance)
        annotator = admit(visitor.entrance, visitor.name).annotator
        annotator.token_digest = digest(visitor.token)
        annotator.save(update_fields=["token_digest"])
