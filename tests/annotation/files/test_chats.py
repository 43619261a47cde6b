import json
import random

import pandas as pd
import pytest

from analysis.errors import InputError
from annotation.files.formats import open_table
from annotation.files.items import ItemReader, read_items
from annotation.files.options import Options
from annotation.tasks.registry import get_task
from tests.annotation.files.dialects import DIALECTS, render

WORDS = [
    "café",
    "user",
    "{",
    "]",
    '"',
    "'",
    "007",
    "=1",
    "a\nb",
    "\\",
    "漢",
    "null",
    "array(",
    "} {",
]


def chat(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)]


def read(path, task="rubric", **options):
    """The items, and what an import would say of them."""
    task, options = get_task(task) if isinstance(task, str) else task, Options(**options)
    table = open_table(path, task, options)
    items = list(ItemReader(task, options).read(table))
    return items, " ".join([*table.remarks.losses(), *table.remarks.usage(task)])


def conversation(chance):
    def text(share=1.0):
        words = chance.choices(WORDS, k=chance.randint(1, 4))
        return " ".join([f"t{chance.random()}", *words]) if chance.random() < share else ""

    def step(calls):
        made = [(text(), f"f{n}", {"n": chance.randint(0, 999)}, text()) for n in range(calls)]
        return text(0.5 if calls else 1), text(0.4), made

    def steps():
        return [*(step(chance.randint(0, 2)) for _ in range(chance.randint(0, 2))), step(0)]

    return text(0.5), [(text(), steps()) for _ in range(chance.randint(1, 4))]


def expected(system, exchanges):
    context = [("system", system)] if system else []
    for question, steps in exchanges:
        answer = "\n\n".join(said for said, _, _ in steps if said)
        results = {(f"{n}({json.dumps(a)})", r) for *_, calls in steps for _, n, a, r in calls}
        thoughts = "\n\n".join(thought for _, thought, _ in steps if thought)
        yield sorted(context), question, answer, results, thoughts
        context += [("user", question), *(("assistant", said) for said, _, _ in steps if said)]
        context += [
            pair for both in results for pair in zip(("tool_call", "tool"), both, strict=True)
        ]


@pytest.mark.parametrize("saved_by", ["json", "pandas"])
@pytest.mark.parametrize("dialect", DIALECTS)
def test_random_conversations_read_back_from_each_dialect(write, dialect, saved_by):
    chance = random.Random(dialect)
    chats = [conversation(chance) for _ in range(40)]
    records = [render(dialect, *one) for one in chats]
    path = write(records if saved_by == "json" else pd.DataFrame(records).to_csv(index=False))
    assert [
        (
            sorted(tuple(turn.values()) for turn in item.fields["context"]),
            item.fields["question"],
            item.fields["answer"],
            {(source["title"], source["text"]) for source in item.fields.get("sources", ())},
            item.extra.get("bot_reasoning", ""),
        )
        for item in read_items(path, "rubric")
    ] == [row for one in chats for row in expected(*one)]


def test_messages_that_went_through_parquet_and_pandas(tmp_path, write):
    record = render(
        "openai", "", [("Where?", [("", "", [("1", "f", {}, "N")]), ("North.", "", [])])]
    )
    record["messages"][1]["tool_calls"][0]["function"]["arguments"] = '{"a": 1}'
    pd.DataFrame([record]).to_parquet(stored := tmp_path / "chats.parquet")
    printed = pd.read_parquet(stored).to_csv()
    assert "array(" in printed
    for path in (stored, write(printed)):
        (item,) = read_items(path, "rubric")
        assert item.fields["sources"] == [{"text": "N", "title": 'f({"a": 1})'}]
        assert item.fields["answer"] == "North."


@pytest.mark.parametrize("column", ["messages", "context", "question"])
@pytest.mark.parametrize("key", ["role", "from", "type"])
def test_an_unknown_role_is_an_error(write, column, key):
    row = {column: [*chat("Hi"), {key: "moderator", "content": "No"}], "text": "t"}
    with pytest.raises(InputError, match=f"column '{column}': turn 2 has the unknown role 'moder"):
        read(write([row if column != "messages" else {column: row[column]}]))


@pytest.mark.parametrize("names", [("question", "answer"), ("prompt", "response")])
def test_a_rubric_with_its_own_fields_reads_a_chat(write, names):
    task = get_task("rubric", {"fields": ["topic", *names]})
    (_, item), _ = read(write([{"topic": "x", "messages": chat("1", "2", "3", "4")}]), task)
    assert item.fields == {"topic": "x", names[0]: "3", names[1]: "4", "context": chat("1", "2")}


def test_long_columns_are_kept_and_huge_ones_named(write):
    row = {"messages": chat("1", "2"), "policy": "x" * 6000, "dump": "x" * 2_000_000}
    (item,), said = read(write([row]))
    assert len(item.extra["policy"]) == 6000
    assert "dump" not in item.extra
    assert "Left out 1 cell of the column 'dump'" in said


def test_a_long_chat_keeps_its_system_prompt_and_says_what_it_lost(write):
    system = {"role": "system", "content": "Be brief."}
    items, said = read(write([{"messages": [system, *chat(*map(str, range(300)))]}]))
    assert items[-1].fields["context"] == [system, *chat(*map(str, range(198, 298)))]
    assert "The context of 99 items lacks the oldest turns" in said


@pytest.mark.parametrize(
    "rows",
    [
        [{"messages": chat("1", "2", "3"), "response": "4"}],
        [{"input": chat("1", "2", "3"), "output": {"choices": [{"message": chat("", "4")[1]}]}}],
        [{"prompt": "1", "messages": chat("1", "2", "3", "4")}],
        [{"id": 1, "data": {"chat": chat("1", "2", "3", "4")}, "annotations": []}],
        [chat("1", "2", "3", "4")],
        [{"type": ("human", "ai")[n % 2], "data": {"content": t}} for n, t in enumerate("1234")],
        [{"messages": chat("1", "2", "3"), "choices": [{"message": chat("", "4")[1]}]}],
        [{"request": {"messages": chat("1", "2", "3")}, "response": chat("", "4")[1]}],
        [{"object": "response", "input": chat("1", "2", "3"), "output": chat("", "4")[1:]}],
        [{"session_id": "s", **message} for message in chat("1", "2", "3", "4")],
    ],
)
def test_other_places_for_messages(write, rows):
    items, _ = read(write(rows, "log.jsonl"))
    assert items[-1].fields == {"context": chat("1", "2"), "question": "3", "answer": "4"}


@pytest.mark.parametrize("answer", ['{"role": "admin", "name": "Bo"}', '[{"type": "tool_use"}]'])
def test_a_structured_answer_stays_text(write, answer):
    (item,), _ = read(write([{"question": "Who?", "answer": answer}]))
    assert item.fields["answer"] == answer


def test_speakers_that_cannot_be_known_are_a_warning(write):
    assert "Warning: in 1 chat, nothing says who" in read(write([{"turns": ["a", "b"]}]))[1]


def test_two_lists_of_replies_are_readable_sides(write):
    row = {
        "prompt": '["Hi.", "More."]',
        "response_a": '["1", "\\u00c7a"]',
        "response_b": '["3", null]',
    }
    (item,), _ = read(write(pd.DataFrame([row]).to_csv(index=False)), "compare")
    assert (item.fields["a"], item.fields["b"]) == ("1\n\nÇa", "3")
    assert [turn["role"] for turn in item.fields["context"]] == ["user", "user"]


def test_messages_in_an_unused_column_are_not_checked(write):
    notes = [{"role": "reviewer", "content": "Fine."}]
    (item,), _ = read(write([{"question": "Q", "answer": "A", "notes": notes}]))
    assert item.extra == {"notes": notes}


@pytest.mark.parametrize(
    "reply",
    [
        [{"role": "model", "parts": [{"text": "At s"}, {"text": "ix."}]}],
        chat("", [{"type": "text", "text": t, "citations": [{}]} for t in ("At ", "six.")])[1:],
        [{"role": "model", "text": "Hm.", "isThought": True}, {"role": "ai", "text": "At six."}],
        [{"role": "assistant", "channel": "analysis", "content": "Hm."}, chat("", "At six.")[1]],
        [{"type": "mcp_list_tools", "tools": []}, chat("", "At six.")[1]],
    ],
)
def test_a_reply_is_its_words_alone(write, reply):
    (item,), _ = read(write([{"messages": [*chat("When?"), *reply]}]))
    assert item.fields["answer"] == "At six."


@pytest.mark.parametrize("key", ["system", "instructions"])
def test_a_system_prompt_beside_a_request(write, key):
    (item,), _ = read(write([{key: "Be brief.", "messages": chat("1"), "response": "2"}]))
    context = [{"role": "system", "content": "Be brief."}]
    assert item.fields == {"context": context, "question": "1", "answer": "2"}


def test_a_third_speaker_is_not_the_bot(write):
    turns = [{"speaker": name, "text": "Hi"} for name in ("user", "moderator", "bot")]
    with pytest.raises(InputError, match="the role of 'moderator' is unknown"):
        read(write([{"turns": turns}]))


def test_label_studio_keeps_typed_messages_and_their_ratings_in_the_results(write):
    def result(region, kind, name, value):
        return {"id": region, "type": kind, "from_name": name, "to_name": "chat", "value": value}

    said = [
        result(f"r{n}", "chatmessage", "chat", {"chatmessage": message})
        for n, message in enumerate(chat("1", "2", "3", "4"))
    ]
    rated = [
        result(region, "choices", name, {"choices": [choice]})
        for region, name, choice in (("r1", "ok", "no"), ("r3", "ok", "yes"), ("x", "all", "yes"))
    ]
    task = {"id": 7, "data": {"chat": [{"text": "Rate these."}]}}
    annotations = [{"completed_by": 1, "result": said + rated}, {"result": said[2:]}]
    path = write([task | {"annotations": annotations}, task | {"predictions": [{"result": said}]}])
    assert [item.fields["answer"] for item in read(path)[0]] == ["2", "4", "4", "2", "4"]
    first, second, *_ = open_table(path, get_task("rubric"), Options()).rows
    for row, ok in ((first, "no"), (second, "yes")):
        assert row.values["annotations"] == [{"annotator": "1", "ok": [ok], "all": ["yes"]}]


def test_a_task_with_no_answer_reads_the_messages_of_a_response(write):
    row = {"messages": chat("1", "2"), "choices": [{"message": chat("", "3")[1]}]}
    assert [item.fields["text"] for item in read(write([row]), "topic")[0]] == ["1", "2"]
