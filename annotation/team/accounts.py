"""What a site admin does to accounts. None of it needs a mail server."""

from django.contrib.auth.models import Permission, User
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from analysis.errors import InputError
from annotation.actions.log import log
from annotation.models import Annotator, Invite
from annotation.team.members import end_invites

RIGHTS = {"add_study": "create studies", "add_prolificstudy": "spend on Prolific"}


def reset_path(account: User, admin: User | None) -> str:
    """The path of a link on which they choose a password. It works once, for three days."""
    log(None, admin, f"made a password link for {account}")
    who = urlsafe_base64_encode(str(account.pk).encode())
    return reverse("reset-password", args=[who, default_token_generator.make_token(account)])


def set_right(account: User, right: str, granted: bool, admin: User) -> None:
    permission = Permission.objects.get(content_type__app_label="annotation", codename=right)
    (account.user_permissions.add if granted else account.user_permissions.remove)(permission)
    log(None, admin, f"{'let' if granted else 'no longer lets'} {account} {RIGHTS[right]}")


@transaction.atomic
def set_active(account: User, active: bool, admin: User) -> None:
    if account == admin:
        raise InputError("You cannot switch off your own account.")
    account.is_active = active
    account.save(update_fields=["is_active"])
    if not active:
        Annotator.objects.filter(user=account).update(token_digest=None)
        end_invites(Invite.objects.filter(made_by=account), account, admin)
    log(None, admin, f"switched {'on' if active else 'off'} the account {account}")
