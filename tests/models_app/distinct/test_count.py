import pytest

from analysis.errors import InputError
from models_app.distinct import grouping, weights
from models_app.distinct.count import count_distinct
from models_app.distinct.encoders import named_encoder
from models_app.distinct.examples import labelled_sets
from models_app.distinct.sets import MAX_CHARACTERS, METHODS, AnswerSet
from models_app.embeddings import load_encoder
from models_app.pretrained import SMALL_MULTILINGUAL_ENCODER

pytestmark = pytest.mark.model

BAND = "What is your favorite band?"


def count(question, *answers, method="default"):
    sets = [AnswerSet([question] if question else [], answers)]
    return count_distinct(sets, method, load_encoder(SMALL_MULTILINGUAL_ENCODER))[0]


CASES = [
    (
        BAND,
        [
            "I like to listen to the band The Killers.",
            "I like the one from the band The Who.",
            "The Killers, no question.",
            "The Who.",
        ],
        [0, 1, 0, 1],
    ),
    (
        "What is your favorite color?",
        ["Blue.", "I love blue!", "It has to be blue."],
        [0, 0, 0],
    ),
    (
        "What is your favorite color?",
        [f"I like {c}." for c in ("red", "blue", "pink")],
        [0, 1, 2],
    ),
    ("How old are you?", ["I am 25.", "I am 26.", "Twenty-five."], [0, 1, 0]),
    ("Do you smoke?", ["Yes.", "I don't smoke.", "I smoke a lot.", "Never."], [0, 1, 0, 1]),
    (
        "Who wrote Emma?",
        ["Jane Austen", "Emma is by Jane Austen.", "Charlotte Brontë"],
        [0, 0, 1],
    ),
    ("Do you have pets?", ["Yes, a dog", "No, I don't have a dog", "I have a dog"], [0, 1, 0]),
    (BAND, ["I like Queen", "I don't like Queen", "I can't resist Queen"], [0, 1, 0]),
    (BAND, ["No idea", "Dunno", "I'm not sure", "Beats me", "Queen"], [0, 0, 0, 0, 1]),
    ("Your job?", ["I am a cook.", "I'm a nurse.", "I'm a chef."], [0, 1, 0]),
    ("Do you have children?", ["Yes.", "I have two.", "I have no kids.", "No."], [0, 0, 1, 1]),
    ("Do you have any pets?", ["Yes, I have a dog.", "Yes, I have a cat."], [0, 1]),
    ("How many children do you have?", ["None.", "Just one."], [0, 1]),
    ("When do you wake up?", ["At 7 am.", "At 7 pm.", "7:30 am", "7 a.m."], [0, 1, 2, 0]),
    ("How long did it take?", ["Two years.", "Two months.", "2 years"], [0, 1, 0]),
    ("", ["I live in Paris.", "Paris.", "I live in Rome."], [0, 0, 1]),
    ("How cold is it?", ["It is -8 degrees.", "It is 8 degrees.", "−8 degrees"], [0, 1, 0]),
    ("Wie alt bist du?", ["Ich bin 45.", "Fünfundvierzig.", "Ich bin 54."], [0, 0, 1]),
    ("Tu fumes ?", ["Oui.", "Non, jamais.", "Je ne fume pas.", "Je l'ignore."], [0, 1, 1, 2]),
    ("你最喜欢什么水果？", ["我最喜欢苹果。", "香蕉。", "当然是苹果！"], [0, 1, 0]),
    (
        "What is your favorite color?",
        ["I like red.", "Me gusta el rojo.", "Я люблю синий.", "青が好きです。", "Blau."],
        [0, 0, 1, 1, 1],
    ),
    (
        "Can I return an item?",
        ["Yes, within 30 days.", "Yes, within 14 days.", "Yes, you have two weeks.", "Yes.", "No."],
        [0, 1, 1, 1, 2],
    ),
    (
        "Is shipping free?",
        ["No, it costs $5.", "No, shipping is $9.", "No, there is a $5 fee."],
        [0, 1, 0],
    ),
    (
        "Do you ship to Canada?",
        ["Yes, delivery takes 5 days.", "Yes. You can return it within 30 days, too."],
        [0, 0],
    ),
    (
        "返品できますか？",
        ["はい、30日以内なら返品できます。", "はい、14日以内なら返品できます。"],
        [0, 1],
    ),
    ("How much is the annual plan?", ["$1,000", "€1,000", "One thousand dollars."], [0, 1, 0]),
    (
        "How much is it?",
        ["It costs £20 per month.", "It costs £20 per year.", "£20 a month."],
        [0, 1, 0],
    ),
    (
        "How long is the warranty?",
        ["12 months.", "One year.", "Two years.", "365 days."],
        [0, 0, 1, 0],
    ),
    (
        "When does the sale end?",
        ["On 3 March 2027.", "On 3 May 2027.", "March 3, 2027."],
        [0, 1, 0],
    ),
    (
        "What is your support email?",
        ["Write to help@acme.com.", "Our address is support@acme.com."],
        [0, 1],
    ),
    ("年费是多少？", ["年费是一万元。", "10000元。", "年费是2万元。"], [0, 0, 1]),
]


@pytest.fixture(scope="module")
def counts():
    """In one call, as a user's file is, since the sets then share the models' batches."""
    return count_distinct([AnswerSet([q] if q else [], answers) for q, answers, _ in CASES])


@pytest.mark.parametrize("case", range(len(CASES)), ids=[question for question, *_ in CASES])
def test_answers_are_grouped_by_what_they_assert(counts, case):
    clusters = CASES[case][2]
    assert (counts[case].clusters, counts[case].distinct) == (clusters, max(clusters) + 1)


def test_evasions_form_one_group_that_never_represents():
    evasions = ("I don't know.", "As an AI, I don't have personal tastes.", "Je ne sais pas.")
    found = count(BAND, *evasions, "Queen.")
    assert (found.clusters, found.evasions, found.representative) == ([0, 0, 0, 1], 0, "Queen.")


def test_an_answer_that_cannot_be_read_is_in_no_group():
    found = count(BAND, " ", "Queen.", "la " * MAX_CHARACTERS, "Muse.", "").as_json()
    assert (found["predicted_distinct"], found["predicted_clusters"]) == (
        2,
        [None, 0, None, 1, None],
    )
    assert found["reason"] == "Not read: 2 answers (empty) and 1 answer (over 50,000 characters)."
    for answers in (["", ""], ["", "Queen."]):
        found = count(BAND, *answers).as_json()
        assert found["predicted_distinct"] is None
        assert "empty" in found["reason"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("answers", [["Queen."], ["Queen."] * 8, ["🎸"] * 2, ["la " * 10**4] * 2])
def test_one_identical_and_very_long_answers_count_as_one(answers, method):
    found = count(BAND, *answers, method=method)
    assert (found.distinct, found.clusters) == (1, [0] * len(answers))


def test_having_and_not_having_are_both_answers():
    found = count("Do you have a dog?", "I have a dog", "I don't have a dog")
    assert (found.clusters, found.evasions) == ([0, 1], None)


def test_a_very_long_answer_is_read_for_its_opening():
    padding = " They have played a great many concerts." * 1000
    answers = [f"My favorite band is {name}.{padding}" for name in ("Queen", "Muse")]
    assert count(BAND, *answers, "Queen.").clusters == [0, 1, 0]


def test_an_answer_at_the_end_of_a_long_markdown_reply_counts():
    notes = [
        "Taste in music forms early, and it often lasts for life.",
        "Live shows can change how a record sounds to you afterwards.",
        "Lyrics matter to some listeners, while others follow only the rhythm.",
        "Streaming has made it easy to hear nearly anything that was ever recorded.",
        "Friends and family pass on what they grew up with.",
        "A good producer can matter as much as the players do.",
    ]
    filler = "## Some thoughts\n\n" + "".join(
        f"- {lead}: {note}\n" for lead in ("First", "Again", "Last") for note in notes
    )
    answers = [f"{filler}\nSo my favorite band is **{name}**." for name in ("Queen", "Muse")]
    assert count(BAND, *answers, "Muse.", "Queen.").clusters == [0, 1, 1, 0]


def test_another_nli_model_gets_heads_of_its_own(monkeypatch, tmp_path):
    monkeypatch.setattr(weights, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(weights, "labelled_sets", lambda: labelled_sets()[-40:])
    sets = [AnswerSet([BAND], ["Queen.", "I like Queen.", "I like Muse."])]
    [found] = count_distinct(sets, nli="cross-encoder/nli-deberta-v3-xsmall")
    assert found.clusters == [0, 0, 1]
    monkeypatch.setattr(weights, "labelled_sets", None)  # The second use fits nothing.
    assert count_distinct(sets, nli="cross-encoder/nli-deberta-v3-xsmall") == [found]


def test_a_large_set_is_grouped_in_blocks(monkeypatch):
    monkeypatch.setattr(grouping, "BLOCK", 12)
    frames = ("{}.", "I like {}.", "I love {}!", "It's {}.", "Probably {}.", "I prefer {}.")
    colors = ("red", "blue", "green", "pink", "black")
    found = count("What is your favorite color?", *(f.format(c) for f in frames for c in colors))
    assert found.clusters == [0, 1, 2, 3, 4] * 6


def test_a_missing_model_and_a_lopsided_set_are_clear_errors(tmp_path):
    with pytest.raises(InputError, match="Could not load"):
        named_encoder(str(tmp_path / "nothing"))
    with pytest.raises(InputError, match="2 questions and 3 answers"):
        AnswerSet(["a", "b"], ["a", "b", "c"])
