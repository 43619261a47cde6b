import pytest

from annotation.files.options import Options
from annotation.files.source import Source
from annotation.transfer import actions, loading
from tests.annotation.files.conftest import write

__all__ = ["write"]


@pytest.fixture
def load(write):
    def run(study, content, votes=False, progress=lambda *step: None, journal=None, **options):
        source = Source(write(content))
        done = actions.import_file(
            study, source, Options(**options), votes=votes, journal=journal, progress=progress
        )
        return done.as_json()["message"]

    return run


@pytest.fixture
def short_turns(monkeypatch):
    """As while people vote: a transaction for every few rows."""
    monkeypatch.setattr(loading, "STEP", 4)
    monkeypatch.setattr(loading, "PAUSE", 0)
    monkeypatch.setattr(loading, "_seconds_allowed", lambda stage, resumable: 0)
