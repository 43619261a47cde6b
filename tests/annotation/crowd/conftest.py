import pytest

from annotation.crowd.prolific.client import Prolific
from tests.annotation.crowd.people import API, publish
from tests.annotation.crowd.prolific_mock import TOKEN, MockProlific
from tests.factories import api_client, make_user


@pytest.fixture
def prolific(monkeypatch, settings):
    mock = MockProlific()
    monkeypatch.setenv("PROLIFIC_TOKEN", TOKEN)
    monkeypatch.setenv("PROLIFIC_API_URL", mock.url)
    monkeypatch.setattr(Prolific, "pause", 0.001)
    monkeypatch.setattr(Prolific, "timeout", 1.0)
    settings.SAYSO_URL = "http://testserver"
    yield mock
    mock.close()


@pytest.fixture
def admin():
    return make_user(is_superuser=True)


@pytest.fixture
def api(admin):
    return api_client(admin)


@pytest.fixture
def published(study, api, run_jobs):
    assert publish(api, run_jobs).status == "done"
    study.refresh_from_db()
    return study


@pytest.fixture
def follow(api, run_jobs):
    def follow():
        api.post(f"{API}/submissions")
        assert {job.status for job in run_jobs()} == {"done"}

    return follow
