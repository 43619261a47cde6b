"""A fresh installation's first account. There is no default password, and no page to claim one."""

import secrets
import sys

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

NAME = "admin"


def create_first_admin() -> str:
    """If there is no superuser, makes one and returns how to sign in. Otherwise returns ""."""
    if User.objects.filter(is_superuser=True).exists():
        return ""
    password = secrets.token_urlsafe(12)
    path = settings.SAYSO_HOME / "first_admin_password"
    try:
        with transaction.atomic():
            User.objects.create_superuser(NAME, password=password)
            path.touch(mode=0o600)
            path.write_text(password + "\n")
    except IntegrityError:
        return ""
    # Anything but a terminal may be a log.
    shown = f" {password}, also kept" if sys.stdout.isatty() else ""
    return f"Sign in as {NAME} with the password{shown} in {path}"
