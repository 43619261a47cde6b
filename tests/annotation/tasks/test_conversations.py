import pytest

from annotation.tasks.conversations import Conversation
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
