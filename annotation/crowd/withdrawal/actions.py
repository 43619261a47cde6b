"""Erasing an annotator."""

from django.contrib.auth.models import User
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from annotation.actions.log import log
from annotation.models import Annotator, Study, Vote
from annotation.names import name_digest
from annotation.queue.recount import recount
from annotation.queue.releasing import lock_annotator

erased = Signal()
"""Sent with `study`, in the transaction that erases one of its annotators."""


@transaction.atomic
def erase(annotator: Annotator, user: User | None = None) -> None:
    """Delete an annotator's votes, notes, messages and name. Their items go back to the queue.

    What is needed to pay them stays: a pseudonym, their count of votes and time, any submission.
    """
    lock_annotator(annotator)
    study = annotator.study
    item_ids = [
        *annotator.votes.values_list("item", flat=True),
        *annotator.leases.values_list("item", flat=True),
    ]
    Vote.objects.filter(annotator=annotator).only("pk").delete()
    annotator.leases.all().delete()
    annotator.feedback.all().delete()
    Annotator.objects.filter(pk=annotator.pk).update(
        name=annotator.pseudonym,
        name_digest=annotator.name_digest or name_digest(study, annotator.name),
        stage=Annotator.Stage.WITHDRAWN,
        user=None,
        onboarding_attempts=[],
        exclusion_reason="",
        finished_at=timezone.now(),
    )
    recount(study, item_ids)
    study.touch()
    autodiscover_modules("erasing")
    erased.send(Study, study=study)
    whose = "as they asked" if user is None else "on their behalf"
    log(study, user, f"erased {annotator.pseudonym}, {whose}")
