import pytest
from django.test import Client

from annotation.actions.studies import set_status
from annotation.crowd.shared_links.actions import return_address
from annotation.crowd.withdrawal.actions import erase
from tests.browsing import form_on
from tests.factories import Voter, api_client, make_study, make_user, signed_in_client

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    return make_study(items=1, votes_per_item=1)


@pytest.fixture
def make_link(study):
    api = api_client(make_user(study=study))
    return lambda **settings: api.put("/api/v1/studies/s/open-link", settings).json()["link"]


def test_looking_takes_no_place_and_one_browser_takes_one(study, make_link):
    link, browser = make_link(), Client()
    assert "Start" in browser.get(link).text
    assert not study.annotators.exists()
    for _ in range(2):
        assert "I agree to take part" in browser.post(link, follow=True).text
    assert study.annotators.get().origin == "open"


@pytest.mark.parametrize(
    ("settings", "status", "message"),
    [({"cap": 2}, 403, "places in this study are taken"), ({"per_minute": 2}, 429, "Try again")],
)
def test_the_cap_and_the_rate(study, make_link, settings, status, message):
    link = make_link(**settings)
    replies = [Client().post(link) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [302, 302, status]
    assert message in replies[-1].text
    assert study.annotators.count() == 2


def test_a_worker_id_names_the_annotator_and_opens_nobody_elses_work(study, make_link):
    link = make_link(return_url="https://example.com/done?code={code}") + "?worker=W7"
    assert [Client().post(link).status_code for _ in range(2)] == [302, 403]
    annotator = study.annotators.get()
    assert annotator.name == "W7"
    assert return_address(annotator) == "https://example.com/done?code={code}"
    erase(annotator)
    assert Client().post(link).status_code == 403


def test_someone_who_finds_no_work_is_told_why(study, make_link):
    link = make_link()
    set_status(study, "paused")
    assert "not open just now" in Client().post(link).text
    set_status(study, "open")
    Voter(study).vote_on_all()
    assert "has been judged" in Client().post(link).text
    assert "no more people" in Client().post(make_link(active=False)).text
    assert study.annotators.count() == 1


def test_an_older_settings_page_does_not_switch_the_link_back_on(study, make_link):
    make_link()
    owner = signed_in_client(study.memberships.get().user)
    older = form_on(owner, "/studies/s/crowd/open-link/", "Save")
    make_link(active=False)
    assert "Let people in is now “off”" in older.send("Save", cap=7).text
    assert study.entrances.values_list("active", "cap").get() == (False, 7)
