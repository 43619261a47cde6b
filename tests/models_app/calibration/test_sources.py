"""Calibrating and controlling a bot that answers from sources, with no gold answers."""

import json
from dataclasses import replace

import pytest

from analysis.errors import InputError
from models_app.bots.loading import load_bot
from models_app.bots.protocol import DEFAULT_SETTINGS, Reply, WithSources
from models_app.calibration.questions import Question, asking_for, distinct
from models_app.calibration.run import calibrate, shortfall
from models_app.calibration.settings import RunSettings
from models_app.control.bot import final_text
from models_app.control.run import control
from tests import sourced_bot

QUESTIONS = [Question(sourced_bot.question(n), ()) for n in range(sourced_bot.PRODUCTS)]
SETTINGS = RunSettings(asking_for(QUESTIONS, DEFAULT_SETTINGS))


@pytest.fixture
def bot():
    return load_bot("py:tests.sourced_bot:reply")


@pytest.mark.model
def test_a_controlled_bot_is_sure_only_where_its_sources_back_it(bot, tmp_path):
    small_talk = [Question(f"Who are you, number {n}?", ()) for n in range(4)]
    result = control(bot, QUESTIONS + small_talk, tmp_path, tmp_path / "cache", SETTINGS)
    assert result["against"] == {"sources": result["split"]["test"]}
    assert result["unjudged"] == 4
    assert "could not judge 4 answers" in shortfall(result)
    assert result["calibrator"]["auroc"]["value"] > 0.95
    assert result["before"]["confidently_wrong"]["value"] > 0.15
    assert result["after"]["confidently_wrong"]["value"] == 0
    assert result["after"]["confident_share"]["value"] > 0.4
    row = json.loads((tmp_path / "control-test.jsonl").read_text().splitlines()[0])
    assert row["sources"] == sourced_bot.reply(row["question"])["sources"]


def test_the_match_rule_is_refused_before_the_bot_is_asked(bot, tmp_path):
    with pytest.raises(InputError, match="needs gold answers"):
        calibrate(bot, QUESTIONS, tmp_path, tmp_path / "cache", replace(SETTINGS, grader="match"))


def test_a_bare_model_needs_sources_and_is_given_them_with_the_conversation():
    with pytest.raises(InputError, match="only 0 different questions"):
        distinct(QUESTIONS)
    turns = [
        Question("And that?", (), context=[f"Is {n} here?", "Yes."], sources=[f"{n} is here."])
        for n in range(100)
    ]
    prompt = distinct(turns)[7].prompt(DEFAULT_SETTINGS)
    assert isinstance(prompt, WithSources)
    assert [turn["content"] for turn in prompt.messages] == ["Is 7 here?", "Yes.", "And that?"]
    assert prompt.sources[0]["text"] == "7 is here."


def test_a_verdict_against_sources_holds_for_those_sources_alone():
    judged = Question("When?", (), verdicts={"At nine.": True}, sources=["At nine."])
    assert judged.answered_from(Reply("At nine.", sources=["At nine."])).verdicts
    assert not judged.answered_from(Reply("At nine.", sources=["At ten."])).verdicts


def test_a_hedge_is_in_the_answers_language():
    asked, first = "Wann öffnet der Laden?", Reply("Er öffnet um neun Uhr.")
    again = Reply("Probably: Er öffnet um neun Uhr.")
    assert final_text(asked, first, again, "LO") == "Vermutlich: Er öffnet um neun Uhr."
