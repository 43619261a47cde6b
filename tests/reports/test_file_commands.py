import csv
import json

import pytest
from click.testing import CliRunner

from analysis.errors import InputError
from reports.file_commands import aggregate, agreement, estimate, pick


@pytest.fixture
def run(tmp_path):
    def run(module, text, *options):
        file = tmp_path / "in.csv"
        file.write_text(text)
        return CliRunner().invoke(module.command, [str(file), *options], catch_exceptions=False)

    return run


def votes(*labels, head="item,annotator,label"):
    return "\n".join([head, *(f"{n // 2},w{n % 2},{label}" for n, label in enumerate(labels))])


def test_a_scale_gives_one_alpha_however_it_is_written(run):
    def alpha(text, *options):
        return json.loads(run(agreement, text, "--level", "ordinal", *options).stdout)["alpha"]

    plain = alpha(votes(1, 1, 2, 10, 10, 10, 1, 2))
    assert 0 < plain["value"] < 1
    assert (
        alpha(votes("1.0", 1, '"2,0"', 10, "1e1", 10, 1, 2, 2, "NA", head="Task,Worker,Rating"))
        == plain
    )
    assert alpha(votes(*"aabccc", *"ab"), "--order", "a,b,c") == plain
    with pytest.raises(InputError, match=r"row 3, column 'label': 'high' is not a number"):
        alpha(votes(1, "high"))


def test_sets_of_choices_agree_in_any_order(run):
    text = votes("a|b", '"[""b"", ""a""]"', "c", "c")
    assert json.loads(run(agreement, text, "--level", "set").stdout)["alpha"]["value"] == 1


@pytest.mark.parametrize("method", ["majority", "dawid-skene"])
def test_ids_and_labels_stay_text_and_the_last_vote_counts(run, method):
    text = "item,worker,label\n007,a,0\n007,b,NA\n007,a,NA\n7,a,0\n7,b,0\n7,c,\n"
    result = run(aggregate, text, "--method", method)
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(row["item"], row["label"]) for row in rows] == [("007", "NA"), ("7", "0")]
    assert "voted again" in result.stderr


def test_an_estimate_is_the_same_from_a_spreadsheets_spelling(run):
    rows = [(0.9 if n % 3 else 0.25, (n % 3 > 0) if n < 30 else None) for n in range(90)]
    clean = "predicted,label\n" + "\n".join(f"{p},{'' if y is None else int(y)}" for p, y in rows)
    saved = "Predicted;Label\n" + "\n".join(f"{p};{y}".replace(".", ",") for p, y in rows)
    result = json.loads(run(estimate, clean).stdout)
    assert (result["value"], result["n"], result["source"]) == (
        pytest.approx(2 / 3),
        30,
        "corrected",
    )
    assert json.loads(run(estimate, saved).stdout) == result


@pytest.mark.parametrize(
    ("row", "cause"),
    [("1.5,1", "'predicted': must be from 0 to 1"), ("0.5,2", "'label': must be 0, 1")],
)
def test_a_bad_cell_is_named(run, row, cause):
    with pytest.raises(InputError, match=f"row 2, column {cause}"):
        run(estimate, f"predicted,label\n{row}\n")


def test_a_column_named_cluster_widens_the_interval(run):
    rows = [f"{n % 5 / 5},{n // 5 % 2 if n < 100 else ''},{n // 5}" for n in range(400)]
    apart, together = (
        json.loads(run(estimate, "\n".join([f"predicted,label,{name}", *rows])).stdout)
        for name in ("note", "Cluster")
    )
    assert together["high"] - together["low"] > 2 * (apart["high"] - apart["low"])


def test_two_spellings_of_a_number_are_pointed_out(run):
    assert "'1' and '1.0' count as different" in run(agreement, votes(1, "1.0", 0, 0)).stderr


def test_picked_rows_are_labelled_and_weighed_back(run, tmp_path):
    """The model is unsure of a tenth of the rows, and those are the only wrong ones."""
    text = "id,p_correct\n" + "\n".join(f"{n},{1 if n % 10 else 0.5}" for n in range(2000))
    rows = [json.loads(line) for line in run(pick, text, "--rows", "200").stdout.splitlines()]
    assert [row["id"] for row in rows] == [str(n) for n in range(2000)]
    assert (sum(row["picked"] for row in rows), rows[0]["chance"]) == (200, pytest.approx(0.55))
    out = tmp_path / "picked.csv"
    run(pick, text, "--rows", "200", "--out", str(out))
    head, *lines = out.read_text("utf-8-sig").splitlines()
    assert [row["picked"].lower() == "true" for row in csv.DictReader([head, *lines])] == [
        row["picked"] for row in rows
    ]
    labels = [int(n % 10 > 0) if row["picked"] or n == 1 else "" for n, row in enumerate(rows)]
    labelled = "\n".join([f"{head},label", *map("{},{}".format, lines, labels)])
    result = run(estimate, labelled)
    assert json.loads(result.stdout)["value"] == pytest.approx(0.9, abs=0.01)
    assert "were not picked, and so are left out: 1." in result.stderr
    with pytest.raises(InputError, match="already has a column"):
        run(pick, labelled, "--rows", "10")
    with pytest.raises(InputError, match="2,000 rows"):
        run(pick, text, "--rows", "2001")


@pytest.mark.parametrize(("chance", "cause"), [("0", "must be above 0"), ("", "is empty")])
def test_a_label_needs_a_chance(run, chance, cause):
    with pytest.raises(InputError, match=f"row 3, column 'chance': {cause}"):
        run(estimate, f"predicted,label,chance\n0.5,,\n0.5,1,{chance}\n")
