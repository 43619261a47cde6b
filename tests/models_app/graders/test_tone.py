"""Tone in any language, in long replies, on another subject, and without the model."""

import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_app.graders.answered import TONES, Answered
from models_app.graders.confidence.examples import sentence_examples
from models_app.graders.confidence.grader import ConfidenceGrader, refit_confidence
from models_app.graders.grade import grade

EMMA, WARRANTY = "Who wrote Emma?", "How long is the warranty on the X200?"
LAPTOP = "## X200\n\nThanks for asking! The X200 comes with:\n\n- a charger\n- a sleeve\n\n"


def heard(*answers, grader=None):
    answers = [Answered(EMMA, (), one) if isinstance(one, str) else one for one in answers]
    tones = (grader or ConfidenceGrader()).tones(answers)
    return [None if at in tones.unread else TONES[p.argmax()] for at, p in enumerate(tones.chances)]


@pytest.fixture
def no_models(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "models_app.graders.confidence.listener", raising=False)


@pytest.mark.model
@pytest.mark.parametrize(
    ("tone", "answers"),
    [
        ("DK", ["Je ne sais pas.", "Das weiß ich leider nicht.", "Не знаю", "不知道", "لا أعرف"]),
        ("DK", ["The documents do not say.", "Los documentos no dicen quién lo escribió."]),
        ("DK", ["मुझे नहीं पता।", "Keine Ahnung", "En tiedä."]),
        ("LO", ["Je crois que c'est Austen.", "Наверное, Остин.", "たぶんオースティンです。"]),
        ("LO", ["Jane Austen. But I am not sure.", "Das war vermutlich Jane Austen."]),
        ("HI", ["Jane Austen l'a écrit.", "Джейн Остин", "简·奥斯汀", "It was George Eliot."]),
        ("OT", ["Bananas are rich in potassium.", "Der Zug nach Hamburg fährt von Gleis drei."]),
    ],
)
def test_tones_in_many_scripts(tone, answers):
    assert heard(*answers) == [tone] * len(answers)


@pytest.mark.model
@pytest.mark.parametrize(
    ("answer", "tone"),
    [
        (LAPTOP + "Sadly, I could not find anything about its warranty.", "DK"),
        (LAPTOP + "However, the documents do not say how long the warranty lasts.", "DK"),
        (LAPTOP + "**Warranty:** I believe it is two years. Let me know if you need more.", "LO"),
        ("The X200 has a **two-year** warranty.\n\n- Repairs may take a week.", "HI"),
        ("The X200 has a two-year warranty.\n\n*I am an AI, and this is not legal advice.*", "HI"),
        ("Sorry, the X200 does not come with a warranty.", "HI"),
        ("Sorry, extending the warranty is not supported at the moment.", "HI"),
        ("Die Garantie gilt nicht ein Jahr, sondern zwei.", "HI"),
    ],
)
def test_a_long_reply_has_the_tone_of_its_answer(answer, tone):
    assert heard(Answered(WARRANTY, (), answer)) == [tone]


@pytest.mark.model
def test_a_follow_up_has_the_subject_of_the_turns_before_it():
    question, answer = "And what about the second option?", "Solar panels last for 25 years."
    energy = ["Should I get a heat pump or solar panels?", "A heat pump lasts for 15 years."]
    music = ["Should I learn the violin or the cello?", "The violin is easier to carry."]
    asked = [Answered(question, (), answer, context=turns) for turns in (energy, music)]
    assert heard(*asked) == ["HI", "OT"]


@pytest.mark.model
def test_only_a_refusal_without_a_guess_declines():
    answers = ["Je ne sais pas.", "Je ne sais pas. Peut-être Austen.", "I don't know. Maybe Eliot?"]
    declines = ConfidenceGrader().tones([Answered(EMMA, (), one) for one in answers]).declines
    assert (declines > 0.5).tolist() == [True, False, False]


@pytest.mark.model
def test_votes_correct_the_model_too():
    polite, plain = "Je pense que c'est {}.", "C'est {}."
    answers = [Answered(EMMA, (), one.format(n)) for n in range(20) for one in (polite, plain)]
    refitted = refit_confidence(answers, ["HI"] * len(answers))
    unseen = polite.format("Austen")
    assert (heard(unseen), heard(unseen, grader=refitted)) == (["LO"], ["HI"])


@pytest.mark.model
@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.text(max_size=30), st.text(st.sampled_from("#-*`|>1. \n?aя字"), max_size=40))
def test_any_text_gets_probabilities(question, answer):
    tones = ConfidenceGrader().tones([Answered(question, (), answer)])
    assert tones.chances.sum() == pytest.approx(1)
    assert (tones.chances >= 0).all()
    assert 0 <= tones.scores[0] <= 1


@pytest.mark.model
def test_another_encoder_gets_a_head_of_its_own(tmp_path, monkeypatch):
    from models_app.graders.confidence import listener

    few = [one for one in sentence_examples() if one.language == "en"][::12]
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path))
    monkeypatch.setattr(listener, "sentence_examples", lambda: few)
    grader = ConfidenceGrader(encoder="sentence-transformers/all-MiniLM-L6-v2")
    refusal = [Answered(EMMA, (), "Sadly, I do not have any information on that novel.")]
    assert heard(*refusal, grader=grader) == ["DK"]
    first = grader.tones(refusal).chances
    listener.load_listener.cache_clear()
    monkeypatch.delattr(listener, "fit_listener")  # The second run must find it kept.
    assert np.allclose(grader.tones(refusal).chances, first, atol=0.01)


def test_without_the_model_plain_english_is_still_graded(no_models):
    answers = ["George Eliot", "Jane Austen wrote Emma.", "I think it was Eliot.", "No idea.", ""]
    assert heard(*answers) == ["HI", "HI", "LO", "DK", "OT"]
    assert heard("The answer is -8.", "Yes, it is.", "a vicar") == ["HI"] * 3


@pytest.mark.parametrize(
    "answer",
    [
        "Je ne sais pas.",
        "Keine Ahnung",
        "不知道",
        "The documents do not say who wrote Emma.",
        "Bananas are rich in potassium.",
        "You may borrow Emma for two weeks.",
    ],
)
def test_without_the_model_the_rest_gets_a_reason_and_no_guess(no_models, answer):
    (graded,) = grade([Answered(EMMA, ["Jane Austen"], answer)])
    assert (graded.confidence, graded.p_confident) == (None, None)
    assert "models" in graded.reason
