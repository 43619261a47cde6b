import pytest

from models_app.bots.site.actions import add_bot
from models_app.bots.site.endpoints import save_endpoint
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
