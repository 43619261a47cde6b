import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_app.sentences import split_plain, split_sentences

MARKDOWN = """## Returns

You have **30 days** [2]. See [the policy](https://a.example/the.policy) &amp; `x[1]`.\r
\r
Bring these:
1. The receipt
2. The box. It must be whole.

| Plan | Price |
| --- | --- |
| Basic | $5 |

```py
a = 1. b = 2.
```
"""


def test_markdown_is_read_by_its_parts():
    found = split_sentences(MARKDOWN)
    assert [(one.kind, one.text, MARKDOWN[one.start : one.end]) for one in found] == [
        ("heading", "Returns", "Returns"),
        ("prose", "You have 30 days.", "You have **30 days** [2]."),
        (
            "prose",
            "See the policy & x[1].",
            "See [the policy](https://a.example/the.policy) &amp; `x[1]`.",
        ),
        ("prose", "Bring these:", "Bring these:"),
        ("item", "The receipt", "The receipt"),
        ("item", "The box.", "The box."),
        ("item", "It must be whole.", "It must be whole."),
        ("heading", "Plan; Price", "| Plan | Price |"),
        ("row", "Plan: Basic; Price: $5", "| Basic | $5 |"),
        ("code", "a = 1. b = 2.", "```py\na = 1. b = 2.\n```"),
    ]
    assert {one.lead for one in found if one.kind == "item"} == {"Bring these:"}


@pytest.mark.parametrize(
    "parts",
    [
        ["今天天气很好。", "你呢？"],
        ["今日は晴れです。", "明日は雨です。"],
        ["هل أنت بخير؟ ", "نعم."],
        ["यह एक वाक्य है। ", "यह दूसरा है।"],
        ["😀 Dr. Li paid $3.50. ", "She left."],
        ["42."],
        ["-8"],
    ],
)
def test_sentences_end_where_their_script_ends_them(parts):
    assert [one.text for one in split_sentences("".join(parts))] == [p.strip() for p in parts]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"a1.。 \n\r\t\0*`|->#[]()\\\ud800", "&amp;", "|-|\n", "B. "])))
def test_sentences_are_in_order_and_inside_the_text(pieces):
    raw = "".join(pieces)
    for found in (split_sentences(raw), split_plain(raw)):
        assert all(one.text and 0 <= one.start < one.end <= len(raw) for one in found)
        assert [one.start for one in found] == sorted(one.start for one in found)
