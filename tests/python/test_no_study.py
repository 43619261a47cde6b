"""What needs no study gives what its command gives. See also the notebooks' kernel."""

import json
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import sayso

pytestmark = pytest.mark.slow


@pytest.fixture
def printed(tmp_path):
    def run(name, frame, *options):
        frame.to_json(tmp_path / "rows.jsonl", orient="records", lines=True)
        command = import_module(name.replace(".", ".file_commands.")).command
        result = CliRunner().invoke(command, [str(tmp_path / "rows.jsonl"), *options])
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


def frame_of(text):
    return pd.DataFrame(map(json.loads, text.splitlines()))


def test_pick_estimate_and_agreement(printed):
    rows = pd.DataFrame({"predicted": np.linspace(0, 1, 80).round(3)}, index=range(100, 180))
    picked = sayso.pick(rows, 30, seed=1)
    expected = frame_of(printed("reports.pick", rows, "--rows=30", "--seed=1"))
    assert picked.equals(expected.set_axis(rows.index))
    picked["label"] = (picked["predicted"] > 0.4).astype(float).where(picked["picked"])
    found = json.loads(printed("reports.estimate", picked))
    assert sayso.estimate(picked) == pytest.approx(found)
    assert found["n"] == picked["picked"].sum()

    words = ["low", "mid", "high"]
    votes = pd.DataFrame(
        {"item": n, "who": who, "label": words[(n + (n % 4 == who)) % 3]}
        for n in range(12)
        for who in range(2)
    )
    options = ("--level=ordinal", "--order=low,mid,high", "--map=annotator=who")
    assert sayso.agreement(votes, level="ordinal", order=words, map={"annotator": "who"}) == (
        json.loads(printed("reports.agreement", votes, *options))
    )
    with pytest.raises(sayso.Error, match="order= needs level="):
        sayso.agreement(votes, order=words)
    with pytest.raises(sayso.Error, match="rows="):
        sayso.pick(rows, 0)


def test_grade(printed):
    rows = pd.DataFrame(
        {"question": "Peru?", "gold_answers": [["Lima"]] * 2, "answer": ["Lima", "No"]}
    )
    graded = sayso.grade(rows.assign(at=pd.Timestamp("2026-03-02")), method="paper")
    assert graded.pop("at").dt.day.tolist() == [2, 2]
    assert graded.equals(frame_of(printed("models_app.grade", rows, "--method=paper")))
    assert list(graded["predicted_correct"]) == [True, False]

    config = {"task": "rubric", "questions": [{"name": "short", "kind": "yes_no"}]}
    judged = sayso.grade(rows, judge=lambda messages: '{"short": true}', config=config)
    assert list(judged["predicted_short"]) == [True, True]
