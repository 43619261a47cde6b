import numpy as np
import pytest
from scipy.stats import binom
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

from analysis.changes import holm, unpaired, verdict
from analysis.estimate import Estimate
from analysis.figures.charts import Line, bars, lines, timeline
from analysis.figures.svg import to_svg
from analysis.figures.theme import shortened
from analysis.paired import paired_difference
from analysis.planning import Assumptions, plan_difference
from analysis.ranking import bradley_terry
from analysis.rates import rate


@pytest.mark.parametrize(
    ("low", "high", "better", "expected"),
    [
        (0.01, 0.09, 1, "better"),
        (0.01, 0.09, -1, "worse"),
        (-0.09, -0.01, 1, "worse"),
        (-0.09, -0.01, -1, "better"),
        (-0.09, -0.01, 0, "lower"),
        (-0.02, 0.02, 1, "same"),
        (0.005, 0.02, 1, "same"),
        (-0.01, 0.04, 1, "undecided"),
    ],
)
def test_verdicts(low, high, better, expected):
    assert verdict(Estimate((low + high) / 2, low, high, 100), 0.03, better) == expected


def test_holm_agrees_with_statsmodels_and_skips_tests_that_were_not_made():
    p = (np.random.default_rng(0).random(20) ** 4).tolist()
    *found, unmade = holm([*p, None])
    assert unmade is None
    assert found == pytest.approx(multipletests(p, method="holm")[1])


def test_two_independent_rates_get_newcombes_interval():
    found = unpaired(rate([1] * 56 + [0] * 14), rate([1] * 48 + [0] * 32))
    expected = confint_proportions_2indep(56, 70, 48, 80, method="newcomb")
    assert (found.low, found.high) == pytest.approx(expected)
    assert unpaired(found, Estimate.undefined("None.")).reason == "None."


def test_a_planned_sample_shows_the_difference_four_times_in_five():
    rng = np.random.default_rng(0)
    planned = plan_difference(0.1, Assumptions(10_000, disagreement=0.3 - 0.1**2))
    draws = rng.choice([1, -1, 0], (400, planned.questions), p=[0.2, 0.1, 0.7])
    shown = [paired_difference(one > 0, one < 0).low > 0 for one in draws]
    assert 0.74 < np.mean(shown) < 0.86
    assert not plan_difference(0.1, Assumptions(100, disagreement=0.3)).reachable
    helped = Assumptions(10_000, explained=0.5, disagreement=0.29)
    assert plan_difference(0.1, helped).questions < 0.55 * planned.questions


@pytest.mark.parametrize(
    "names",
    [
        [f"hf:HuggingFaceTB/SmolLM2-1.7B-Instruct-support-tuned-{end}" for end in ("v1", "v2")],
        [f"{'a' * 70}{middle}{'z' * 70}" for middle in "12"],
        [f"{'a' * 70}{first}{'z' * 70}{last}" for first in "12" for last in "12"],
    ],
)
def test_long_names_stay_apart_in_charts(names):
    chart = bars("", names, dict.fromkeys(names, [0.5] * len(names)))
    drawn = lines("", [Line(name, [0], [0.5]) for name in names], x="", y="")
    for shown in (
        chart["layout"]["yaxis"]["ticktext"],
        *([trace["name"] for trace in one["data"]] for one in (chart, drawn)),
    ):
        assert len(set(shown)) == len(names)
        assert max(map(len, shown)) <= 44
    assert shortened(["a<b", "a<b"], 28) == ["a&lt;b"] * 2


def test_a_timeline_leaves_room_for_periods_without_items():
    points = [rate([1, 0]), Estimate.undefined("None."), rate([1, 1])]
    chart = timeline("", {"May": 4, "June": 5, "December": 11}, {"a": points})
    assert chart["data"][0]["x"] == [4, 5, 11]
    assert to_svg(chart).count("<circle") == 2 and "December" in to_svg(chart)


def test_a_ranking_weights_games_back_by_their_chances():
    # All 600 wins are judged, and one in four of the 400 losses.
    scores, weights = [1] * 600 + [0] * 100, [1] * 600 + [4] * 100
    weighted = bradley_terry(["a"] * 700, ["b"] * 700, scores, weights=weights)["a"]
    whole = bradley_terry(["a"] * 1000, ["b"] * 1000, [1] * 600 + [0] * 400)["a"]
    assert weighted.value == pytest.approx(whole.value, abs=0.001)
    assert weighted.high - weighted.low > 1.5 * (whole.high - whole.low)


@pytest.mark.parametrize("broken", [0.02, 0.029, 0.04, 0.045, 0.06])
def test_a_release_that_only_breaks_a_few_answers_is_covered(broken):
    """Exactly, over every count of broken answers among 100."""
    found = [paired_difference(np.ones(100), np.arange(100) >= count) for count in range(30)]
    held = [one.low <= broken <= one.high for one in found]
    assert binom.pmf(range(30), 100, broken) @ held >= 0.93
