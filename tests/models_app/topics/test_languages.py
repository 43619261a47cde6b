"""The default method on turns and taxonomies in other languages."""

import numpy as np
import pytest

from annotation.taxonomy import default_taxonomy, from_text
from models_app.pretrained import MULTILINGUAL_ENCODER
from models_app.topics.classify import Method, Turn, classify
from models_app.topics.head import fit_head
from models_app.topics.method import ENGLISH_ENCODER
from models_app.topics.reader import Reader
from models_app.topics.suggest import suggest_topics

pytestmark = pytest.mark.model


def deepest(texts, *args, **options):
    return [found.path[-1] for found in classify(list(map(Turn, texts)), *args, **options)]


def test_one_file_can_mix_languages():
    expected = {
        "Mañana va a llover todo el día": "weather/raining",
        "My beagle loves long walks": "animals/dogs",
        "ウィンブルドンの決勝を見た": "sports/tennis",
        "Θέλω παγωτό και τούρτα": "food/dessert",
        "Привет, как дела?": "other",
        "": "other",
    }
    assert deepest(expected) == list(expected.values())


def test_english_is_read_as_by_the_english_encoder_alone():
    turns = [Turn("Who directed that film?"), Turn("Wer hat den Film gedreht?")]
    mixed, alone = classify(turns), classify(turns[:1], method=Method(model=ENGLISH_ENCODER))
    assert mixed[0].scores == pytest.approx(alone[0].scores, abs=0.01)
    assert sum(mixed[1].scores.values()) == pytest.approx(1, abs=1e-3)


def test_a_taxonomy_and_its_turns_need_not_share_a_language():
    taxonomy = from_text("Rechnungen und Zahlung:\nVersand und Lieferung:\nsports:")
    texts = ["When will my parcel be delivered?", "請求書の支払い方法は？", "Gran gol de Messi"]
    found = deepest([*texts, "Me encanta esta canción"], taxonomy)
    assert found == ["versand und lieferung", "rechnungen und zahlung", "sports", "other"]


def test_only_a_topic_that_is_small_talk_takes_it_over():
    texts, billing = ["こんにちは", "我想要退款"], "請求: [返金, 領収書]\n"
    assert deepest(texts, from_text(f"{billing}配送:")) == ["other", "請求/返金"]
    assert deepest(texts, from_text(f"{billing}挨拶:")) == ["挨拶", "請求/返金"]


def test_a_head_fitted_on_two_languages_corrects_both():
    taxonomy, texts = default_taxonomy(), ("My cat is {} years old", "Mi gato tiene {} años")
    turns = [Turn(text.format(n)) for n in range(2, 18) for text in texts]
    reading = Reader(taxonomy, MULTILINGUAL_ENCODER).read(turns)
    fit = fit_head(reading, ["family"] * 32, list(map(str, np.arange(32))), taxonomy)
    for unseen in (text.format(1) for text in texts):
        assert deepest([unseen])[0].startswith("animals")
        assert deepest([unseen], head=fit.head)[0].startswith("family")


@pytest.mark.parametrize(
    ("frame", "things", "word"),
    [
        ("Necesito un fontanero para {}", ("el grifo", "la tubería", "la ducha"), "fontanero"),
        ("{}の水漏れを修理してほしい", ("蛇口", "配管", "シャワー"), "修理"),
    ],
)
def test_suggested_topics_have_words_of_their_language(frame, things, word):
    (found,) = suggest_topics([frame.format(thing) for thing in things], default_taxonomy())
    assert word in found.words
