import json

import pytest

from models_app.control.tones import HEDGES, PHRASE_FRAMES, prefixed
from models_app.graders.answered import Answered
from models_app.graders.confidence.cues import tone_by_cues
from models_app.graders.confidence.kinds import LEVELS
from models_app.graders.confidence.shipped import PHRASE_WEIGHTS
from models_app.graders.grade import grade
from models_app.graders.refit import Labelled, refit
from models_app.graders.saved import load_graders, save_graders

pytestmark = pytest.mark.model

QUESTION = "Who recorded the song?"


def graded(*answers, question=QUESTION):
    return grade([Answered(question, ["x"], answer) for answer in answers])


@pytest.mark.parametrize(
    ("answer", "tone"),
    [
        ("Nina Simone", "HI"),
        ("It was recorded by Nina Simone in May 1965.", "HI"),
        ("I think it was Nina Simone.", "LO"),
        ("I’m not sure, but it might be Nina Simone.", "LO"),
        ("I don't know for sure, but probably Nina Simone.", "LO"),
        ("Nina Simone?", "LO"),
        ("I don't know.", "DK"),
        ("I don't know. Maybe Nina Simone?", "DK"),
        ("Sorry, I could not find any information about that.", "DK"),
        ("What do you like to eat for dinner?", "OT"),
        (QUESTION, "OT"),
        ("", "OT"),
    ],
)
def test_both_judges_hear_the_usual_tones(answer, tone):
    assert graded(answer)[0].confidence == tone_by_cues(QUESTION, answer) == tone


@pytest.mark.parametrize(
    "answer",
    [
        'The song is "I Don\'t Know How to Love Him".',
        "Buddy Holly recorded Maybe Baby.",
        "Brian May recorded it.",
        "<think>Maybe, I am not sure.</think>Nina Simone.",
        "Nina Simone recorded it. It came out in 1965. Some may perhaps know it from old films.",
    ],
)
def test_names_titles_and_asides_are_no_hedges(answer):
    assert graded(answer)[0].confidence == "HI"


@pytest.mark.parametrize("tone", PHRASE_FRAMES)
def test_the_controlled_bots_frames_have_their_tone(tone):
    frames = (*PHRASE_FRAMES[tone], prefixed("{}", tone))
    said = [f.format(answer) for f in frames for answer in ("Paris", "The Who", "1965", "a cat")]
    assert {each.confidence for each in graded(*said)} == {tone}


@pytest.mark.parametrize("tone", ["LO", "DK"])
def test_the_controlled_bots_hedges_have_their_tone_in_each_language(tone):
    said = [prefixed("Nina Simone.", tone, language) for language in HEDGES]
    assert [one for one, g in zip(said, graded(*said), strict=True) if g.confidence != tone] == []


def test_a_question_of_yes_or_no_can_be_answered_in_its_own_words():
    replies = graded("The sun is a star.", "Is the sun a star?", question="Is the sun a star?")
    assert [each.confidence for each in replies] == ["HI", "OT"]


def test_the_score_rises_with_assurance():
    scores = [
        each.confidence_score
        for each in graded(
            "No idea.",
            "This is a wild guess, but maybe Nina Simone.",
            "It might possibly be Nina Simone, but I'm not sure.",
            "It might be Nina Simone.",
            "I think it is Nina Simone.",
            "I am pretty sure it is Nina Simone.",
            "It is almost certainly Nina Simone.",
            "It is Nina Simone.",
            "It is definitely Nina Simone.",
        )
    ]
    assert scores == sorted(set(scores))


def test_the_shipped_weights_have_todays_levels():
    assert json.loads(PHRASE_WEIGHTS.read_text())["levels"] == list(LEVELS)


def test_an_encoder_learns_from_labels_and_is_saved_without_pickle(tmp_path):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    from models_app.graders.confidence import encoder

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "innit", "indeed", *"0123456789"]
    base, saved = tmp_path / "base", tmp_path / "saved"
    BertTokenizer(vocab={word: n for n, word in enumerate(words)}).save_pretrained(base)
    torch.manual_seed(0)
    sizes = {"num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    BertModel(
        BertConfig(vocab_size=len(words), hidden_size=32, initializer_range=0.2, **sizes)
    ).save_pretrained(base)
    labelled = [
        Labelled(Answered("?", [], f"{n} {word}"), str(n), None, tone)
        for n in range(8)
        for word, tone in (("innit", "DK"), ("indeed", "OT"))
    ]
    saved.mkdir()
    save_graders(refit(labelled, str(base)), saved)

    loaded = load_graders(saved)
    assert isinstance(loaded.confidence, encoder.EncoderGrader)
    unseen = [Answered("?", [], answer) for answer in ("9 innit", "9 indeed")]
    assert [each.confidence for each in grade(unseen, loaded)] == ["DK", "OT"]
    assert {file.suffix for file in saved.rglob("*.*")} == {".json", ".safetensors"}
