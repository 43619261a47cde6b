import pytest

from annotation.tasks.conversations import Conversation
from annotation.tasks.reasoning import separate_reasoning
from annotation.tasks.registry import get_task


@pytest.mark.parametrize(
    ("task", "data", "expected"),
    [
        ("confidence", {"question": "q", "answer": "a", "bot": "x"}, [("q", "a", "x")]),
        ("confidence", {"question": "q"}, [("q", None, "")]),
        ("rubric", {"context": ["c"], "question": "q", "answer": ""}, [("q", "", "")]),
        ("rubric", {"context": "c", "text": "t"}, [("c", "t", "")]),
        ("topic", {"text": "t"}, [("", "t", "")]),
        (
            "compare",
            {"context": ["c", "q"], "a": "1", "b": "2", "bot_a": "x"},
            [("q", "1", "x"), ("q", "2", "B")],
        ),
        ("distinct", {"questions": ["q"], "answers": ["1", "2"]}, [("q", "1", ""), ("q", "2", "")]),
        ("distinct", {"questions": ["q", "r"]}, [("q", None, ""), ("r", None, "")]),
    ],
)
def test_what_was_asked_and_answered(task, data, expected):
    assert [(c.question, c.reply, c.bot) for c in get_task(task).as_messages(data)] == expected


def test_roles_alternate_from_the_user_to_the_user():
    def read(*turns):
        return [(message["role"], message["content"]) for message in Conversation(turns).messages]

    assert read("1", "2", "3") == [("user", "1"), ("assistant", "2"), ("user", "3")]
    assert read("0", "1", "2", "3") == [("user", "0\n1"), ("assistant", "2"), ("user", "3")]


CHAT = [
    {"type": "system", "content": "Be brief."},
    {"type": "human", "content": "Where is it?"},
    {"type": "ai", "content": "<think>Hm.</think>Wait.", "tool_calls": [{"name": "f", "args": {}}]},
    {"type": "tool", "content": "north"},
    {"type": "ai", "content": "North."},
]


def test_a_bot_is_asked_with_roles_and_without_another_bots_tools():
    (one,) = get_task("confidence").as_messages({"context": CHAT, "question": "Why?"})
    assert [tuple(message.values()) for message in one.messages] == [
        ("system", "Be brief."),
        ("user", "Where is it?"),
        ("assistant", "Wait.\nNorth."),
        ("user", "Why?"),
    ]


@pytest.mark.parametrize(
    "task",
    [
        get_task("confidence"),
        get_task("compare"),
        get_task("rubric"),
        get_task("rubric", {"fields": ["question", "answer"]}),
        get_task("rubric", {"fields": ["context", "question", "sources", "answer"]}),
    ],
)
def test_every_task_with_an_answer_shows_context_and_sources(task):
    sources = ["One.", {"page_content": "Two.", "metadata": {"title": "T", "source": "u"}}]
    data = {"question": "q", "answer": "a", "a": "1", "b": "2", "context": CHAT, "sources": sources}
    shown = task.present(data, 0)
    roles = [turn["role"] for turn in shown["context"]]
    assert roles == ["system", "user", "assistant", "tool_call", "tool", "assistant"]
    assert shown["sources"] == [
        {"text": "One.", "title": "", "url": ""},
        {"text": "Two.", "title": "T", "url": "u"},
    ]


@pytest.mark.parametrize(
    ("text", "opened", "reasoning", "answer"),
    [
        ("<think>a</think>\n\nb", False, "a", "b"),
        ("a</think>b", False, "a", "b"),
        (" [THINK]a[/THINK]b", False, "a", "b"),
        ("<thinking>a</thinking><thinking>c</thinking>b", False, "a\n\nc", "b"),
        ("<think>cut o", False, "cut o", ""),
        ("cut o", True, "cut o", ""),
        ("Use <think> and </think>.", False, "", "Use <think> and </think>."),
        ("<think>a</think>End it with </think>.", False, "a", "End it with </think>."),
    ],
)
def test_reasoning_is_not_the_answer(text, opened, reasoning, answer):
    parts = separate_reasoning(text, opened=opened)
    assert (parts.reasoning, parts.answer, text[parts.start :]) == (reasoning, answer, answer)
    assert parts.unfinished == (not answer)
