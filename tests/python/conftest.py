import threading

import pytest
from django.db import connection

import sayso
from annotation.actions.api_tokens import create_api_token
from jobs.runner import run_queued
from models_app.judges.site import automatic
from models_app.judges.site.kinds import draft_for
from tests.factories import make_user


@pytest.fixture(autouse=True)
def _graded_by_the_rules(monkeypatch):
    monkeypatch.setattr(automatic, "draft_for", lambda study, *_: draft_for(study, None, "paper"))


@pytest.fixture
def local(transactional_db):
    return sayso.connect()


@pytest.fixture
def token(transactional_db):
    return create_api_token(make_user(is_superuser=True), "notebook")


@pytest.fixture
def remote(live_server, token):
    """Over HTTP, with a thread for a worker."""
    leaving = threading.Event()

    def work():
        while not leaving.wait(0.05):
            run_queued()
        connection.close()

    worker = threading.Thread(target=work)
    worker.start()
    yield sayso.connect(live_server.url, token)
    leaving.set()
    worker.join()


@pytest.fixture(params=["local", "remote"])
def site(request, transactional_db):
    return request.getfixturevalue(request.param)
