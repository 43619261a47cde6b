"""What a report says of its figures: denominators, dead heats, and the items behind a bar."""

import pytest

from reports import selections, stored
from reports.document.blocks import walk
from tests.factories import make_study
from tests.reports.studies import vote_on

pytestmark = pytest.mark.django_db


def rubric(questions, answer_of, items=40, bots=("",)):
    rows = [{"text": str(n), "bot": bot} for n in range(items) for bot in bots]
    study = make_study(task="rubric", items=rows, config={"questions": questions})
    vote_on(study, study.items.all(), lambda item, _: answer_of(int(item.data["text"])))
    return study


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ({"kind": "yes_no"}, True),
        ({"kind": "choices", "options": ["rude", "long"]}, ["rude"]),
        ({"kind": "scale"}, 2),
    ],
)
def test_an_optional_question_shows_its_denominator(question, answer):
    question |= {"name": "q", "title": "Q", "required": False}
    report = stored.fresh(rubric([question], lambda n: {"q": answer if n < 4 else None}))
    assert report.figures["bots"]["all"]["answered"] == {"q": {"items": 4, "of": 40}}
    assert "where it was answered (4 of the 40 judged)" in report.figures["finding"]
    assert "answered on 4 of the 40 judged items" in str(report.document)


def test_choosing_none_of_several_counts_in_the_denominator():
    question = {"name": "q", "kind": "choices", "options": ["rude", "long"], "required": False}
    report = stored.fresh(rubric([question], lambda n: {"q": ["rude"] * (n < 4)}))
    assert report.figures["bots"]["all"]["q=rude"]["value"] == 0.1
    assert "answered on" not in str(report.document)


def test_a_bar_opens_its_own_questions_items():
    questions = [{"name": n, "title": n, "options": ["good", "bad"]} for n in ("tone", "facts")]
    study = rubric(
        questions, lambda n: {"tone": ["bad", "good"][n < 3], "facts": ["bad", "good"][n > 32]}
    )
    blocks = walk(stored.fresh(study).document["blocks"])
    links = [b["figure"]["data"][0].get("meta") for b in blocks if b["kind"] == "chart"][:2]
    found = [selections.find(study.reports.all(), own["links"][0].split("/")[1]) for own in links]
    assert [(title, len(ids)) for title, ids in found] == [
        ("tone · good · by people", 3),
        ("facts · good · by people", 7),
    ]


def test_a_dead_heat_has_no_winner():
    rows = [{"a": str(n), "b": "y", "bot_a": "old", "bot_b": "new"} for n in range(10)]
    pairs = make_study("pairs", "compare", rows)
    vote_on(pairs, pairs.items.all(), lambda i, _: {"choice": "AB"[int(i.data["a"]) % 2]})
    assert "a dead heat between old and new" in stored.fresh(pairs).figures["finding"]

    topics = make_study("topics", "topic", [{"text": str(n)} for n in range(2)])
    vote_on(topics, topics.items.all(), lambda i, _: {"topic": ["movies", "other"][i.key == "i0"]})
    assert "the commonest topics are" in stored.fresh(topics).figures["finding"]

    bots = rubric([{"name": "q", "kind": "yes_no"}], lambda n: {"q": n < 4}, 10, "ab")
    assert stored.fresh(bots).figures["finding"].endswith("for a, level with b.")


@pytest.mark.parametrize("several", [0, 2])
def test_a_set_of_one_answer_never_counts_as_consistent(several):
    rows = [{"questions": [str(n)], "answers": ["x", "y"][: 1 + (n < several)]} for n in range(8)]
    study = make_study(task="distinct", items=rows)
    vote_on(study, study.items.all(), lambda item, _: {"count": len(item.data["answers"])})
    report = stored.fresh(study).figures
    assert report["bots"]["all"]["inconsistent"]["value"] == (1 if several else None)
    assert report["bots"]["all"]["distinct_answers"]["value"] == (2 if several else None)
    assert f"Left out: {8 - several} sets with only one answer." in report["finding"]


def test_sets_that_all_agree_leave_room_for_others():
    study = make_study(task="distinct", items=[{"answers": [str(n)] * 3} for n in range(8)])
    vote_on(study, study.items.all(), lambda *_: {"count": 1})
    figure = stored.fresh(study).figures["bots"]["all"]["distinct_answers"]
    assert figure["low"] == figure["value"] == 1 < figure["high"]
