import numpy as np
import pytest

from analysis.aggregation import dawid_skene, majority
from analysis.errors import InputError
from analysis.votes import Votes


def test_a_majority_is_strict_and_a_tie_has_no_label():
    votes = Votes.of("aaabbbccccd", "xyzxyzwxyzx", "112123" + "1123" + "7")
    assert [(c.item, c.label) for c in majority(votes)] == [
        ("a", "1"),
        ("b", None),
        ("c", None),
        ("d", "7"),
    ]


def test_dawid_skene_sees_through_annotators_who_guess():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=600)
    care = np.array([0.9, 0.9, 0.8, 0, 0, 0, 0])
    said = np.where(rng.random((600, 7)) < care, truth[:, None], rng.integers(3, size=(600, 7)))
    votes = Votes.of(np.repeat(np.arange(600), 7), np.tile(np.arange(7), 600), said.ravel())
    fitted = dawid_skene(votes)
    assert np.mean([c.label for c in fitted.labels] == truth) > 0.96
    assert np.mean([c.label for c in majority(votes)] == truth) < 0.8
    assert list(fitted.accuracy.values()) == pytest.approx(care + (1 - care) / 3, abs=0.06)


def test_dawid_skene_leaves_an_even_split_a_tie():
    assert dawid_skene(Votes.of([1, 1], "ab", "xy")).labels[0].label is None
    assert dawid_skene(Votes.of([], [], [])).labels == majority(Votes.of([], [], [])) == []


def test_free_text_is_refused_before_it_fills_the_memory():
    everything = np.arange(10_000)
    with pytest.raises(InputError, match="too many"):
        dawid_skene(Votes.of(everything, everything, everything))
