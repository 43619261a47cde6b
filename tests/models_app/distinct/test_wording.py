import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_app.distinct import wording
from models_app.distinct.examples import labelled_sets
from models_app.distinct.probes import builtin_probes


def terms(text):
    return [wording.term(text[slice(*place)]) for place in wording.words(text)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1,000", "1000"),
        ("1.000.000", "1000000"),
        ("2,5", "2.5"),
        ("07:00", "7"),
        ("7 a.m.", "7am"),
        ("Café", "cafe"),
        ("Москва", "Moskva"),
        ("٢٥", "25"),
        ("−8", "-8"),
    ],
)
def test_spellings_of_one_answer_have_the_same_terms(one, other):
    assert terms(one) == terms(other) != [""]


@pytest.mark.parametrize("text", ["C, C++, C#", "8, -8", "0.125, 125", "7:30, 7, 730"])
def test_signs_and_separators_that_matter_survive(text):
    assert len(set(terms(text))) == len(text.split())


def test_a_reply_is_its_statements_without_markup_or_repeats():
    reply = "# Colours\n\nI love **blue**. I love blue. And you?\n\n- 青です。あなたは？"
    assert wording.statements(reply) == ["Colours", "I love blue.", "青です。"]
    assert wording.statements("Blue?") == ["Blue?"]


def test_a_question_mark_is_known_in_any_script():
    assert all(map(wording.has_question_mark, ["几点？", "أين؟", "Πού είναι το iPhone;"]))
    assert not wording.has_question_mark("Come in; sit down.")
    assert wording.statements("Στην Αθήνα. Θέλετε κάτι άλλο;") == ["Στην Αθήνα."]


def test_a_long_turn_is_cut_to_what_ends_in_its_question():
    filler = "It rained all day. " * 100
    assert wording.asking_part(f"{filler}How old are you? {filler}").endswith("How old are you?")


def test_the_probes_and_examples_are_whole():
    probes = builtin_probes()
    assert len({probe.id for probe in probes}) == len(probes) >= 30
    assert all(len(set(probe.paraphrases)) == 8 for probe in probes)
    assert all(len(each.kinds) == len(each.answers.answers) for each in labelled_sets())


@given(st.text(st.characters(), min_size=1).filter(str.strip), st.sampled_from([1, 300]))
@settings(max_examples=60, derandomize=True, deadline=None)
def test_any_text_is_cut_into_windows_that_fit(text, times):
    said = wording.statements(text * times)
    windows = wording.windows(said)
    assert [sentence for window in windows for sentence in window] == said != []
    for window in windows:
        assert len(" ".join(window)) <= wording.WINDOW
        assert len(wording.sentence_of_words(window)) == len(wording.words(" ".join(window)))
