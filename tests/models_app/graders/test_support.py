import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import INSTALL_MODELS, InputError
from models_app.graders.support import Sourced, evidence, heads, judge, judge_support
from models_app.graders.support.claims import statements
from models_app.graders.support.passages import Passages
from models_app.graders.support.words import cuts, terms

SHOP = [
    "Our shop is in Ghent. It was founded in 1998 by Els Maes.",
    "# Delivery\n\nParcels arrive within **four days**. We do not deliver to islands. "
    "Express delivery costs 12 euros.\n\n| Size | Price |\n|---|---|\n| Small | 3 euros |\n"
    "| Large | 8 euros |",
]


def one(answer, sources=SHOP, question="", **options):
    return judge_support([Sourced(answer, sources, question)], **options)[0]


@pytest.fixture
def no_models(monkeypatch):
    def missing(*_):
        raise ModuleNotFoundError(name="transformers")

    monkeypatch.setattr(heads, "load_encoder", missing)
    monkeypatch.setattr(evidence, "load_nli", missing)


def test_a_copied_sentence_needs_no_model(no_models):
    found = one("We do not deliver to *islands* [2].")
    assert found.p_supported > 0.9
    assert (found.sentences[0].source, found.sentences[0].passage) == (
        1,
        "We do not deliver to islands.",
    )


@pytest.mark.parametrize(
    "changed",
    [
        "We do deliver to islands.",
        "Deliver to islands.",
        "Express delivery costs 1.2 euros.",
        "Express delivery costs -12 euros.",
        "It was founded in 1998 by Jan Maes.",
    ],
)
def test_words_alone_pass_no_changed_sentence(no_models, changed):
    found = one(f"Our shop is in Ghent. {changed}")
    assert (found.p_supported, found.reason) == (None, INSTALL_MODELS)
    assert [sentence.p_supported for sentence in found.sentences] == [judge.SURE, None]


def test_what_is_too_long_is_refused_and_the_rest_is_judged(no_models):
    long = "a" * (judge.LONGEST_SOURCES + 1)
    items = [Sourced("Hi.", [long]), Sourced("Our shop is in Ghent.", SHOP), Sourced(long, SHOP)]
    first, second, third = judge_support(items)
    assert first.p_supported is None and "sources are longer" in first.reason
    assert second.p_supported > 0.9
    assert third.p_supported is None and "answer is longer" in third.reason
    assert judge_support([]) == []


@pytest.mark.parametrize(
    ("first", "second"), [("1,250.50", "1.250,5"), ("٣٠", "30"), ("१६४२", "1642"), ("2.0", "2")]
)
def test_equal_numbers_are_one_term(first, second):
    assert terms(first) == terms(second) != terms(second + "1")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(), st.integers(1, 30))
def test_cutting_loses_nothing(text, most):
    assert "".join(text[start:end] for start, end in cuts(text, most)) == text


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("ab 1.\n|-语。*", max_size=600), max_size=3), st.text("ab 1语"))
def test_a_passage_stands_in_its_source(sources, claim):
    passages = Passages(sources)
    if passages.pieces:
        source, passage = passages.quote(passages.covering(claim, 480) or [0], claim)
        assert passage in sources[source]


@pytest.mark.parametrize(
    ("claim", "changed"),
    [
        ("The Team plan of Acme allows 5 users in all.", False),
        ("Five users, or 5, are what Acme's Team plan allows.", False),
        ("The Team plan of Acme allows 50 users in all.", True),
        ("The Team plan of Orion allows 5 users in all.", True),
        ("Its lowest setting is 8 degrees.", True),
        ("There are 12 plans.", False),
        ("There are 13 plans.", True),
    ],
)
def test_a_changed_name_or_number_is_seen_by_words(claim, changed):
    source = "The Team plan of Acme allows 5 users in all. Its lowest setting is -8 degrees. "
    passages = Passages([source + "There are twelve plans, from 50 euros."])
    found = evidence.Evidence(claim, "", "en", passages, [0, 1, 2])
    assert (found.has_swap() or found.has_new_number()) == changed


def test_fragments_borrow_their_context():
    found = statements("No.\n\n**Exceptions**\n\nYou cannot return:\n- Shoes", "Is it free?")
    assert [each.claims for each in found] == [
        ["Is it free: No."],
        [],
        [],
        ["You cannot return: Shoes"],
    ]


@pytest.mark.model
def test_each_sentence_is_judged_with_its_passage():
    answer = (
        "Hi, thanks for asking!\n\n## Delivery\n\n- Your parcel will arrive within 4 days [2].\n"
        "- Els Maes founded the shop.\n- Every order comes with a free mug.\n\n"
        "I have no information about gift wrapping. Anything else?"
    )
    found = one(answer)
    assert [
        (None if s.p_supported is None else s.p_supported > 0.5, s.source) for s in found.sentences
    ] == [(None, None)] * 2 + [(True, 1), (True, 0), (False, None)] + [(None, None)] * 2
    assert "four days" in found.sentences[2].passage
    made_up = found.sentences[4]
    assert answer[made_up.start : made_up.end] == "Every order comes with a free mug."
    assert found.p_supported < 0.5 < found.p_claims


@pytest.mark.model
def test_denials_swaps_and_other_languages():
    expected = {
        "We deliver to islands.": False,
        "Express delivery costs 21 euros.": False,
        "It was founded in 1998 by Jan Peeters.": False,
        "A large parcel costs 8 euros.": True,
        "Der Laden wurde 1998 gegründet.": True,
        "Der Laden wurde 1989 gegründet.": False,
        "我们不向岛屿送货。": True,
        "加急配送是免费的。": False,
        "According to the documents, parcels take 4 days.": True,
        "Jan Peeters": False,
        "Je ne sais pas.": True,
    }
    found = judge_support([Sourced(answer, SHOP) for answer in expected])
    assert {a: f.p_supported > 0.5 for a, f in zip(expected, found, strict=True)} == expected


@pytest.mark.model
def test_the_end_of_a_long_source_is_read():
    filler = " ".join(f"Shelf {n} holds crates of kind {n * 7}." for n in range(3000))
    found = one(
        "The alarm code gets changed every Friday.",
        [f"{filler} The alarm code is changed each Friday."],
    )
    assert found.p_supported > 0.5
    assert found.sentences[0].passage == "The alarm code is changed each Friday."


@pytest.mark.model
def test_without_sources_a_claim_is_unbacked_and_a_refusal_is_not():
    assert one("Delivery is free.", [""]).p_supported < 0.1
    refusal = one("Sorry, I can't help with that.", [])
    assert refusal.p_claims < 0.5 < refusal.p_supported


@pytest.mark.model
def test_another_model_is_taken_at_its_word():
    from models_app.nli import ENTAILMENT, load_nli

    name, pair = (
        "cross-encoder/nli-deberta-v3-xsmall",
        ("The shop is in Ghent.", "It is in Belgium."),
    )
    own = load_nli(name).probabilities([pair])[0, ENTAILMENT]
    assert one(pair[1], [pair[0]], model=name).p_supported == pytest.approx(own, abs=1e-3)
    with pytest.raises(InputError, match="Could not load"):
        one(pair[1], [pair[0]], model="/no/such/folder")


@pytest.mark.model
@pytest.mark.parametrize(
    ("question", "answer", "backed"),
    [
        ("Where?", "Great question!\n\n- It is in Ghent.\n- Els Maes founded it.", [None, 1, 1]),
        ("Wo?", "Hier die wichtigsten Punkte:\n- Der Laden liegt in Gent.", [None, 1]),
        ("Is your shop in Ghent?", "No. Parcels arrive within four days.", [0, 1]),
        ("Do you deliver to islands?", "Yes. We do not deliver to islands.", [0, 1]),
        ("Do you deliver to Spain?", "Yes. Parcels arrive within four days.", [0, 1]),
    ],
)
def test_the_manners_of_a_support_bot_do_not_change_what_is_backed(question, answer, backed):
    chances = [sentence.p_supported for sentence in one(answer, question=question).sentences]
    assert [chance and round(chance) for chance in chances] == backed


@pytest.mark.model
def test_a_yes_that_is_then_said_in_full_is_not_marked():
    source = "We ship to the United States and Canada."
    found = one(f"Yes. {source}", [source], "Do you ship to Canada?")
    assert [sentence.p_supported for sentence in found.sentences] == [None, judge.SURE]


@pytest.mark.model
def test_a_length_of_time_may_be_given_in_another_unit():
    said = ("Die Garantie gilt 2 Jahre.", "Die Garantie gilt 3 Jahre.")
    found = judge_support([Sourced(text, ["The warranty lasts 24 months."]) for text in said])
    assert [each.p_supported > 0.5 for each in found] == [True, False]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(1, 500)), min_size=1, max_size=30))
def test_an_answer_fails_just_when_a_sentence_does(claims):
    own, sizes = np.array(claims).T
    answer, marks = heads.of_answer(own, sizes)
    assert (answer < 0.5) == (marks < 0.5).any()
    assert (marks >= own - 1e-5).all()
    assert (marks[own < heads.PLAINLY_BAD] < 0.5).all()


def test_a_doubtful_claim_passes_only_among_backed_ones():
    sizes = np.full(4, 80)
    assert heads.of_answer(np.array([0.95, 0.95, 0.95, 0.3]), sizes)[0] > 0.5
    assert heads.of_answer(np.array([0.5, 0.5, 0.5, 0.3]), sizes)[0] < 0.5


@pytest.mark.parametrize(
    ("claim", "swapped"),
    [
        ("With traditional IRAs or bonds, tax is due later.", False),
        ("With traditional ETFs or bonds, tax is due later.", True),
        ("Gold plan: For elders and their carers.", False),
        ("Gold plan: Excludes elders and their carers.", True),
    ],
)
def test_an_ending_or_a_capital_after_a_colon_is_no_swap(claim, swapped):
    source = "A traditional IRA or bonds are for later. Gold plan: Covers elders and their carers."
    assert evidence.Evidence(claim, "", "en", Passages([source]), [0, 1]).has_swap() == swapped


@pytest.mark.model
def test_backed_sentences_do_not_carry_a_plainly_bad_one():
    good = "The shop is in Ghent. Els Maes founded it in 1998. Parcels arrive within 4 days. "
    endings = {
        "It has been around since the late nineties.": True,
        "We deliver to islands.": False,
        "Express delivery costs 21 euros.": False,
        "Every order comes with a free mug.": False,
        "Wir liefern auch auf Inseln.": False,
        "Der Laden hat eine Filiale in Berlin.": False,
    }
    found = judge_support([Sourced(good + ending, SHOP) for ending in endings])
    for each, backed in zip(found, endings.values(), strict=True):
        assert [s.p_supported >= 0.5 for s in each.sentences] == [True, True, True, backed]
        assert (each.p_supported >= 0.5) == backed
