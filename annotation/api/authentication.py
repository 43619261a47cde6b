"""API tokens, sent as `Authorization: Bearer TOKEN`."""

from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from annotation.identity import bearer_token
from annotation.models import ApiToken
from annotation.tokens import digest

IN_PROCESS = "sayso.user"
"""Where `sayso.connect()` puts its user in a request. No header can become this key."""


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken | None] | None:
        if isinstance(user := request.META.get(IN_PROCESS), User):
            return user, None
        sent = bearer_token(request)
        if sent is None:
            return None
        tokens = ApiToken.objects.filter(digest=digest(sent), user__is_active=True)
        token = tokens.select_related("user").first()
        if token is None:
            raise AuthenticationFailed("This is not an API token, or it was revoked.")
        if token.last_used_on != (today := timezone.now().date()):
            ApiToken.objects.filter(pk=token.pk).update(last_used_on=today)
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
