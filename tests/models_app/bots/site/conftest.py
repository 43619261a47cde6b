import pytest

from models_app.bots.site.actions import add_bot
from models_app.bots.site.endpoints import save_endpoint
from models_app.judges.site import automatic
from models_app.judges.site.kinds import draft_for
from models_app.models import Endpoint
from tests.factories import make_study


@pytest.fixture
def endpoint(db, server):
    return save_endpoint(Endpoint(name="Lab", base_url=server.url, concurrency=2))


@pytest.fixture
def study(db):
    return make_study(items=[{"question": f"q{n}", "gold_answers": [f"q{n}"]} for n in range(20)])


@pytest.fixture
def bot(study, endpoint):
    return add_bot(study, "openai:m", endpoint=endpoint)


@pytest.fixture(autouse=True)
def _graded_by_the_rules(monkeypatch):
    """These tests' replies are nonsense, for which the default graders would load their models."""
    monkeypatch.setattr(automatic, "draft_for", lambda study, *_: draft_for(study, None, "paper"))
