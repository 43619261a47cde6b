import io
import json

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse
from rest_framework.exceptions import ParseError

from sayso import limits
from tests.factories import make_annotator, make_study, make_user

pytestmark = pytest.mark.django_db
NEXT = "/api/v1/studies/s/next"


@pytest.fixture
def clock(monkeypatch):
    """The limiter's clock, which moves only when the test adds to `clock[0]`."""
    now = [1000.0]
    monkeypatch.setattr(limits, "monotonic", lambda: now[0])
    return now


def ask(client, token, **meta):
    return client.post(NEXT, {}, "application/json", HTTP_AUTHORIZATION=f"Bearer {token}", **meta)


def test_guessing_is_cut_off_while_an_annotator_at_that_address_carries_on(client, clock):
    token = make_annotator(make_study(items=1)).token
    assert ask(client, token).status_code == 200
    guesses = [ask(client, f"guess{n}", HTTP_X_FORWARDED_FOR=f"10.0.0.{n}") for n in range(301)]
    assert [reply.status_code for reply in guesses] == [401] * 300 + [429]
    assert ask(client, token).status_code == 200
    assert ask(client, "guess", REMOTE_ADDR="10.0.0.2").status_code == 401
    clock[0] += int(guesses[-1]["Retry-After"])
    assert ask(client, "guess").status_code == 401


def test_an_allowance_refills_up_to_its_burst_and_forgets_old_clients(clock, monkeypatch):
    monkeypatch.setattr(limits, "REMEMBERED", 2)
    allowance = limits.Allowance(burst=10, rate=2)
    allowance.spend(1, 10)
    clock[0] += 3
    assert allowance.left(1) == 6
    clock[0] += 60
    assert allowance.left(1) == 10
    allowance.spend(2, 1), allowance.spend(3, 1)
    assert not allowance.knows(1)


def test_sign_in_locks_out_one_name_at_one_address(settings):
    settings.SAYSO_PROXIED = True
    make_user("ada", is_superuser=True, is_staff=True)

    def sign_in(password, forwarded):
        form = {"username": "ada", "password": password, "next": "/healthz"}
        return Client().post("/django-admin/login/", form, HTTP_X_FORWARDED_FOR=forwarded)

    for n in range(5):
        sign_in("wrong", f"10.9.9.{n}, 10.0.0.1")
    assert "Too many wrong passwords" in sign_in("a long test password", "10.0.0.1").text
    assert sign_in("a long test password", "10.0.0.2").status_code == 302


@pytest.mark.parametrize(
    ("kind", "length", "message"),
    [
        ("application/json", 5_000_001, "A request can be at most 5 MB."),
        ("multipart/form-data; boundary=x", 1_002_000_000, "An upload can be at most 1000 MB."),
    ],
)
def test_a_large_body_is_refused_unread(client, kind, length, message):
    reply = client.generic("POST", NEXT, b"x", kind, CONTENT_LENGTH=str(length))
    assert (reply.status_code, reply.json()) == (413, {"detail": message})


def test_deep_json_is_refused():
    def parse(depth):
        return limits.ShallowJSONParser().parse(io.BytesIO(b"[" * depth + b"]" * depth))

    assert json.dumps(parse(32)).count("[") == 32
    for depth in (33, 100_000):
        with pytest.raises(ParseError, match="at most 32 levels"):
            parse(depth)


def test_djangos_admin_is_for_superusers_only(client):
    client.force_login(make_user(is_staff=True), "django.contrib.auth.backends.ModelBackend")
    assert client.get("/django-admin/").status_code == 302


def test_a_nul_is_no_server_error(admin_client):
    reply = admin_client.post(reverse("people"), {"action": "reset", "account": "a\0b"})
    assert reply.status_code == (400 if connection.vendor == "postgresql" else 404)
