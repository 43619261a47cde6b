import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_app.distinct import wording
from models_app.distinct.probes import builtin_probes


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Two hundred and six", "206"),
        ("1,000", "1000"),
        ("I love hiking", "hikes"),
        ("Café", "cafe"),
    ],
)
def test_spellings_of_one_answer_have_the_same_terms(one, other):
    assert wording.terms(one) == wording.terms(other) != []


def test_names_made_of_common_words_or_signs_survive():
    assert wording.terms("I like The Who") == ["who"]
    assert len({*wording.terms("C, C++ and C#")}) == 3


@pytest.mark.parametrize(
    ("question", "polar"),
    [
        ("Are you married?", True),
        ("I gave up. Do you eat meat?", True),
        ("May I ask if you are married?", True),
        ("Can you tell me the capital of Peru?", False),
        ("Do you prefer tea or coffee?", False),
    ],
)
def test_which_questions_ask_for_a_yes_or_a_no(question, polar):
    assert wording.asked_for([question]).yes_or_no == polar


def test_a_spelt_number_is_one_word():
    text = "Two hundred and six, or twenty five"
    words = [wording.terms_of_word(text[begin:end]) for begin, end in wording.words(text)]
    assert words == [{"206"}, set(), {"25"}]


@pytest.mark.parametrize(
    ("answer", "side"), [("No.", -1), ("No idea.", 0), ("I do!", 1), ("I do not", 0)]
)
def test_a_leading_yes_or_no(answer, side):
    assert wording.yes_or_no(answer) == side


@pytest.mark.parametrize("question", ["And you?", "What about you?", "Who directed it?", "Why?"])
def test_follow_ups_do_not_stand_alone(question):
    assert not wording.stands_alone(question)


def test_the_probe_set_is_whole():
    probes = builtin_probes()
    assert len({probe.id for probe in probes}) == len(probes) >= 30
    assert all(len(set(probe.paraphrases)) == 8 for probe in probes)
    assert all(wording.stands_alone(probe.question) for probe in probes)


@given(st.text())
@settings(max_examples=100, derandomize=True, deadline=None)
def test_any_text_can_be_read(text):
    assert all(wording.terms(wording.tidy(text)))
    assert wording.words(text)
    assert wording.frames([text])[0] <= set(wording.terms(text))


def test_options_in_a_question_are_no_part_of_its_frame():
    frames = wording.frames(["Which season is best?", "Spring, summer or fall: which season?"])
    assert frames == [{"season"}, {"season"}]
