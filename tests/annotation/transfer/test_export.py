import json
import random

import pytest

from analysis.errors import InputError
from annotation.actions.items import NewItem, add_items
from annotation.actions.votes import NewVote, add_votes
from annotation.files.source import Source
from annotation.tasks.registry import get_task, task_types
from annotation.transfer import tables
from annotation.transfer.actions import import_file
from annotation.transfer.exports import FORMATS, export
from tests.factories import (
    HEDGED,
    OFF_TOPIC,
    RIGHT,
    WRONG,
    Voter,
    confidence_item,
    give_votes,
    make_study,
)

pytestmark = pytest.mark.django_db

IDS = ["007", "7", "1e3", "12345678901234567890", "=A1", "NA", "-1", "é, ü"]


def rows(study, table):
    return [json.loads(line) for line in b"".join(export(study, table)).splitlines()]


def assert_round_trip(study, form, write):
    copy = make_study("copy", study.task, status="draft", config=study.config)
    for table in ("items", "votes"):
        file = write(b"".join(export(study, table, form)), f"{table}.{FORMATS[form].suffix}")
        import_file(copy, Source(file), votes=table == "votes")
    for table in ("items", "votes", "labels"):
        assert rows(study, table)
        assert rows(copy, table) == rows(study, table)


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("name", task_types())
def test_every_task_comes_back_the_same_from_every_format(write, monkeypatch, name, form):
    monkeypatch.setattr(tables, "PAGE", 3)
    study, chance = make_study(task=name, status="draft"), random.Random(1)
    examples = dict(zip(IDS, get_task(name).onboarding(), strict=False))
    add_items(study, (NewItem(key, e.item, {"note": f"'={key}"}) for key, e in examples.items()))
    add_votes(
        study,
        (
            NewVote(
                item.pk,
                who,
                examples[item.key].answer,
                2.5,
                chance.random() < 0.8,
                chance.choice(["main", "main", "pilot"]),
            )
            for item in study.items.order_by("pk")
            for who in IDS[:4]
        ),
    )
    assert_round_trip(study, form, write)


@pytest.mark.parametrize("form", FORMATS)
def test_every_kind_of_question_comes_back_the_same(write, form):
    options = ["007", "a, b", "=c", "NA"]
    questions = [
        {"name": "one", "title": "One", "kind": "choice", "options": options},
        {"name": "some", "title": "Some", "kind": "choices", "options": options, "required": False},
        {"name": "scale", "title": "Scale", "kind": "scale", "min": 0, "max": 4},
        {"name": "fine", "title": "Fine", "kind": "yes_no"},
        {"name": "why", "title": "Why", "kind": "text", "required": False},
    ]
    items = [{"text": f"Text {n}"} for n in range(8)]
    study = make_study(task="rubric", items=items, status="draft", config={"questions": questions})
    chance = random.Random(2)

    def answer():
        return {
            "one": chance.choice(options),
            "some": [option for option in options if chance.random() < 0.4],
            "scale": chance.randrange(5),
            "fine": chance.random() < 0.5,
            "why": chance.choice([None, "=1+1", "two\nlines", "[1]", "0"]),
        }

    for n in range(8):
        give_votes(study, f"i{n}", answer(), answer(), answer())
    assert_round_trip(study, form, write)


def test_labels_say_how_each_item_stands():
    study = make_study(items=3)
    give_votes(study, "i0", RIGHT, RIGHT, WRONG)
    give_votes(study, "i1", RIGHT, HEDGED, OFF_TOPIC)
    assert [
        (r["item"], r["status"], r["confidence"], r["correct"]) for r in rows(study, "labels")
    ] == [
        ("i0", "agreed", "HI", True),
        ("i1", "tie", None, False),
        ("i2", "open", None, None),
    ]


def test_a_changed_mind_exports_its_last_word():
    study = make_study(items=1)
    voter = Voter(study)
    (item,) = voter.ids()
    for revision, answer in enumerate((RIGHT, WRONG, RIGHT), 1):
        voter.vote(item, answer, revision=revision)
    (vote,) = rows(study, "votes")
    assert (vote["correctness"], vote["counted"]) == ("RIGHT", True)
    assert json.loads(b"".join(export(study, "votes", details=True)))["voted_at"].endswith("+00:00")


def test_checks_and_answered_questions_are_left_out():
    study = make_study()
    asked = [{"question": confidence_item(n)["question"], "gold_answers": ["x"]} for n in (1, 2)]
    add_items(
        study,
        [
            NewItem("answered", asked[0]),
            NewItem("waiting", asked[1]),
            NewItem("reply", confidence_item(1), generation={"cut_off": False}),
            NewItem("check", confidence_item(3), check_answer=RIGHT),
        ],
    )
    assert [(r["id"], r.get("cut_off")) for r in rows(study, "items")] == [
        ("waiting", None),
        ("reply", False),
    ]


def test_a_cell_too_long_for_excel_is_refused_before_the_first_byte():
    study = make_study(items=[confidence_item(0) | {"answer": "x" * 40_000}])
    with pytest.raises(InputError, match="'i0' has more in 'answer' than the 32,767"):
        export(study, "items", "xlsx")


def test_an_export_reads_a_page_at_a_time(monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr(tables, "PAGE", 2)
    items = tables.item_rows(make_study(items=20))
    with django_assert_max_num_queries(3):
        assert next(items)["id"] == "i0"
    assert len(list(items)) == 19
