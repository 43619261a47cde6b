import re

import pytest
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from rest_framework.test import APIClient

from annotation.models import ApiToken
from tests.factories import Voter, api_client, make_study, make_user, signed_in_client

pytestmark = pytest.mark.django_db


@pytest.fixture
def api():
    return api_client(make_user(is_superuser=True))


def test_a_study_is_made_changed_and_opened(api):
    assert api.post("/api/v1/studies", {"slug": "s", "task": "confidence"}).status_code == 201
    assert api.patch("/api/v1/studies/s", {"batch_size": 4}).json()["batch_size"] == 4
    assert api.put("/api/v1/studies/s/status", {"status": "open"}).json()["status"] == "open"
    [link] = api.post("/api/v1/studies/s/annotators", {"count": 1, "qualified": True}).json()
    script = APIClient(headers={"Authorization": f"Bearer {link['token']}"})
    assert script.post("/api/v1/studies/s/next").json()["reason"] == "finished"
    assert script.get("/api/v1/studies/s").status_code == 401


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"bach_size": 4}, "bach_size"),
        ({"task": "topic"}, "task"),
        ({"batch_size": 0}, "batch_size"),
    ],
)
def test_a_bad_setting_is_named(api, change, message):
    make_study()
    reply = api.patch("/api/v1/studies/s", change)
    assert reply.status_code == 400
    assert message in reply.text


def test_items_come_in_pages_with_their_votes_under_pseudonyms(api, django_assert_max_num_queries):
    study = make_study(items=25, votes_per_item=1)
    voter = Voter(study, name="A real name")
    voter.vote_on_all()
    url, items = "/api/v1/studies/s/items?page_size=10", []
    while url:
        with django_assert_max_num_queries(7):
            page = api.get(url).json()
        url, items = page["next"], items + page["results"]
    assert [item["id"] for item in items] == [f"i{n}" for n in range(25)]
    assert {item["votes"][0]["annotator"] for item in items} == {voter.annotator.pseudonym}
    assert api.get("/api/v1/studies/s/progress").json()["agreed"] == 25


def test_a_token_is_stored_hashed_and_works_until_revoked():
    page = signed_in_client(make_user())
    shown = page.post("/account/", {"form": "token", "name": "notebook"}).text
    token = re.search(r"<code>(\w+)</code>", shown)[1]
    stored = ApiToken.objects.get()
    assert token not in str(vars(stored))
    script = APIClient(headers={"Authorization": f"Bearer {token}"})
    assert script.get("/api/v1/tokens").json()["results"][0]["name"] == "notebook"
    page.post(f"/account/tokens/{stored.pk}/revoke/")
    assert script.get("/api/v1/tokens").status_code == 401


def test_the_schema_is_valid_and_complete(capsys):
    schema = SchemaGenerator().get_schema(public=True)
    validate_schema(schema)
    assert {"/api/v1/studies", "/api/v1/studies/{slug}/next"} <= set(schema["paths"])
    assert capsys.readouterr().err == ""


@pytest.mark.browser
def test_the_reference_page_draws_the_schema(new_page):
    page = new_page(make_user())
    page.goto("/api/")
    assert page.locator('[data-path="/api/v1/studies/{slug}/next"]').inner_text()
