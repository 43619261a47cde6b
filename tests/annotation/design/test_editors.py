"""The editors change a design, and never strand a stored answer."""

import json
import re
from pathlib import Path

import pytest

from analysis.errors import InputError
from annotation.design import topics
from annotation.design.actions import change_design
from annotation.journey.onboarding import onboarding_items
from annotation.models import Study
from annotation.tasks.registry import task_types
from annotation.transfer.exports import export
from tests.browsing import Page, form_on
from tests.factories import api_client, give_votes, make_study, make_user, signed_in_client

pytestmark = pytest.mark.django_db

BASE = "/studies/s/design/"
TONE = {"name": "tone", "options": ["warm", "cold"]}
STARS = {"name": "stars", "kind": "scale"}


def owner_of(study):
    return signed_in_client(make_user(study=study))


def fresh():
    return Study.objects.get(slug="s")


def topic_vote(topic, subtopic=None, proposal=None):
    return {"topic": topic, "subtopic": subtopic, "proposal": proposal}


def test_guidelines_get_a_version_and_nobody_overwrites_another_unawares():
    client = owner_of(make_study())
    mine, theirs = form_on(client, BASE, "Save"), form_on(client, BASE, "Save")
    assert "<em>draft</em>" in mine.send(None, guidelines="*draft*").text
    assert fresh().guidelines_version == 1
    theirs.send(guidelines="One\r\nTwo")
    reply = mine.send(guidelines="One\r\nMine")
    assert "newer │ Two\nyours │ Mine" in reply.text
    assert (fresh().guidelines, fresh().guidelines_version) == ("One\nTwo\n", 2)
    Page(reply).form("Save").send()
    assert (fresh().guidelines, fresh().guidelines_version) == ("One\nMine\n", 3)


@pytest.mark.parametrize("task", task_types())
def test_a_test_item_saved_as_it_was_shown_is_unchanged(task):
    study = make_study(task=task)
    client, before = owner_of(study), onboarding_items(study)
    for number in (1, 2):
        assert form_on(client, f"{BASE}test/{number}/", "Save").send().redirect_chain
    assert onboarding_items(fresh()) == before


def test_test_items_are_added_checked_and_removed_once():
    study = make_study()
    client = owner_of(study)
    form = {
        "item-question": "Q?",
        "item-gold_answers": "x\r\ny",
        "item-answer": "x",
        "answer-confidence": "HI",
        "explanation": "Because.",
    }
    assert "correctness is missing" in client.post(f"{BASE}test/6/", form).text
    client.post(f"{BASE}test/6/", form | {"answer-correctness": "RIGHT"})
    assert fresh().onboarding[5]["item"]["gold_answers"] == ["x", "y"]
    for removal in [form_on(client, f"{BASE}test/", "Remove") for _ in range(2)]:
        removal.send("Remove")
    assert fresh().onboarding[:4] == study.onboarding[1:]


def test_a_renamed_topic_keeps_its_votes_and_cannot_be_removed():
    study = make_study(task="topic", items=[{"text": "t"}], votes_per_item=1)
    client = owner_of(study)
    item = give_votes(study, "i0", topic_vote("movies", "movies/genre"))
    client.post(f"{BASE}task/topic/?id=movies", {"name": "films"})
    assert fresh().task_type.in_words(item.label) == ["films › genre"]
    for node in ("movies", "movies/genre"):
        page = client.post(f"{BASE}task/topic/?id={node}", {"name": "x", "remove": ""}).text
        assert "Item i0 has the answer “films › genre”" in page

    client.post(f"{BASE}task/topic/?id=animals", {"name": "x", "remove": ""})
    assert not fresh().task_type.taxonomy.get("animals/dogs")
    assert len(fresh().onboarding) == len(study.onboarding) - 1


def test_proposals_are_counted_and_promoted():
    study = make_study(task="topic", items=[{"text": "t"}])
    names = ("travel", "Travel", "travel", "007", None)
    give_votes(study, "i0", *(topic_vote("other", proposal=name) for name in names))
    assert [(p.name, p.annotators) for p in topics.proposals(study)] == [("travel", 3), ("007", 1)]

    user = make_user(study=study)
    signed_in_client(user).post(f"{BASE}task/", {"name": "travel", "parent": ""})
    api = api_client(user)
    api.post("/api/v1/studies/s/proposals", {"name": "007", "under": "movies"})
    assert fresh().task_type.clean_answer({"topic": "travel"}, {})["topic"] == "travel"
    assert fresh().task_type.taxonomy.get("movies/007")
    assert all(p["promoted"] for p in api.get("/api/v1/studies/s/proposals").json())


@pytest.fixture
def voted_rubric():
    config = {"questions": [TONE, STARS]}
    study = make_study(task="rubric", items=[{"text": "t"}], config=config, votes_per_item=1)
    give_votes(study, "i0", {"tone": "warm", "stars": 2})
    return study


@pytest.mark.parametrize(
    "config",
    [
        {"questions": [TONE]},
        {"questions": [TONE | {"options": ["cold", "icy"]}, STARS]},
        {"questions": [TONE | {"kind": "choices"}, STARS]},
        {"questions": [TONE, STARS | {"max": 7}]},
        {"questions": [TONE, STARS, {"name": "new", "kind": "yes_no"}]},
        {"questions": [TONE, STARS], "fields": ["tweet"]},
    ],
)
def test_a_rubric_edit_that_would_strand_work_changes_nothing(voted_rubric, config):
    with pytest.raises(InputError, match=r"would strand|has to stay"):
        change_design(voted_rubric, config=config, guidelines="New")
    assert (fresh().config, fresh().guidelines_version) == (voted_rubric.config, 1)


def test_a_rubric_with_votes_can_be_reworded_reordered_and_extended(voted_rubric):
    client, url = owner_of(voted_rubric), f"{BASE}task/question/"
    tone = {"name": "tone", "title": "Tone?", "kind": "choice", "options": "icy\nwarm\ncold"}
    client.post(f"{url}?name=tone", tone | {"required": "on", "min": 1})
    client.post(url, {"name": "rude", "title": "Rude?", "kind": "yes_no"})
    client.post(f"{BASE}task/", {"raise": "rude"})
    assert [q.title for q in fresh().task_type.questions] == ["Tone?", "Rude?", "Stars"]
    assert voted_rubric.items.get().label == {"tone": "warm", "rude": None, "stars": 2}
    # The earlier vote has no answer to the new question.
    assert "Rude?" in client.get("/studies/s/report/").text
    assert b"tone,rude,stars" in b"".join(export(fresh(), "votes", "csv"))


def test_an_own_test_item_that_stops_fitting_is_kept_for_repair():
    own = {"item": {"text": "mine"}, "answer": {"tone": "warm"}}
    study = make_study(task="rubric", config={"questions": [TONE]})
    change_design(study, onboarding=[own])
    change_design(study, config={"questions": [TONE, STARS]})
    assert not onboarding_items(study)
    page = owner_of(study).get(f"{BASE}test/").text
    assert "mine" in page
    assert "stars is missing" in page


def test_the_api_changes_all_or_nothing():
    api = api_client(make_user(study=make_study(task="compare")))
    url, config = "/api/v1/studies/s/design", {"question": "Which label fits?"}
    refused = api.patch(url, {"config": config, "onboarding": [{"item": {"a": "x"}}]})
    assert refused.json() == {"detail": "Test item 1: b is missing."}
    assert api.get(url).json()["config"] != config
    assert api.patch(url, {"config": config}).json()["config"] == config
    assert len(fresh().onboarding) == 4


def test_researchers_read_and_only_owners_write():
    study = make_study(task="topic")
    researcher = signed_in_client(make_user("r", study, "researcher"))
    annotator = signed_in_client(make_user("a", study, "annotator"))
    for path in ("", "test/", "test/1/", "task/", "task/yaml/", "task/topic/?id=art"):
        assert researcher.get(BASE + path).status_code == 200
        assert researcher.post(BASE + path).status_code == 403
    for path in ("", "test/", "study.yaml", "copy/", "preview/test/"):
        assert annotator.get(BASE + path).status_code == 403
    assert annotator.get("/load-study/").status_code == 403


def test_the_text_editor_takes_the_taxonomy_of_the_manual():
    written = re.search(r"```yaml\n(.*?)```", Path("docs/topics.md").read_text(), re.DOTALL)[1]
    form_on(owner_of(make_study(task="topic")), f"{BASE}task/yaml/", "Save").send(yaml=written)
    assert fresh().task_type.taxonomy.get("shipping/delays/customs")


@pytest.mark.parametrize("options", [{}, {"ensure_ascii": False}, {"indent": "\t"}])
@pytest.mark.parametrize("key", [None, "taxonomy"])
def test_the_text_editor_takes_json_with_an_emoji(options, key):
    tree = {"food 🍕": ["007", "a\\ud83c\\udf55"]}
    text = json.dumps({key: tree} if key else tree, **options)
    form_on(owner_of(make_study(task="topic")), f"{BASE}task/yaml/", "Save").send(yaml=text)
    names = [node.name for node in fresh().task_type.taxonomy.walk()]
    assert names == ["food 🍕", *tree["food 🍕"], "other"]


def test_an_option_is_found_whichever_way_its_accents_are_written():
    study = make_study(task="rubric", config={"questions": [TONE | {"options": ["Très", "cold"]}]})
    assert study.task_type.clean_answer({"tone": "tre\u0300s"}, {}) == {"tone": "Très"}
