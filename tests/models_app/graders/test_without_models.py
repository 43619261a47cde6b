"""What is settled with no model, and what is said of the rest."""

import json
import os
import subprocess
import sys

import pytest

from models_app.graders.answered import Answered
from models_app.graders.correctness.words import glance
from models_app.graders.rules import RULES
from models_app.graders.verdicts import GradersJudge
from models_app.judges.comparison import correct_in

RETURNS = "You can return items within 30 days."
ROWS = [
    {"question": "Who wrote Emma?", "gold_answers": ["Jane Austen"], "answer": "George Eliot."},
    {"question": "Can I return it?", "gold_answers": [RETURNS], "answer": "You have a month."},
    {"question": "Quelle ville ?", "gold_answers": ["Paris"], "answer": "Je ne sais pas."},
    {"question": "Can I return it?", "sources": [RETURNS], "answer": "You have a month to do so."},
]


@pytest.mark.parametrize(
    ("question", "gold", "answer"),
    [
        ("Can I return it?", RETURNS, "You cannot return items within 30 days."),
        ("Can I return it?", RETURNS, f"It is false that {RETURNS.lower()}"),
        ("Who won?", "Brazil beat Germany.", "Germany beat Brazil."),
        ("What does he drive?", "Car", "Automobile"),
        ("How long is it?", "Two weeks", "14 days"),
        ("Which city is it?", "Sydney", "Many say Sydney, but it is Canberra."),
        ("Which city is it?", "Berlin", "Es ist nicht Berlin."),
        ("Which city is it?", "Moscow", "Москва"),
        ("Welche Stadt ist es?", "Munich", "München"),
        ("Is it a star?", "Yes", "It is a star."),
        ("How do I start?", "Open https://example.org/help/start" + " and read on" * 5, "Help"),
    ],
)
def test_words_do_not_settle_what_they_cannot_read(question, gold, answer):
    assert not glance([Answered(question, [gold], answer)])[0].settled


@pytest.mark.parametrize(
    ("prelude", "says"),
    [
        ("sys.modules['transformers'] = sys.modules['torch'] = None", "`models` extra"),
        pytest.param("pass", "cannot be reached", marks=[pytest.mark.model, pytest.mark.slow]),
    ],
)
def test_what_cannot_be_read_is_null_with_a_reason(tmp_path, prelude, says):
    (file := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    code = f"import sys; {prelude}; from sayso.cli import main; main()"
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    command = [sys.executable, "-c", code, "grade", str(file)]
    done = subprocess.run(command, env=offline, capture_output=True, text=True, check=True)
    plain, *unread = map(json.loads, done.stdout.splitlines())
    assert (plain["predicted_correct"], plain["reason"]) == (False, None)
    assert [(row["p_correct"], says in row["reason"]) for row in unread] == [(None, True)] * 3
    assert unread[1]["predicted_confidence"] is None
    assert (unread[2]["p_supported"], unread[2]["sentences"]) == (None, None)
    assert "Could not be read in full: 3 of 4 answers." in done.stderr


def test_an_off_topic_answer_that_cannot_be_graded_is_not_counted_as_wrong():
    items = [{"question": "Why?", "answer": "...", "gold_answers": gold} for gold in ([], ["Rain"])]
    answers = [verdict.answer for verdict in GradersJudge(RULES).judge(items)]
    assert [(one["confidence"], correct_in(one)) for one in answers] == [
        ("OT", None),
        ("OT", False),
    ]


@pytest.mark.parametrize(
    "sources",
    [["https://example.org/a"], ["faq.pdf"], [{"title": "Returns", "url": "https://example.org"}]],
)
def test_sources_without_their_text_give_no_verdict(sources):
    item = {"question": "Who wrote Emma?", "answer": "Jane Austen.", "sources": sources}
    (verdict,) = GradersJudge().judge([item])
    assert (verdict.details["p_correct"], verdict.details["p_supported"]) == (None, None)
    assert "without their text" in verdict.reason
