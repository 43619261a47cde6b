"""Reports of answers that are judged against their sources, wholly or in part."""

import re

import pytest

from models_app.graders.marks import spans_of
from models_app.judges.protocol import Verdict
from reports import stored
from reports.study.asked import Asked
from tests.factories import (
    RIGHT,
    WRONG,
    Voter,
    confidence_item,
    make_study,
    make_user,
    signed_in_client,
)
from tests.reports.studies import add_run, vote_on

pytestmark = pytest.mark.django_db

ASKED = {
    "en": ("When does the shop open in the morning?", "It opens at nine. Parking is free."),
    "de": ("Wann öffnet der Laden am Morgen?", "Er öffnet um neun. Das Parken ist kostenlos."),
}


def sourced(n):
    question, answer = ASKED["de" if n % 4 == 0 else "en"]
    return {"question": f"{question} ({n})", "answer": answer, "sources": ["It opens at nine."]}


def gold(n):
    return {name: value for name, value in confidence_item(n).items() if name != "bot"}


def verdict(item):
    """All gold items are right, and of the others the German ones go beyond their sources."""
    answer = item.data["answer"]
    if "Parken" not in answer:
        return Verdict(RIGHT)
    start = answer.index("Das")
    last = {"text": answer[start:], "start": start, "end": len(answer), "source": None}
    return Verdict(WRONG, details={"sentences": [last | {"p_supported": 0.1}]})


def test_a_report_on_sources_says_what_its_figures_mean():
    study = make_study(items=map(sourced, range(20)))
    add_run(study, verdict)
    figures = stored.fresh(study).figures
    assert figures["against"] == {"sources": 20, "gold": 0}
    assert figures["bots"]["all"]["confidently_wrong"]["value"] == 0.25
    assert "is backed by its sources in 75.0%" in figures["finding"]
    assert "sure but beyond them in 25.0%" in figures["finding"]
    page = signed_in_client(make_user(study=study)).get("/studies/s/report/").text
    assert "means that the sources back the answer, not that it is true" in page


def test_the_two_meanings_are_reported_apart_by_people_and_by_the_model():
    study = make_study(items=[*map(sourced, range(20)), *map(gold, range(30))])
    add_run(study, verdict)
    vote_on(study, study.items.all(), lambda item, _: verdict(item).answer)
    figures = stored.fresh(study).figures
    for source in ("model", "people"):
        own = figures["bots"]["all"][source]
        found = [(own[n]["value"], own[n]["n"]) for n in ("accuracy:gold", "accuracy:sources")]
        assert found == [(1, 30), (0.75, 20)]
    assert "is right in 100.0%" in figures["finding"]
    assert "is backed by its sources in 75.0%" in figures["finding"]
    assert "90.0%" not in figures["finding"]


def test_what_the_judge_could_not_read_is_counted_and_left_out():
    study = make_study(items=10)
    unread = {
        "i0": Verdict(None, reason="Not read."),
        "i1": Verdict({"confidence": "HI", "correctness": None}, reason="No gold."),
        "i2": Verdict({"confidence": None, "correctness": "WRONG"}, reason="Not read."),
    }
    add_run(study, lambda item: unread.get(item.key, Verdict(RIGHT)))
    report = stored.fresh(study)
    reasons = [{"reason": "Not read.", "items": 2}, {"reason": "No gold.", "items": 1}]
    assert report.figures["unjudged"] == {"items": 3, "reasons": reasons}
    own = report.figures["bots"]["parrot"]
    assert (own["accuracy"]["n"], own["confidently_wrong"]["n"]) == (8, 7)
    assert "could not judge 3 of the 10 items" in str(report.document)


def test_figures_by_language_need_no_column():
    study = make_study(items=map(sourced, range(20)))
    add_run(study, verdict)
    groups = stored.fresh(study, Asked(by="language")).figures["breakdown"]["groups"]
    found = {name: own["bots"]["all"]["accuracy"] for name, own in groups.items()}
    assert {name: (one["value"], one["n"]) for name, one in found.items()} == {
        "en": (1, 15),
        "de": (0, 5),
    }


def test_unsupported_sentences_are_marked_for_the_team_and_for_no_annotator():
    study = make_study(items=map(sourced, range(4)))
    add_run(study, verdict)
    client = signed_in_client(make_user(study=study))
    report = client.get("/studies/s/report/").text
    lists = {
        client.get(f"/studies/s/report/{at}").text for at in re.findall(r"answers/[\w-]+/", report)
    }
    item = client.get(study.items.get(key="i0").get_absolute_url()).text
    marked = re.compile(r'<mark data-marked="unsupported" [^>]*>Das Parken ist kostenlos.</mark>')
    assert marked.search(report)
    assert marked.search(item)
    assert any(map(marked.search, lists))
    assert "supported" not in str(Voter(study).next())


def test_the_examples_are_the_models_surest_and_topics_are_offered():
    study = make_study(items=[sourced(n) for n in range(1, 7)])

    def surer_of_later_ones(item):
        right = 0.4 - 0.05 * int(item.key[1:])
        chances = {"correctness": {"RIGHT": right, "WRONG": 1 - right}, "confidence": {"HI": 1}}
        return Verdict(WRONG, chances)

    add_run(study, surer_of_later_ones)
    report = signed_in_client(make_user(study=study)).get("/studies/s/report/").text
    assert re.findall(r"\? \((\d)\)", report) == ["6", "5", "4"]
    assert '<a class="small" href="/studies/s/topics/">Add topics</a>' in report


@pytest.mark.parametrize("other", [3, "three", ["a", {"p_supported": "x"}]])
def test_another_tools_column_of_sentences_marks_nothing(other):
    assert spans_of({"sentences": other}) == []
