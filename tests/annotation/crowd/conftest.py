import pytest

from annotation.crowd.prolific.client import Prolific
from tests.annotation.crowd.prolific_mock import TOKEN, MockProlific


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
