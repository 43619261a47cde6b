import json
import logging

import pytest
from click.testing import CliRunner
from django.db import OperationalError, connection
from django.test import Client

from jobs import actions
from sayso.commands import monitor
from sayso.logs import Formatter
from tests.factories import Voter, api_client, make_study, make_user
from tests.jobs.work import count

pytestmark = pytest.mark.django_db


def test_metrics_are_for_monitors_who_see_nothing_else(client, settings):
    study = make_study()
    actions.start(count, {}, title="Count")
    assert client.get("/metrics").status_code == 401
    assert api_client(make_user(study=study)).get("/metrics").status_code == 403
    assert CliRunner().invoke(monitor.command, ["ada"]).exit_code != 0

    token = CliRunner().invoke(monitor.command, ["prometheus"]).stdout.strip()
    client = Client(headers={"Authorization": f"Bearer {token}"})
    text = client.get("/metrics", headers={"Accept": "text/plain;version=0.0.4"}).text
    assert 'sayso_jobs{queue="default",status="queued"} 1.0' in text
    assert 'sayso_request_seconds_count{method="GET",route="/metrics",status="403"}' in text
    assert ("sayso_redis_up 1.0" in text) == bool(settings.REDIS_URL)
    assert client.get("/api/v1/studies/s/items").status_code == 404


def test_without_its_database_the_site_is_alive_but_not_ready(client):
    voter = Voter(make_study(items=1))
    [item] = voter.ids()
    assert client.get("/readyz").status_code == 200

    def down(*_):
        raise OperationalError("connection refused")

    with connection.execute_wrapper(down):
        assert client.get("/healthz").status_code == 200
        assert client.get("/readyz").status_code == 503
        reply = voter.vote(item)
    assert (reply.status_code, reply["Retry-After"]) == (503, "2")


def test_a_log_holds_no_secret(client, caplog, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-from-the-environment")
    caplog.handler.setFormatter(Formatter(as_json=True))
    caplog.set_level("INFO", "sayso")
    caplog.set_level("INFO", "django.request")
    client.put("/api/v1/studies/s/items/hidden-in-a-path/vote?key=hidden-in-a-query")
    client.get("/no/such/hidden-in-a-typo")
    try:
        raise ValueError("redis://:hidden-password@host and Bearer hidden-token-0123456789")
    except ValueError:
        logging.getLogger("jobs").exception("Sent %s", "sk-from-the-environment")

    lines = [json.loads(line) for line in caplog.text.splitlines()]
    assert {"/api/v1/studies/<slug:slug>/items/<str:item>/vote"} < {x.get("route") for x in lines}
    assert "ValueError: redis://***@host" in lines[-1]["traceback"]
    assert "hidden" not in caplog.text
    assert "sk-from" not in caplog.text
