"""Refuses a request that is too large, or that comes from a client sending too many."""

import math
import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.urls import is_valid_path
from django.utils.translation import gettext
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

from annotation.files.limits import FILE_BYTES, MEGABYTE, NESTING
from sayso.refusals import View, refuse

# What a request costs. Guessing a link or a password runs out long before honest use does.
PLAIN, REFUSED, PASSWORD = 1, 10, 30
REMEMBERED = 20_000


@dataclass
class Allowance:
    """Token buckets: each client may spend `burst` at once, and regains `rate` a second."""

    burst: float
    rate: float
    _buckets: OrderedDict[int, tuple[float, float]] = field(default_factory=OrderedDict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def knows(self, client: int) -> bool:
        return client in self._buckets

    def left(self, client: int) -> float:
        tokens, then = self._buckets.get(client, (self.burst, 0))
        return min(self.burst, tokens + (monotonic() - then) * self.rate)

    def spend(self, client: int, cost: float) -> None:
        with self._lock:
            self._buckets[client] = (self.left(client) - cost, monotonic())
            self._buckets.move_to_end(client)
            if len(self._buckets) > REMEMBERED:
                self._buckets.popitem(last=False)


def client_address(request: HttpRequest) -> str:
    """Behind a proxy it is the last forwarded address, which a client cannot forge."""
    forwarded = request.META.get("HTTP_X_FORWARDED_FOR", "") if settings.SAYSO_PROXIED else ""
    return str(forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", ""))


def _signs_in(request: HttpRequest) -> bool:
    if request.method != "POST" or request.path.startswith("/api/"):
        return False
    match = is_valid_path(request.path)
    return bool(match and match.view_name in (settings.LOGIN_URL, "admin:login"))


def _signed_in(request: HttpRequest, response: HttpResponseBase) -> bool:
    """Whether the request's credential proved good, judged without a query."""
    if response.status_code >= 300:
        return False
    session = getattr(request, "session", None)  # A repeated form is answered without one.
    return request.path.startswith("/api/v1/studies/") or (
        session is not None and session.accessed and not session.is_empty()
    )


def rate_limit(get_response: View) -> View:
    """Counts by cookie or token once that has worked, and until then by address.

    So a flood from one desk does not stop the annotators who share its campus's address. Each
    web process counts for itself, which needs no service and costs a request no query.
    """
    by_address, by_credential = Allowance(3_000, 10), Allowance(15_000, 100)

    def middleware(request: HttpRequest) -> HttpResponseBase:
        shown = request.META.get("HTTP_AUTHORIZATION") or request.META.get("HTTP_COOKIE")
        credential = hash(shown)
        hashes_password = _signs_in(request)
        if by_credential.knows(credential) and not hashes_password:
            allowance, client = by_credential, credential
        else:
            allowance, client = by_address, hash(client_address(request))
        if (left := allowance.left(client)) < PLAIN:
            seconds = math.ceil((REFUSED - left) / allowance.rate)
            why = gettext("Too many requests. Try again in %(seconds)d s.") % {"seconds": seconds}
            return refuse(request, 429, why, seconds)
        response = get_response(request)
        refused = response.status_code in (401, 403, 404)
        allowance.spend(client, PASSWORD if hashes_password else REFUSED if refused else PLAIN)
        if shown and allowance is by_address and _signed_in(request, response):
            by_credential.spend(credential, 0)
        return response

    return middleware


def size_limit(get_response: View) -> View:
    """Judges by the declared length, before any of the body is read. Django reads no further."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        length = request.META.get("CONTENT_LENGTH") or ""
        upload = request.content_type == "multipart/form-data"
        limit = FILE_BYTES if upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if length.isdecimal() and int(length) > limit + upload * MEGABYTE:
            what = "An upload" if upload else "A request"
            return refuse(request, 413, f"{what} can be at most {limit // MEGABYTE} MB.")
        return get_response(request)

    return middleware


class ShallowJSONParser(JSONParser):
    def parse(self, *arguments: Any, **options: Any) -> Any:
        too_deep = ParseError(f"JSON can be nested at most {NESTING} levels deep.")
        try:
            body = super().parse(*arguments, **options)
        except RecursionError:
            raise too_deep from None
        level = [body]
        for _ in range(NESTING + 1):
            containers = [value for value in level if isinstance(value, dict | list)]
            if not containers:
                return body
            level = [
                x for one in containers for x in (one.values() if isinstance(one, dict) else one)
            ]
        raise too_deep
