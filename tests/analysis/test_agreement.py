import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.metrics import AnnotationTask, binary_distance, interval_distance, masi_distance
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from analysis.agreement import (
    ALL_ALIKE,
    NO_OVERLAP,
    agreement,
    alpha,
    cohen_kappa,
    pairs_of_answers,
    pairwise_cohen,
)
from analysis.votes import Votes

# Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011): four observers, twelve units.
OBSERVERS = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]


def votes_of(rows):
    return Votes.of(*zip(*rows, strict=True))


def observers():
    return votes_of(
        (unit, who, int(mark))
        for who, marks in enumerate(OBSERVERS)
        for unit, mark in enumerate(marks)
        if mark != "."
    )


def noisy(rng, items, shares, noise=0.2):
    """Three votes an item, whose true alpha is (1 - noise) squared."""
    truth = np.repeat(rng.choice(len(shares), items, p=shares), 3)
    guesses = rng.choice(len(shares), 3 * items, p=shares)
    labels = np.where(rng.random(3 * items) < noise, guesses, truth)
    return Votes.of(np.repeat(np.arange(items), 3), np.tile(np.arange(3), items), labels)


@pytest.mark.parametrize(
    ("level", "published"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849)]
)
def test_alpha_equals_krippendorffs_example_with_missing_votes(level, published):
    result = alpha(observers(), level)
    assert result.value == pytest.approx(published, abs=5e-4)
    assert result.n == 11


def test_kappa_with_missing_votes_equals_gwets_figures_for_the_same_data():
    result = agreement(observers())
    assert result["fleiss_kappa"].value == pytest.approx(0.76117, abs=5e-6)
    assert result["raw"].value == pytest.approx(0.81818, abs=5e-6)


def test_kappa_equals_the_worked_example_of_fourteen_raters():
    # The table in Wikipedia's article on Fleiss' kappa.
    table = [
        [0, 0, 0, 0, 14], [0, 2, 6, 4, 2], [0, 0, 3, 5, 6], [0, 3, 9, 2, 0], [2, 2, 8, 1, 1],
        [7, 7, 0, 0, 0], [3, 2, 6, 3, 0], [2, 5, 3, 2, 2], [6, 5, 2, 1, 0], [0, 2, 2, 3, 7],
    ]  # fmt: skip
    result = agreement(
        votes_of(
            (item, who, int(label))
            for item, counts in enumerate(table)
            for who, label in enumerate(np.repeat(range(5), counts))
        )
    )
    assert result["fleiss_kappa"].value == pytest.approx(0.210, abs=5e-4)
    assert result["raw"].value == pytest.approx(0.378, abs=5e-4)
    assert result["unanimity"].value == 0.1


def test_kappas_equal_statsmodels_and_scikit_learn():
    votes = noisy(np.random.default_rng(0), 200, [0.6, 0.3, 0.1])
    matrix = votes.labels.reshape(-1, 3)
    expected = fleiss_kappa(aggregate_raters(matrix)[0])
    assert agreement(votes)["fleiss_kappa"].value == pytest.approx(expected)
    pairs = pairwise_cohen(votes)
    assert len(pairs) == 3
    for pair in pairs:
        expected = cohen_kappa_score(matrix[:, pair.first], matrix[:, pair.second])
        assert pair.kappa.value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("level", "distance", "labels"),
    [
        ("nominal", binary_distance, st.sampled_from("abc")),
        ("interval", interval_distance, st.integers(-3, 9)),
        ("set", masi_distance, st.frozensets(st.sampled_from("abcd"), min_size=1)),
    ],
)
@settings(max_examples=40, derandomize=True, deadline=None)
@given(data=st.data())
def test_alpha_equals_nltk_with_votes_missing_anywhere(level, distance, labels, data):
    places = st.tuples(st.integers(0, 5), st.integers(0, 3))
    cast = data.draw(st.dictionaries(places, labels, min_size=12))
    result = alpha(votes_of((*place, label) for place, label in cast.items()), level)
    if result.value is None:
        assert result.reason == ALL_ALIKE
    else:
        triples = [(who, item, label) for (item, who), label in cast.items()]
        assert result.value == pytest.approx(AnnotationTask(triples, distance).alpha(), abs=1e-6)
        assert result.low <= result.value <= result.high <= 1


def test_votes_that_are_all_alike_have_raw_agreement_and_a_reason():
    result = agreement(votes_of((item, who, "yes") for item in range(9) for who in "abc"))
    assert result["raw"].value == 1
    assert result["raw"].low < 1
    assert result["alpha"].as_json() == {"value": None, "reason": ALL_ALIKE}
    assert result["fleiss_kappa"].reason == cohen_kappa("aa", "aa").reason == ALL_ALIKE


@pytest.mark.parametrize("votes", [Votes.of([], [], []), Votes.of([1, 2], "ab", "xy")])
def test_no_shared_items_is_undefined(votes):
    assert {estimate.reason for estimate in agreement(votes).values()} == {NO_OVERLAP}
    assert pairwise_cohen(votes) == []


def test_a_second_vote_is_a_correction():
    votes = Votes.of([1, 1, 1], "aab", "xyy")
    assert [votes.label_names[label] for label in votes.labels] == ["y", "y"]


def test_groupings_agree_whatever_their_groups_are_called():
    assert alpha(pairs_of_answers(Votes.of([1, 1], "ab", [(0, 0, 1), (5, 5, 2)]))[0]).value == 1
    groupings = [(0, 0, 1), (0, 1, 1), (0, 0), (0, 0), (0,), (0,)]
    pairs, origins = pairs_of_answers(Votes.of("xxyyzz", "ababab", groupings))
    assert sorted(origins) == [0, 0, 0, 1]
    assert agreement(pairs)["raw"].value == 2 / 4


@pytest.mark.parametrize(
    ("level", "shares"),
    [("nominal", [0.5, 0.5]), ("nominal", [0.93, 0.07]), ("ordinal", [0.2] * 5)],
)
def test_the_interval_covers_the_true_alpha(level, shares):
    rng = np.random.default_rng(1)
    results = [alpha(noisy(rng, 60, shares), level) for _ in range(300)]
    assert np.mean([r.low <= 0.64 <= r.high for r in results]) >= 0.92
