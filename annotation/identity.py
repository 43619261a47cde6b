"""Which annotator a request comes from: by bearer token, or by the cookie that a link set."""

from collections.abc import Callable
from functools import lru_cache

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.access import role_in
from annotation.models import Annotator, Study
from annotation.queue import sql
from annotation.tokens import digest

COOKIE_AGE = 90 * 24 * 3600
VOTER_FIELDS = (
    "id",
    "study_id",
    "origin",
    "user_id",
    "stage",
    "excluded",
    "votes_cast",
    "pay_kept",
)
"""In the order of the model, as `from_db` needs them."""


def bearer_token(request: HttpRequest) -> str | None:
    scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def token_of(request: HttpRequest, slug: str) -> str:
    token = bearer_token(request)
    return request.COOKIES.get(_cookie(slug), "") if token is None else token


def annotator_by_token(token: str) -> Annotator | None:
    return Annotator.objects.select_related("study").filter(token_digest=digest(token)).first()


def voter_by_token(token: str) -> Annotator | None:
    """The same at a fraction of the cost, for the queue: other fields load on first use.

    Their `study` is a shared copy: never change it.
    """
    for *values, stamp in sql.rows(
        f"""SELECT a.{", a.".join(VOTER_FIELDS)}, s.stamp FROM annotation_annotator a
            JOIN annotation_study s ON s.id = a.study_id WHERE a.token_digest = %s""",
        [digest(token)],
    ):
        annotator = Annotator.from_db(DEFAULT_DB_ALIAS, VOTER_FIELDS, values)
        annotator.study = _study(annotator.study_id, stamp)
        return annotator
    return None


def annotator_of(
    request: HttpRequest, slug: str, find: Callable[[str], Annotator | None] = annotator_by_token
) -> Annotator | None:
    """The annotator, at whatever stage."""
    token = token_of(request, slug)
    annotator = find(token) if token else None
    if annotator is None or annotator.study.slug != slug:
        return None
    # A team member annotates only while signed in and on the team.
    if annotator.origin == Annotator.Origin.MEMBER and not (
        annotator.user_id == request.user.pk and role_in(annotator.study, request.user)
    ):
        return None
    return annotator


def enter(study: Study, token: str) -> HttpResponse:
    """Send this browser to the study, and let it act as the token's annotator."""
    response = redirect("annotate", study.slug)
    keep_secret(response, _cookie(study.slug), token)
    keep_secret(response, settings.LANGUAGE_COOKIE_NAME, study.language, response.url)
    return response


def keep_secret(response: HttpResponse, name: str, secret: str, path: str = "/") -> None:
    response.set_cookie(
        name,
        secret,
        max_age=COOKIE_AGE,
        path=path,
        httponly=True,
        samesite="Lax",
        secure=settings.SESSION_COOKIE_SECURE,
    )


def _cookie(slug: str) -> str:
    return f"annotator_{slug}"


@lru_cache(maxsize=64)
def _study(pk: int, stamp: str) -> Study:
    return Study.objects.get(pk=pk)
