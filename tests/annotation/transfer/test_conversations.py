import json

import pytest

from analysis.errors import InputError
from annotation.actions.items import NewItem, add_items
from annotation.files.source import Source
from annotation.transfer.actions import import_file
from annotation.transfer.exports import FORMATS, export
from tests.annotation.files.test_chats import chat
from tests.factories import make_study

pytestmark = pytest.mark.django_db

GIVEN = [
    {"context": "One text.", "sources": "One passage."},
    {"context": ["One text."], "sources": ["One\r\npassage."]},
    {"context": [], "sources": []},
    {
        "context": [{"type": "human", "content": [{"type": "text", "text": "=1"}], "id": None}],
        "sources": ["007", {"text": "Two.", "url": "https://shop.test", "score": 0.5}],
    },
]


def exported(study):
    return [json.loads(line) for line in b"".join(export(study, "items")).splitlines()]


@pytest.mark.parametrize("task", ["confidence", "rubric", "compare"])
def test_context_and_sources_come_back_as_given_from_every_format(load, task):
    answers = {"a": "1", "b": "2"} if task == "compare" else {"answer": "1"}
    rows = [{"id": str(n), "question": "Q", **answers, **one} for n, one in enumerate(GIVEN)]
    load(study := make_study(task=task), rows)
    assert [item.extra for item in study.items.all()] == [{}] * len(rows)
    for form in FORMATS:
        load(again := make_study(slug=form, task=task), b"".join(export(study, "items", form)))
        assert exported(again) == rows, form


ROW = {"question": "Q", "gold_answers": ["G"], "answer": "A"}
MORE = {"context": chat("1", "2"), "sources": ["S"]}
IN_A_CHAT = {"speaker": "assistant", "conversation_id": "c"}


@pytest.mark.parametrize(
    ("task", "stored", "row"),
    [
        ("confidence", NewItem("9fa7d370bdf26bd1", ROW, MORE), ROW | MORE),
        (
            "rubric",
            NewItem(
                "db752ecb72b1006d",
                {"context": ["1", "2"], "question": "Q", "answer": "A"},
                {"sources": ["S"]},
            ),
            {"question": "Q", "answer": "A", **MORE},
        ),
        (
            "compare",
            NewItem("bdb83c151d7c59c0", {"context": ["Q"], "a": "1", "b": "2"}),
            {"prompt": "Q", "a": "1", "b": "2"},
        ),
        (
            "rubric",
            NewItem("c-1", {"context": [], "question": "Q", "answer": "A"}, IN_A_CHAT),
            {"id": "c", "messages": [{"role": "system", "content": "S"}, *chat("Q", "A")]},
        ),
    ],
)
def test_the_file_of_an_item_as_the_first_release_stored_it_adds_nothing(load, task, stored, row):
    add_items(study := make_study(task=task), [stored])
    assert load(study, [row]).startswith("Added nothing. 1 item was already in the study.")
    assert exported(study) == [{"id": stored.key, **stored.data, **stored.extra}]


def test_other_sources_under_a_known_id_are_a_clash(load):
    load(study := make_study(), [{"id": "1", **ROW, **MORE}])
    with pytest.raises(InputError, match="sources"):
        load(study, [{"id": "1", **ROW, **MORE, "sources": ["T"]}])


def test_a_dry_run_says_what_was_not_used_or_left_empty(write):
    path = write("Frage,answer,note\nWhy?,So.,x\n")
    said = import_file(make_study(task="rubric"), Source(path), dry_run=True).sentence("Would add")
    assert "Warning: no question was found for 1 item" in said
    assert "unseen by annotators: 'Frage', 'note'. Left empty: context, question," in said


def test_seconds_with_a_decimal_comma(load):
    votes = [f"a;Q;G;A;w{n};HI;RIGHT;{s}" for n, s in enumerate(["4,5", "1,250.75", "1,250"])]
    header = "item;question;gold_answers;answer;annotator;confidence;correctness;seconds"
    said = load(study := make_study(), "\n".join([header, *votes]), votes=True)
    assert [vote.seconds for vote in study.votes.order_by("pk")] == [4.5, 1250.75, None]
    assert "Left out the seconds of 1 vote" in said
