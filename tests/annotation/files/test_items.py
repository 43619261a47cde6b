"""Items and votes, read for task types that the reader has never heard of."""

import json
from functools import cached_property

import pytest

from analysis.errors import InputError
from annotation.files.formats import open_table
from annotation.files.items import ReadItem, read_items
from annotation.files.options import Options
from annotation.files.votes import VoteReader
from annotation.tasks.base import Field, Task
from annotation.tasks.questions import Option, Question


class Mood(Task):
    name = "mood"
    fields = (Field("text", "Turn"), Field("context", "Before", "texts", required=False))

    @cached_property
    def questions(self):
        options = tuple(Option(value, value) for value in ("glad", "sad", "tired, bored"))
        return (Question("mood", "How does it sound?", self.config.get("kind", "choice"), options),)


class Sets(Task):
    name = "sets"
    fields = (
        Field("questions", "Questions", "texts"),
        Field("answers", "Answers", "texts"),
        Field("bot", "Bot", required=False, shown=False),
    )


def fields(path, task="confidence", **options):
    return [item.fields for item in read_items(path, task, options=Options(**options))]


def votes(path, task=Mood(), **options):  # noqa: B008
    options = Options(**options)
    table = open_table(path, task, options, votes=True)
    read = list(VoteReader(task, options).read(table))
    cast = [v for v in read if not isinstance(v, ReadItem)]
    return [(v.item, v.annotator, v.clean_answer(task, {})["mood"]) for v in cast]


def test_other_names_and_extra_columns(write):
    (item,) = read_items(write("ID,Prompt,Gold Answer,Response,Run\n007,Q,0,NA,3\n"), "confidence")
    assert (item.id, item.extra) == ("007", {"Run": "3"})
    assert item.fields == {"question": "Q", "gold_answers": ["0"], "answer": "NA"}


def test_a_mapping_wins_and_the_column_that_it_displaces_is_kept(write):
    path = write("question,answer,said\nQ,gold,reply\n")
    (item,) = read_items(path, "confidence", {"gold_answers": "answer"})
    assert item.fields == {"question": "Q", "gold_answers": ["gold"]}
    (item,) = read_items(path, "confidence", {"gold_answers": "question", "question": "Said"})
    assert item.fields["question"] == "reply"
    with pytest.raises(InputError, match="no column 'nope'"):
        fields(path, mapping={"bot": "nope"})
    with pytest.raises(InputError, match="Cannot map 'nope'"):
        fields(path, mapping={"nope": "said"})


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ('["a", "b"]', ["a", "b"]),
        ("['a', \"it's\"]", ["a", "it's"]),
        ("['a' 'b']", ["a", "b"]),
        ("AC/DC; a|b", ["AC/DC; a|b"]),
        ("[1, 2]", ["[1, 2]"]),
        ("[sic]", ["[sic]"]),
        (["a", None], ["a"]),
        (1990, ["1990"]),
        ({"text": ["a"], "answer_start": [3]}, ["a"]),
    ],
)
def test_a_list_in_one_cell(write, cell, expected):
    assert fields(write([{"question": "Q", "answers": cell}]))[0]["gold_answers"] == expected


def test_a_list_is_split_only_on_request(write):
    assert fields(write("question,gold\nQ,a | b\n"), split="|")[0]["gold_answers"] == ["a", "b"]


def test_an_empty_answer_is_one_only_if_a_bot_gave_it(write):
    waiting, empty = fields(write("question,gold,answer,bot\nQ,a,,\nQ,a,,tiny\n"))
    assert ("answer" in waiting, empty["answer"]) == (False, "")


def test_rows_with_no_id_get_the_same_distinct_ids_in_any_format(write):
    table = [item.id for item in read_items(write("text\na\nb\na\n"), Mood())]
    lines = write([{"text": text} for text in "aba"], "a.jsonl")
    assert table == [item.id for item in read_items(lines, Mood())]
    assert len(set(table)) == 3


def test_rows_of_one_group_and_bot_are_gathered(write):
    path = write("group,bot,question,answer\npet,x,Q1,cat\npet,y,Q1,dog\npet,x,Q2,a cat\n")
    one, two = read_items(path, Sets())
    assert one.fields == {"questions": ["Q1", "Q2"], "answers": ["cat", "a cat"], "bot": "x"}
    assert [row.number for row in one.gathered] == [2, 4]
    assert (one.id, two.id, one.cluster, two.cluster) == ("pet/x", "pet/y", "pet", "pet")


SAID = [("user", "Hi"), ("assistant", "Hello"), ("user", "Well?"), ("assistant", "Fine")]
CHATS = {
    "openai": [{"messages": [{"role": r, "content": c} for r, c in [("system", "Be"), *SAID]]}],
    "openai parts": [
        {"messages": [{"role": r, "content": [{"type": "text", "text": c}]} for r, c in SAID]}
    ],
    "sharegpt": json.dumps(
        [{"conversations": [{"from": ["human", "gpt"][r != "user"], "value": c} for r, c in SAID]}]
    ),
    "parlai": [
        {
            "dialog": [
                [{"id": "context", "text": "your persona"}],
                *(
                    [{"id": "one", "text": a}, {"id": "two", "text": b}]
                    for a, b in [("Hi", "Hello"), ("Well?", "Fine")]
                ),
            ]
        }
    ],
    "parlai text": "text:Hi\tlabels:Hello|Hey\ntext:Well?\tlabels:Fine\tepisode_done:True\n",
    "plain": [{"turns": [text for _, text in SAID]}],
    "mturk": "HITId,WorkerId,Answer.s1,Answer.s10,Answer.s2,Answer.s3\nh,w,Hi,Fine,Hello,Well?\n",
}


@pytest.mark.parametrize("kind", CHATS)
def test_a_chat_becomes_turns_or_pairs_as_the_task_needs(write, kind):
    path, said = write(CHATS[kind], "log.txt"), [text for _, text in SAID]
    assert fields(path, Mood()) == [{"text": t, "context": said[:n]} for n, t in enumerate(said)]
    pairs = list(read_items(path, "confidence"))
    assert [(p.fields["question"], p.fields["answer"]) for p in pairs] == [
        ("Hi", "Hello"),
        ("Well?", "Fine"),
    ]
    assert pairs[0].cluster == pairs[1].cluster


def test_triviaqa_gives_the_main_answer_first(write):
    record = {"Question": "Q", "QuestionId": "t1", "Answer": {"Value": "B", "Aliases": ["A", "B"]}}
    (item,) = read_items(write(json.dumps({"Data": [record]}), "t.json"), "confidence")
    assert (item.id, item.fields) == ("t1", {"question": "Q", "gold_answers": ["B", "A"]})


def test_label_studio_annotations_are_votes_and_skips_are_not(write):
    result = [{"from_name": "mood", "value": {"choices": ["Glad"]}}]
    annotations = [
        {"completed_by": {"email": "a@example.org"}, "result": result},
        {"completed_by": 2, "result": result},
        {"completed_by": 3, "result": result, "was_cancelled": True},
    ]
    path = write(json.dumps([{"id": 5, "data": {"text": "Hi"}, "annotations": annotations}]))
    assert fields(path, Mood()) == [{"text": "Hi"}]
    assert votes(path) == [("5", "a@example.org", "glad"), ("5", "2", "glad")]


def test_doccano_votes_are_the_files_annotators(write):
    path = write([{"text": "a", "label": ["sad"]}, {"text": "b", "label": []}], "ines.jsonl")
    first, _ = read_items(path, Mood())
    assert votes(path) == [(first.id, "ines", "sad")]


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        ("Answer.mood", "sad"),
        ("Answer.mood.label", "sad"),
        ("Answer.mood.glad,Answer.mood.sad", "false,true"),
        ("Answer.taskAnswers", '"[{""mood"": {""label"": ""sad""}}]"'),
    ],
)
def test_mturk_answers_in_each_of_their_forms(write, columns, cells):
    path = write(f"HITId,WorkerId,Input.text,{columns},Approve,Reject\nh1,w1,Hi,{cells}\n")
    assert votes(path) == [("h1", "w1", "sad")]


@pytest.mark.parametrize(
    "cell", ["glad|tired, bored", "tired, bored; Glad", "['glad', 'tired, bored']"]
)
def test_several_choices_in_one_cell(write, cell):
    path = write([{"item": 1, "worker": "w", "labels": cell}])
    assert votes(path, Mood({"kind": "choices"})) == [("1", "w", ["glad", "tired, bored"])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("item,worker,Label\n1,w,glad\n2,w,cross\n", "row 3, column 'Label': mood must be one of"),
        ("item,worker,mood\n1,,glad\n", "row 2, column 'worker': is empty"),
        ("item,mood\n1,glad\n", "--annotator"),
        ("worker,mood\nw,glad\n", "no column 'item'"),
    ],
)
def test_a_bad_vote_names_its_place(write, content, message):
    with pytest.raises(InputError, match=message):
        votes(write(content))


def test_a_chats_system_prompt_is_not_its_bot(write):
    path = write(
        [
            {"system": "Be brief.", "model": "tiny", "turns": ["Hi", "Hello"]},
            {"system": "Be brief.", "turns": ["Hey", "Hello"]},
        ]
    )
    assert [item.get("bot") for item in fields(path)] == ["tiny", None]
