"""An item that is set aside stays out, whatever is done to its study."""

import json
from importlib import import_module

import pytest
from django.apps import apps

from annotation.actions.log import log
from annotation.actions.studies import change_study
from annotation.crowd.quality.review import adjudicate, set_aside, to_review
from annotation.design.work import clone_study, copy_items, copying
from annotation.files.source import Source
from annotation.queue.targets import ask_for_none
from annotation.transfer.actions import import_file
from annotation.transfer.exports import FORMATS, export
from jobs.actions import start
from reports.sampling import draw_sample
from tests.factories import (
    HEDGED,
    OFF_TOPIC,
    RIGHT,
    Voter,
    api_client,
    give_votes,
    make_study,
    make_user,
    signed_in_client,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    study = make_study(items=4)
    set_aside(give_votes(study, "i0", RIGHT), True, None)
    return study


def statuses(study):
    rows = map(json.loads, b"".join(export(study, "labels")).splitlines())
    return {row["item"]: row["status"] for row in rows}


def assert_stays_out(study):
    assert statuses(study) == {"i0": "set_aside", "i1": "open", "i2": "open", "i3": "open"}
    assert len(Voter(study).ids()) == 3


def test_it_has_a_status_of_its_own_on_pages_and_in_the_api(study):
    owner = make_user(study=study)
    api, page = api_client(owner), signed_in_client(owner)
    [listed] = api.get("/api/v1/studies/s/items?view=set_aside").json()["results"]
    assert (listed["id"], listed["status"], listed["label"]) == ("i0", "set_aside", None)
    progress = api.get("/api/v1/studies/s/progress").json()
    assert (progress["items"], progress["set_aside"]) == (3, 1)
    assert "1 set aside" in page.get("/studies/s/").text
    assert "Bring it back" in page.get(f"/studies/s/review/{listed['number']}/").text
    assert_stays_out(study)


def test_a_sample_and_new_settings_leave_it_out(study):
    assert draw_sample(study, 3).population == 3
    change_study(study, votes_per_item=5)
    change_study(study, phase="pilot")
    assert_stays_out(study)


def test_a_clone_leaves_it_out(study, run_jobs):
    clone = clone_study(study, "clone")
    start(copy_items, **copying(study, clone))
    run_jobs()
    clone.status = "open"
    clone.save()
    assert_stays_out(clone)


@pytest.mark.parametrize("form", FORMATS)
def test_importing_again_leaves_it_out_here_and_elsewhere(study, form, tmp_path):
    other = make_study("other")
    for table in ("items", "votes"):
        file = tmp_path / f"{table}.{FORMATS[form].suffix}"
        file.write_bytes(b"".join(export(study, table, form)))
        for into in (study, other):
            import_file(into, Source(file), votes=table == "votes")
    for into in (study, other):
        give_votes(into, "i0", RIGHT, RIGHT, RIGHT)
        assert_stays_out(into)
        assert not into.items.exclude(extra={}).exists()


def test_the_model_neither_grades_it_nor_counts_an_earlier_verdict(run_sayso):
    study = make_study(items=4)
    run_sayso("grade-study", "s").check_returncode()
    set_aside(study.items.get(key="i0"), True, None)
    report = json.loads(run_sayso("report", "s").stdout)
    assert report["bots"]["parrot"]["model"]["accuracy"]["n"] == report["counts"]["items"] == 3


def test_a_late_vote_and_a_late_report_do_not_bring_it_back():
    study = make_study(items=1)
    voter, reporter = Voter(study), Voter(study)
    [theirs], [other] = voter.ids(), reporter.ids()
    set_aside(study.items.get(), True, None)
    assert voter.vote(theirs).json()["saved"]
    reporter.put(other, "flag", reason="Empty")
    assert statuses(study) == {"i0": "set_aside"}
    assert not to_review(study)


def test_bringing_it_back_restores_its_votes_and_its_decision():
    study = make_study(items=1)
    item = give_votes(study, "i0", RIGHT, HEDGED, OFF_TOPIC)
    adjudicate(item, RIGHT, None)
    api, url = api_client(make_user(study=study)), f"/api/v1/studies/s/items/{item.pk}"
    for _ in range(2):
        assert api.put(f"{url}/aside", {"aside": True}).json()["status"] == "set_aside"
    assert "set aside" in api.put(f"{url}/adjudication", {"answer": HEDGED}).json()["detail"]
    back = api.put(f"{url}/aside", {"aside": False}).json()
    assert (back["status"], back["counted"], back["label"]["correct"]) == ("adjudicated", 3, True)


def test_those_that_the_first_release_set_aside_are_found_by_its_log():
    study = make_study(items=4)
    ask_for_none(study, study.items.exclude(key="i3"))
    for text in ("set aside item i0", "set aside item i1", "kept item i1", "set aside item i3"):
        log(study, None, text)
    import_module("annotation.migrations.0002_set_aside").mark_set_aside(apps, None)
    assert statuses(study) == {"i0": "set_aside", "i1": "open", "i2": "open", "i3": "open"}
