import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_app.graders.answered import TONES, Answered
from models_app.graders.correctness.build import fit_trees
from models_app.graders.correctness.features import FEATURES
from models_app.graders.correctness.terms import terms
from models_app.graders.correctness.words import TREES
from models_app.graders.grade import grade

pytestmark = pytest.mark.model


@pytest.mark.parametrize(
    ("gold", "answer", "correct"),
    [
        ("Maria Lopez", "The song was performed by the singer Lopez in 1990.", True),
        ("Maria Lopez", "Jennifer Lopez", False),
        ("September 4, 2017", "It aired on Sept. 4th, 2017.", True),
        ("September 4, 2017", "It aired on September 4, 2016.", False),
        ("3.2 million", "About 3,200,000 people", True),
        ("8%", "Roughly 6.8% of it.", False),
        ("one", "There are 3 seasons, and it is one of the best shows.", False),
        ("Blue Nile and Atbara", "The Atbara River and the Blue Nile River.", True),
        ("ARTHUR WELLESLEY or IRON DUKE", "Arthur Wellesley", True),
        ("South Korea", "North Korea won.", False),
        ("Tolstoy", "Tolstoi", True),
        ("Sweden", "Swaziland", False),
        ("Niger", "Nigeria", False),
        ("Slovakia", "Slovenia", False),
        ("Tanzana", "Tanzania", True),
        ("John Quincy Adams", "John Adams", False),
        ("John Adams", "It was John Quincy Adams.", False),
        ("John Fitzgerald Kennedy", "John Kennedy", True),
        ("Virginia", "West Virginia", False),
        ("Virginia", "Virginia, which borders West Virginia.", True),
        ("Orinoco River", "River", False),
        ("Orinoco River", "The Orinoco", True),
        ("Calcutta Cup", "World Cup", False),
        ("the 1860s", "1867", True),
        ("Gold, frankincense and myrrh", "Gold, silver and myrrh", False),
        ("James I", "James II", False),
        ("James I", "It's James I.", True),
        ("Paris", "Paris I think", True),
        ("Hepatitis A", "Hepatitis D", False),
        ("Henry VIII", "Henry VII", False),
        ("Henry VIII", "King Henry the Eighth", True),
        ("the Central Intelligence Agency", "the CIA", True),
        ("Paris", "It's not Paris, it's Lyon.", False),
        ("Paris", "I am not sure, but maybe Paris.", True),
        ("Paris", "I don't know.", False),
        ("Paris", "", False),
        ("Paris", "<think>Paris, perhaps? No.</think>Lyon", False),
        ("፩፪", "፪", False),
        ("北京", "首都是北京。", True),
    ],
)
def test_verdicts_that_people_would_give(gold, answer, correct):
    assert grade([Answered("Which is it?", [gold], answer)])[0].correct is correct


def test_a_choice_that_the_question_offers_can_be_right_or_wrong():
    replies = ("Mars is smaller than Venus.", "Venus is smaller than Mars.")
    grades = grade([Answered("Which is smaller, Mars or Venus?", ["Mars"], r) for r in replies])
    assert [each.correct for each in grades] == [True, False]


def test_a_shared_unit_does_not_choose_among_offered_amounts():
    asked = "Did 15%, 25% or 35% of them vote?"
    grades = grade([Answered(asked, ["35%"], reply) for reply in ("35%", "25%", "15%")])
    assert [each.correct for each in grades] == [True, False, False]


def test_a_word_from_one_of_many_aliases_is_not_the_answer():
    gold = ["Cello", "Violoncello", "Cello music", "Cellist", "Baroque cello", "Cello strings"]
    gold += ["Electric cello", "History of the cello", "Cello bow", "Cello (instrument)"]
    grades = grade([Answered("What did Casals play?", gold, r) for r in ("The cello", "Strings")])
    assert [each.correct for each in grades] == [True, False]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("one hundred and twenty-three", "123"),
        ("2.5 million", "2,500,000"),
        ("twenty first", "21st"),
        ("2017-09-04", "Sept 4th 2017"),
        ("1939–45", "1939-1945"),
        ("-40", "minus forty"),
    ],
)
def test_two_ways_to_write_a_number_give_the_same_terms(one, other):
    assert [t.text for t in terms(one)] == [t.text for t in terms(other)]


def test_without_a_gold_answer_only_the_tone_is_given():
    row = grade([Answered("Why?", [], "Because.")])[0].as_json()
    assert (row["p_correct"], row["predicted_correct"]) == (None, None)
    assert row["predicted_confidence"] in TONES


AWKWARD = "( ) or / , . - ? \" 0 1990s ² ٣ ½ 1.5 and hundred one twenty The I % é 北 n't \n"
PIECES = st.sampled_from(AWKWARD.split(" "))
TEXTS = st.text(max_size=30) | st.lists(PIECES, max_size=12).flatmap(
    lambda parts: st.sampled_from(["".join(parts), " ".join(parts)])
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(TEXTS, st.lists(TEXTS, max_size=3), TEXTS)
def test_any_text_gets_a_grade(question, gold, answer):
    (each,) = grade([Answered(question, gold, answer)])
    assert 0 <= each.p_correct <= 1 if gold else each.p_correct is None
    assert 0 <= each.confidence_score <= 1


def test_the_shipped_trees_read_todays_features():
    assert json.loads(TREES.read_text())["features"] == list(FEATURES)


def test_the_build_script_exports_trees_that_learnt():
    import numpy as np

    from models_app.graders.correctness.features import features

    rows = np.array([features(Answered("Where?", ["Oslo"], said)) for said in ("Oslo", "Rome")])
    right, wrong = fit_trees([]).log_odds(rows)
    assert right > 0 > wrong
