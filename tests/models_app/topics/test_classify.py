import json

import numpy as np
import pytest
from click.testing import CliRunner

from analysis.errors import InputError
from annotation.taxonomy import default_taxonomy, from_text
from models_app.embeddings import SMALL_ENCODER, load_encoder
from models_app.nli import load_nli
from models_app.topics import classify as classifying
from models_app.topics.classify import Method, Turn, classify
from models_app.topics.phrases import builtin_phrases, cached_vectors
from models_app.topics.suggest import suggest_topics
from sayso.cli import main

pytestmark = [pytest.mark.model, pytest.mark.usefixtures("small_encoder")]

NLI = "cross-encoder/nli-deberta-v3-xsmall"
FILMS = ("Seen any good films?", "I loved Inception.", "Nolan is a great director.")


def deepest(turns, *args, **options):
    turns = [Turn(turn) if isinstance(turn, str) else turn for turn in turns]
    return [prediction.path[-1] for prediction in classify(turns, *args, **options)]


def test_every_node_of_the_default_has_phrases():
    keys = {key for key in builtin_phrases() if not key.startswith("other/")}
    assert keys == {node.id for node in default_taxonomy().walk()} - {"other"}


def test_topics_subtopics_and_other():
    texts = ["My beagle loves long walks", "wake me at six", "hey there", "I need to mop the floor"]
    assert deepest(texts) == ["animals/dogs", "other", "other", "other"]


def test_context_carries_small_talk_but_not_a_change_of_subject():
    turns = [Turn("Yeah, totally.", FILMS), Turn("Will it rain in Leeds?", FILMS), Turn("", FILMS)]
    assert [p.topic for p in classify(turns)] == ["movies", "weather", "movies"]


def test_empty_long_and_identical_texts(monkeypatch):
    monkeypatch.setattr(classifying, "CHUNK", 2)
    long = "The striker scored a goal in the cup final. " * 50_000
    found = classify([Turn(""), Turn(" \n"), Turn(long), Turn("Any pizza?"), Turn("Any pizza?")])
    assert [p.topic for p in found] == ["other", "other", "sports", "food", "food"]
    assert classify([]) == []


def test_a_taxonomy_of_ones_own_at_any_depth():
    taxonomy = from_text(
        "billing: [invoice, refund]\nshipping:\n  delays: [customs, storm]\n  address:"
    )
    texts = [
        "I want a refund of this charge",
        "My parcel is delayed at customs",
        "I love the Beatles",
    ]
    assert deepest(texts, taxonomy) == ["billing/refund", "shipping/delays/customs", "other"]


def test_a_users_topic_takes_over_a_theme_of_other():
    assert deepest(["Book me a hotel in Rome"]) == ["other"]
    grown = default_taxonomy().with_node("travel")
    assert deepest(["Book me a hotel in Rome"], grown) == ["travel"]


def test_a_threshold_turns_doubt_into_other():
    assert deepest(["A film about a chef who sings"], method=Method(threshold=0.999)) == ["other"]


def test_the_papers_method_equals_the_pipeline():
    from transformers import pipeline

    taxonomy = from_text("sports: [tennis, golf]\nfood:")
    turn = Turn("Her tennis serve is great.", ("Did you watch Wimbledon?",))
    reference = pipeline("zero-shot-classification", NLI)
    for threshold, names in ((None, ["sports", "food", "other"]), (0.0, ["sports", "food"])):
        (found,) = classify([turn], taxonomy, Method("paper", NLI, threshold))
        expected = reference(turn.dialogue, names, multi_label=threshold is not None)
        scores = dict(zip(expected["labels"], expected["scores"], strict=True))
        assert found.scores == pytest.approx(scores, abs=0.02)
    assert found.subtopic == "sports/tennis"
    odd = [Turn("Set an alarm."), Turn(""), Turn("word " * 9_000)]
    assert deepest(odd, from_text("food:"), Method("paper", NLI, 0.99)) == ["other"] * 3


@pytest.mark.parametrize("name", ["default", "paper"])
def test_a_missing_model_is_a_clear_error(name, tmp_path):
    with pytest.raises(InputError, match="Could not load"):
        classify([Turn("hi")], method=Method(name, str(tmp_path / "gone")))


def test_an_encoder_is_refused_as_an_nli_model():
    with pytest.raises(InputError, match="not an NLI model"):
        load_nli(SMALL_ENCODER)


def test_kept_vectors_are_dropped_when_the_model_changes(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path))
    encoder = load_encoder(SMALL_ENCODER)
    first = cached_vectors(encoder, ["a cat", "a dog"])
    (kept,) = tmp_path.rglob("*.npy")
    np.save(kept, -first)
    assert np.allclose(cached_vectors(encoder, ["a cat", "a dog"]), first)


def test_suggestions_name_what_fell_into_other():
    plumbing = [f"The {thing} is leaking, I need a plumber" for thing in ("tap", "pipe", "boiler")]
    greetings = ["hello there", "hi, how are you?", "hello, how are you doing?"]
    (found,) = suggest_topics(plumbing + greetings, default_taxonomy())
    assert "plumber" in found.words
    assert (sorted(found.examples), found.share) == (sorted(plumbing), 0.5)


def test_the_command(tmp_path):
    file, taxonomy = tmp_path / "turns.csv", tmp_path / "topics.yaml"
    file.write_text("id,utterance\n007,Is Snape a good wizard at Hogwarts?\n")
    row = json.loads(CliRunner().invoke(main, ["topics", str(file)]).stdout)
    assert row["id"] == "007"
    assert (row["predicted_topic"], row["predicted_subtopic"]) == ("books", "Harry Potter")
    file.write_text("id,utterance\n1,\n2,Any pizza?\n")
    rows = CliRunner().invoke(main, ["topics", str(file)]).stdout.splitlines()
    assert [json.loads(row)["predicted_topic"] for row in rows] == ["other", "food"]
    file.write_text("id,words\n1,Any pizza?\n")
    assert CliRunner().invoke(main, ["topics", str(file)]).exit_code == 2
    taxonomy.write_text("a: b")
    refused = CliRunner().invoke(main, ["topics", str(file), "--taxonomy", str(taxonomy)])
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert "topics.yaml: The taxonomy needs a list" in refused.stderr
