"""A form that is sent twice acts once, and its second sending gets the reply to the first.

Django masks the CSRF token afresh for each page that it draws. So the token, the address and the
fields together name one press of one button, and a double click or a reload repeats that name.
"""

import base64
import hashlib
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

import orjson
from cryptography.fernet import Fernet
from django.conf import settings
from django.contrib import messages
from django.contrib.messages.storage.cookie import CookieStorage
from django.db import Error, IntegrityError, connection, transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.urls import is_valid_path
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext, gettext_noop

from annotation.pages.older import FIELD
from sayso.presses.models import Press
from sayso.refusals import Outages, View, refuse

REMEMBERED = timedelta(days=14)
ABANDONED = timedelta(minutes=2)  # With no reply by then, its process has died.
DOUBLE_CLICK = timedelta(seconds=10)
PATIENCE = 20  # Seconds that a request waits for the one before it.
REPEATED = gettext_noop("That form had been sent already, so nothing was done again.")


def once(get_response: View) -> View:
    """Stands outside the sessions and messages, so that a stored reply has their cookies."""
    outages = Outages(get_response)

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.method != "POST" or request.path.startswith("/api/"):
            return get_response(request)
        try:
            return _answer(request, get_response)
        except Exception as error:
            if refusal := outages.process_exception(request, error):
                return refusal
            raise

    return middleware


def _answer(request: HttpRequest, get_response: View) -> HttpResponseBase:
    # A script that sends the cookie's own value as the token has named no page.
    if len(request.POST.get("csrfmiddlewaretoken", "")) != CSRF_TOKEN_LENGTH:
        return get_response(request)
    key = _key(request)
    press = Press(digest=hashlib.sha256(key).hexdigest(), turn=_turn(request))
    deadline = time.monotonic() + PATIENCE
    while not _claim(press):
        if first := Press.objects.filter(pk=press.pk, reply__isnull=False).first():
            return _replay(request, first, key)
        if time.monotonic() > deadline:
            why = gettext(
                "It is still busy with a form that was sent before. Reload this page in a moment."
            )
            return refuse(request, 409, why)
        time.sleep(0.1)
    response, acted = _run(request, get_response)
    # What is done is done: the reply goes out even if it cannot be remembered.
    with suppress(Error):
        claim = Press.objects.filter(pk=press.pk)
        if acted and isinstance(response, HttpResponse):
            claim.update(turn=None, reply=_pack(request, response, key))
        else:
            claim.delete()
    return response


def _key(request: HttpRequest) -> bytes:
    sent = orjson.dumps([request.get_full_path(), sorted(request.POST.lists())])
    key = salted_hmac(__name__, sent, algorithm="sha256")
    for _, files in request.FILES.lists():
        for file in files:
            for chunk in file.chunks():
                key.update(chunk)
            file.seek(0)
    return key.digest()


def _turn(request: HttpRequest) -> str | None:
    """Forms that say what their page showed go one at a time, so that their check cannot race."""
    match = is_valid_path(request.path_info) if FIELD in request.POST else None
    return str(match.kwargs.get("slug", match.route))[:200] if match else None


def _claim(press: Press) -> bool:
    now = timezone.now()
    over = Q(made_at__lt=now - REMEMBERED)
    in_the_way = Q(pk=press.pk) | Q(turn=press.turn or "")
    dead = in_the_way & Q(reply__isnull=True, made_at__lt=now - ABANDONED)
    try:
        with transaction.atomic():
            Press.objects.filter(over | dead).delete()
            press.save(force_insert=True)
    except IntegrityError:
        return False
    return True


def _run(request: HttpRequest, get_response: View) -> tuple[HttpResponseBase, bool]:
    """The reply, and whether the press did its work. One that did not may be tried again."""
    wrote = False

    def watch(execute: Callable[..., Any], sql: str, *more: Any) -> Any:
        nonlocal wrote
        wrote = wrote or sql.lstrip().startswith(("INSERT", "UPDATE", "DELETE"))
        return execute(sql, *more)

    with connection.execute_wrapper(watch):
        response = get_response(request)
    told = getattr(messages.get_messages(request), "_queued_messages", ())
    if response.status_code >= 400 or any(message.level == messages.ERROR for message in told):
        return response, False
    return response, wrote or response.status_code >= 300


def _pack(request: HttpRequest, response: HttpResponse, key: bytes) -> bytes:
    about = {
        "status": response.status_code,
        "headers": dict(response.headers),
        "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
        "sender": {name: request.COOKIES.get(name) for name in _identifying_cookies()},
    }
    return _cipher(key).encrypt(zlib.compress(orjson.dumps(about) + b"\n" + response.content))


def _replay(request: HttpRequest, first: Press, key: bytes) -> HttpResponse:
    plain = zlib.decompress(_cipher(key).decrypt(bytes(first.reply or b"")))
    head, _, content = plain.partition(b"\n")
    about = orjson.loads(head)
    status, headers = about["status"], about["headers"]
    response = (
        HttpResponseRedirect(headers["Location"], status=status, headers=headers)
        if "Location" in headers
        else HttpResponse(content, status=status, headers=headers)
    )
    for cookie in about["cookies"]:
        response.cookies.load(cookie)
    # Not for whoever has the computer after a sign-out. Signing in renews both cookies.
    for name, before in about["sender"].items():
        after = response.cookies[name].value if name in response.cookies else before
        if request.COOKIES.get(name) not in (before, after):
            return refuse(request, 403, gettext(REPEATED))
    if "Location" in headers and timezone.now() - first.made_at > DOUBLE_CLICK:
        # By now, "Saved" might stand above a page that shows something else.
        notices = CookieStorage(request)
        notices.add(messages.INFO, gettext(REPEATED))
        notices.update(response)
    return response


def _identifying_cookies() -> tuple[str, str]:
    return settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME


def _cipher(key: bytes) -> Fernet:
    """A reply may hold links and tokens, which are never stored readably."""
    return Fernet(base64.urlsafe_b64encode(key))
