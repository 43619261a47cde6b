"""Asks for every address, by every method, as every kind of visitor."""

import re
from collections import defaultdict

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver
from django.utils import timezone

from annotation.actions.studies import change_study
from annotation.models import Annotator, ApiToken, Invite, Item, Membership, Submission, Vote
from annotation.queue.recount import recount
from jobs.models import Job
from models_app.models import Bot, Endpoint, Run
from reports.models import Audit, Report
from reports.stored import compute
from tests.access.rules import OWNER, OWNER_DELETES, RESEARCHER, RULES, VISITORS
from tests.factories import (
    RIGHT,
    confidence_item,
    make_annotator,
    make_study,
    make_user,
    signed_in_client,
)

pytestmark = pytest.mark.django_db

PK = 7_000_000
"""The id of one row of every kind, so that each address names something that exists."""
SECRET = "zzhiddenzz"
VALUES = {"pk": PK, "number": 1, "table": "votes", "step": "work", "kind": "html"}
METHODS = ("get", "post", "put", "patch", "delete")


def addresses(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if getattr(pattern, "app_name", None) == "admin":
            yield "admin:index", route
        elif hasattr(pattern, "url_patterns"):
            yield from addresses(pattern.url_patterns, route)
        else:
            yield pattern.name, route


def fill(route, slug):
    def value(match):
        return str((VALUES | {"slug": slug}).get(match[1] or match[2], "x"))

    return "/" + re.sub(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>", value, re.sub(r"[\^$]", "", route))


@pytest.fixture
def visitors():
    study = make_study(items=[confidence_item(1, bot=SECRET)])
    test = [example | {"explanation": SECRET} for example in study.onboarding]
    change_study(study, onboarding=test)
    users = {role: make_user(role, study, role) for role in ("annotator", "researcher", "owner")}
    users["outsider"] = make_user("outsider", make_study("theirs"))
    users["admin"] = make_user("admin", is_superuser=True)
    owner, now = users["owner"], timezone.now()

    item = study.items.get()
    item.pk, item.key = PK, SECRET
    item.save(force_insert=True)
    Annotator.objects.create(pk=PK, study=study, name=SECRET)
    Vote.objects.create(study=study, item_id=PK, annotator_id=PK, answer=RIGHT)
    recount(study, [PK])
    Membership.objects.create(pk=PK, study=study, user=make_user(SECRET), role="annotator")
    Invite.objects.create(pk=PK, study=study, role="owner", note=SECRET, expires_at=now)
    Submission.objects.create(pk=PK, study=study, remote_id="s", participant=SECRET)
    study.imports.create(pk=PK, file=SECRET)
    ApiToken.objects.create(pk=PK, user=owner, name=SECRET)
    Job.objects.create(pk=PK, scope=study.scope, user=owner, title=SECRET, status="cancelled")
    Bot.objects.create(pk=PK, study=study, name=SECRET, model="hf:a/b")
    Endpoint.objects.create(pk=PK, base_url="http://127.0.0.1:1/v1")
    Run.objects.create(pk=PK, study=study, kind="generation", model=SECRET)
    Audit.objects.create(pk=PK, user=owner, plan={"bot": f"hf:{SECRET}"})
    Report.objects.filter(pk=compute(study).pk).update(id=PK, snapshot=True)

    clients = {name: signed_in_client(user) for name, user in users.items()}
    token = make_annotator(study).token
    clients["stranger"] = Client()
    clients["crowdworker"] = Client(headers={"Authorization": f"Bearer {token}"})
    clients["crowdworker"].get(f"/join/{token}")
    return clients


def ask(client, method, url):
    """The status and the text, with whatever the request changed undone."""
    cookies = {name: morsel.value for name, morsel in client.cookies.items()}
    with transaction.atomic():
        reply = getattr(client, method)(url)
        text = reply.getvalue().decode(errors="replace")
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.load(cookies)
    to_sign_in = reply.status_code == 302 and re.match(r".*(sign-in|login)/\?next=", reply.url)
    return 401 if to_sign_in else reply.status_code, text


def test_every_address_has_a_rule_and_every_rule_an_address():
    assert {name for name, _ in addresses()} == set(RULES)


@pytest.mark.slow
def test_every_address_obeys_its_rule(visitors):
    faults = defaultdict(list)
    for name, route in addresses():
        url, (read, write) = fill(route, "s"), RULES[name]
        for method in METHODS if route.startswith("api/v1/") else METHODS[:2]:
            allowed = read if method == "get" else write
            if method == "delete" and name in OWNER_DELETES:
                allowed = OWNER
            if ask(visitors[min(allowed)], method, url)[0] == 405:
                continue
            for who in VISITORS:
                status, text = ask(visitors[who], method, url)
                # Someone on the team learns that they lack the role, so 404 would be a mere miss.
                on_team = "<slug:slug>" in route and who in ("annotator", "researcher", "owner")
                refused = status in ((401, 403) if on_team or who in allowed else (401, 403, 404))
                if refused == (who in allowed) or status >= 500:
                    faults[f"{method} {name}"].append(f"{who} got {status}")
                if SECRET in text and who not in RESEARCHER:
                    faults[f"{method} {name}"].append(f"{who} saw what is hidden")
    assert not faults, "\n".join(f"{call}: {found}" for call, found in faults.items())


def test_ones_own_study_is_no_way_to_the_rows_of_another(visitors):
    routes = [route for _, route in addresses() if "<slug:slug>" in route and "pk>" in route]
    assert len(routes) > 30
    for route in routes:
        for method in METHODS:
            status, text = ask(visitors["outsider"], method, fill(route, "theirs"))
            assert status in (400, 403, 404, 405) and SECRET not in text, (method, route)
    assert Item.objects.filter(pk=PK).exists()
