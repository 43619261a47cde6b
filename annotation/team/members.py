"""Inviting colleagues, and changing their roles."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from analysis.errors import InputError
from analysis.words import counted
from annotation.actions.log import log
from annotation.models import Annotator, Invite, Membership, Role, Study
from annotation.queue.releasing import release
from annotation.tokens import digest, new_token

VALID_FOR = timedelta(days=7)


def invite(study: Study, role: str, note: str, user: User) -> str:
    """The path of a link that works once, for a week."""
    token, stored = new_token()
    expiry = timezone.now() + VALID_FOR
    Invite.objects.create(
        study=study, role=role, note=note, digest=stored, expires_at=expiry, made_by=user
    )
    log(study, user, f"invited {note or 'someone'} as {role}")
    return reverse("invitation", args=[token])


def revoke_invite(found: Invite, user: User) -> None:
    log(found.study, user, f"revoked the invitation of {found.note or 'someone'}")
    found.delete()


def find_invite(token: str) -> Invite | None:
    return Invite.objects.filter(digest=digest(token), expires_at__gt=timezone.now()).first()


@transaction.atomic
def accept(found: Invite, user: User) -> None:
    """Gives the role, unless the user has a higher one. Saves a user who is new."""
    if not Invite.objects.filter(pk=found.pk).delete()[0]:
        raise InputError("This invitation has been used.")
    if user.pk is None:
        user.save()
    membership, _ = Membership.objects.get_or_create(
        study=found.study, user=user, defaults={"role": found.role}
    )
    membership.role = min(membership.role, found.role, key=Role.values.index)
    membership.save()
    log(found.study, user, f"joined as {membership.role}")


@transaction.atomic
def set_role(membership: Membership, role: str | None, user: User) -> list[Invite]:
    """With None, the member leaves the team. Their votes stay. Returns the invitations that end."""
    study, member = membership.study, membership.user
    owners = list(study.memberships.select_for_update().filter(role=Role.OWNER).order_by("pk"))
    if role != Role.OWNER and owners == [membership]:
        raise InputError("A study needs an owner. Make someone else one first.")
    seen = Q(made_by=member) | (Q(made_by=None) if membership.role == Role.OWNER else Q())
    higher = Role.values[: Role.values.index(role)] if role else Role.values
    ended = end_invites(study.invites.filter(seen, role__in=higher), member, user)
    if role:
        membership.role = role
        membership.save()
        log(study, user, f"made {member} {role}")
        return ended
    membership.delete()
    for annotator in study.annotators.filter(user=member):
        Annotator.objects.filter(pk=annotator.pk).update(token_digest=None)
        release(annotator)
    log(study, user, f"removed {member} from the team")
    return ended


def end_invites(invites: QuerySet[Invite], member: User, user: User) -> list[Invite]:
    """For links that `member` was shown, which would give them back the access that they lose."""
    ended = list(invites.filter(expires_at__gt=timezone.now()).order_by("pk"))
    for one in ended:
        log(one.study, user, f"ended the invitation of {one.invitee}, whose link {member} had")
    invites.delete()
    return ended


def ended_in_words(ended: list[Invite], member: User) -> str:
    names = ", ".join(one.invitee for one in ended)
    return (
        f"{counted(len(ended), 'invitation')} ended, since {member} could use the link to come "
        f"back: {names}. Make a new link for anyone who should still join."
    )
