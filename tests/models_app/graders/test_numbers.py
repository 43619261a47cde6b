import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_app.graders.answered import Answered
from models_app.graders.correctness.numbers import amount, plain_numbers
from models_app.graders.correctness.words import glance


@pytest.mark.parametrize(
    ("question", "gold", "answer", "correct"),
    [
        ("What is 3 minus 11?", "-8", "8", False),
        ("What is 3 minus 11?", "-8", "The answer is 8.", False),
        ("What is 11 minus 3?", "8", "The answer is -8.", False),
        ("What is 11 minus 3?", "8", "Minus eight", False),
        ("What is 3 minus 11?", "-8", "It is −8.", True),
        ("What is 3 minus 11?", "-8", "It is negative eight.", True),
        ("What is 3 minus 11?", "-8", "3 minus 11 is 8.", False),
        ("What is 3 minus 11?", "-8", "3 - 11 = **-8**", True),
        ("What is 10 divided by 4?", "2.5", "It is 2.50.", True),
        ("What is 10 divided by 4?", "2.5", "2,5", True),
        ("What is 10 divided by 4?", "2.5", "5/2", True),
        ("What is half of one?", "0.5", "It is .5", True),
        ("What is 10 divided by 4?", "2.5", "25", False),
        ("كم يساوي ١٠ على ٤؟", "2.5", "٢٫٥", True),
        ("3减11等于多少？", "-8", "答案是8。", False),
        ("Wie viele Leute kamen?", "1,500", "1.500", True),
        ("How many people came?", "1,500", "1.500", False),
        ("What are the odds?", "1/10", "10/1", False),
        ("Which Python do I need?", "3.10", "You need Python 3.1.", False),
        ("Which Python do I need?", "3.1", "Python 3.10", False),
        ("Which Python do I need?", "3.10", "You need Python 3.10.", True),
        ("Which release is it?", "v2.20", "2.2", False),
        ("What is it in EUR?", "2.5", "It is EUR 2.50.", True),
        ("How much is it?", "$20", "It costs €20.", False),
        ("How much is it?", "$20", "It costs 20 $.", True),
        ("How long is the warranty?", "2 years", "24 months.", True),
        ("Wie lange gilt die Garantie?", "24 Monate", "Zwei Jahre.", True),
        ("When did the war last?", "1939-45", "From 1939 to 1945.", True),
    ],
)
def test_numbers_are_settled_by_their_value_without_a_model(question, gold, answer, correct):
    (one,) = glance([Answered(question, [gold], answer)])
    assert (one.settled, one.log_odds > 0) == (True, correct)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(-(10**9), 10**9), st.sampled_from(["en ,.", "de .,", "fr \u202f,", "de ’."]))
def test_an_amount_keeps_its_value_however_it_is_marked(cents, way):
    language, marks = way.split(" ")
    written = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert amount(plain_numbers(written, language)) == cents / 100


@pytest.mark.parametrize("text", ["1.2.3", "04.07.1776", "COVID-19", "1,2,3", "- 8 eggs"])
def test_what_only_looks_like_an_amount_stays(text):
    assert plain_numbers(text, "en") == text
