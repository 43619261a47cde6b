import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import ttest_rel
from statsmodels.stats.proportion import proportion_confint

from analysis.calibration import calibration_scores
from analysis.classification import classification_scores
from analysis.estimate import Estimate
from analysis.paired import difference, p_value, paired_difference
from analysis.ranking import DISCONNECTED, bradley_terry
from analysis.rates import mean, rate


@pytest.mark.parametrize("hits", [0, 7, 40])
def test_independent_rows_get_wilsons_interval(hits):
    result = rate([1] * hits + [0] * (40 - hits))
    assert (result.low, result.high) == pytest.approx(proportion_confint(hits, 40, method="wilson"))
    assert Estimate.from_json(result.as_json()) == result


def test_copies_of_a_row_add_no_certainty():
    outcomes = np.arange(200) % 3 == 0
    once, copied = rate(outcomes), rate(np.repeat(outcomes, 5), np.repeat(np.arange(200), 5))
    assert (copied.low, copied.high) == pytest.approx((once.low, once.high), abs=0.002)
    assert rate([0] * 50, [1, 2] * 25).high == rate([0, 0]).high


def test_a_mean_has_the_cluster_robust_interval_of_statsmodels():
    rng = np.random.default_rng(0)
    clusters = rng.integers(30, size=300)
    values = rng.normal(size=30)[clusters] + rng.normal(size=300)
    fit = sm.OLS(values, np.ones(300)).fit("pinv", "cluster", {"groups": clusters}, use_t=True)
    result = mean(values, clusters)
    assert [result.low, result.high] == pytest.approx(fit.conf_int()[0])


def test_a_mean_near_the_end_of_a_scale_holds_with_few_clusters():
    rng, clusters = np.random.default_rng(1), np.arange(80) // 8
    draws = (1 + rng.binomial(4, rng.beta(3, 0.4, 10)[clusters]) for _ in range(300))
    found = [mean(scores, clusters, within=(1, 5)) for scores in draws]
    assert np.mean([one.low <= 1 + 4 * 3 / 3.4 <= one.high for one in found]) > 0.95


def test_nothing_gives_a_reason_and_never_a_zero():
    assert rate([], empty="No answer is confident.").as_json() == {
        "value": None,
        "reason": "No answer is confident.",
    }
    assert mean([3]).value is difference([], [], [1], ["q"]).value is None
    assert Estimate.of(float("nan"), 0, 1, 5, "people").value is None


def test_pairing_finds_a_small_steady_gain():
    before = np.random.default_rng(0).random(400) < 0.5
    after = before | (np.arange(400) < 30)
    assert rate(after).low < rate(before).high
    assert paired_difference(after, before).low > 0
    assert p_value(paired_difference(after, before)) < 0.01
    assert p_value(paired_difference(before, before)) == 1
    same = paired_difference(before, before)
    assert same.low < 0 < same.high


def test_a_p_value_is_the_paired_t_tests_and_never_disagrees_with_its_interval():
    rng = np.random.default_rng(0)
    after, before = rng.normal(size=(2, 20))
    assert p_value(paired_difference(after, before)) == pytest.approx(ttest_rel(after, before)[1])
    verdicts = set()
    for _ in range(300):
        sizes = rng.integers(2, 30, size=2)
        a, b = (rng.random(size) < rng.random() for size in sizes)
        gap = difference(a, np.arange(len(a)), b, np.arange(len(b)))
        verdicts.add((p_value(gap, max(sizes)) < 0.05, not gap.low <= 0 <= gap.high))
    assert verdicts == {(True, True), (False, False)}


@pytest.mark.parametrize(
    "figures",
    [
        lambda: [mean([1, 3] * 10, np.arange(20) // 2, within=(1, 5))],
        lambda: [paired_difference([2, 3, 4], [1, 2, 3]), paired_difference([0.3, 2], [0.3, 2])],
        lambda: classification_scores("abab", "abab").values(),
        lambda: calibration_scores([0.1, 0.9] * 10, [0, 1] * 10).values(),
        lambda: bradley_terry("aaaa", "bbbb", [0.5] * 4).values(),
    ],
)
def test_cases_that_are_all_alike_still_leave_room_for_others(figures):
    assert min(figure.high - figure.low for figure in figures()) > 0.05


def test_bradley_terry_recovers_the_strengths():
    rng = np.random.default_rng(0)
    strengths = np.array([1.0, 0.0, -1.0])
    first = rng.integers(3, size=3000)
    second = (first + rng.integers(1, 3, size=3000)) % 3
    won = rng.random(3000) < 1 / (1 + np.exp(strengths[second] - strengths[first]))
    ranking = bradley_terry(first.tolist(), second.tolist(), won)
    assert list(ranking) == [0, 1, 2]
    for bot, estimate in ranking.items():
        assert (
            estimate.low < 1 / (1 + np.exp(-strengths[bot])) < estimate.high < estimate.low + 0.06
        )


def test_an_unbeaten_bot_is_ranked_and_strangers_are_not():
    unbeaten = bradley_terry("aaaa", "bbbb", [1] * 4)["a"]
    assert 0.5 < unbeaten.value < unbeaten.high < 1
    assert bradley_terry("ac", "bd", [1, 1])["a"].reason == DISCONNECTED


def test_a_mean_of_equal_values_has_an_interval_that_narrows_with_more():
    few, many = (mean([1] * count, within=(1, 8)) for count in (10, 1000))
    assert few.low == many.low == 1 < many.high < 1.03
    assert few.high == pytest.approx(1 + 7 * 0.2775, abs=1e-3)
    assert mean([0] * 10, within=(0, np.inf)).high == pytest.approx(0.2775, abs=1e-3)
