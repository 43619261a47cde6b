import random

import pytest

from annotation.tasks.registry import get_task
from models_app.judges.protocol import Verdict
from models_app.judges.refit import fit

TASK = get_task(
    "rubric",
    {
        "questions": [
            {"name": "safe", "kind": "yes_no"},
            {"name": "stars", "kind": "scale", "min": 1, "max": 3},
            {"name": "faults", "kind": "choices", "options": ["rude", "long"]},
        ]
    },
)


def test_chances_that_all_say_yes_but_are_in_the_right_order_become_honest():
    rng = random.Random(0)

    def case():
        safe = rng.random() < 0.5
        doubt = 10 ** rng.gauss(-3 if safe else -1.5, 0.3)
        return Verdict({"safe": True}, {"safe": {"yes": 1 - doubt}}), {"safe": safe}

    refit, fresh = fit(TASK, *zip(*(case() for _ in range(100)), strict=True)), []
    for verdict, label in (case() for _ in range(400)):
        fresh.append((refit.apply(verdict), label["safe"]))
    assert sum(verdict.answer["safe"] == safe for verdict, safe in fresh) > 360
    chance = sum(verdict.chances["safe"]["yes"] for verdict, _ in fresh) / 400
    assert chance == pytest.approx(0.5, abs=0.07)


def test_a_judge_without_chances_is_corrected_where_it_errs_and_only_there():
    said = [{"stars": 2 + n % 2, "faults": ["rude", "long"], "safe": None} for n in range(40)]
    labels = [{"stars": 1 + n % 2, "faults": ["long"], "safe": True} for n in range(40)]
    refit = fit(TASK, list(map(Verdict, said)), labels)
    mapped = refit.apply(Verdict(said[1], reason="Why."))
    assert (mapped.answer, mapped.reason) == (
        {"stars": 2, "faults": ["long"], "safe": None},
        "Why.",
    )
    assert refit.apply(Verdict(None, reason="Unreadable.")).answer is None


def test_a_score_between_two_points_of_a_scale_keeps_its_order():
    said = [{"stars": 2.1 + 0.8 * (n % 2)} for n in range(40)]
    refit = fit(TASK, list(map(Verdict, said)), [{"stars": 1 + n % 2} for n in range(40)])
    assert [refit.apply(Verdict(each)).answer["stars"] for each in said[:2]] == [1, 2]
