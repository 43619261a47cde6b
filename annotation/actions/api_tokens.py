"""Making and revoking API tokens."""

from django.contrib.auth.models import User

from annotation.actions.log import log
from annotation.models import ApiToken
from annotation.tokens import new_token


def create_api_token(user: User, name: str) -> str:
    """Returns the token, which cannot be looked up again."""
    token, digest = new_token()
    ApiToken.objects.create(user=user, name=name, digest=digest)
    log(None, user, f"made the API token “{name}”")
    return token


def revoke_api_token(token: ApiToken) -> None:
    log(None, token.user, f"revoked the API token “{token.name}”")
    token.delete()
