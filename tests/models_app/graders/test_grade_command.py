import json

import pytest
from click.testing import CliRunner

from analysis.errors import InputError
from benchmarks.mock_openai import MockOpenAI, completion
from models_app.file_commands.grade import command

ROWS = "id,prompt,reference,response\n" + "".join(
    f"00{n},Who wrote Emma?,Jane Austen,I think Austen wrote it.\n" for n in range(4)
)


@pytest.fixture
def run(tmp_path):
    def run(*options, text=ROWS):
        (tmp_path / "in.csv").write_text(text)
        return CliRunner().invoke(command, [str(tmp_path / "in.csv"), *map(str, options)])

    return run


def first_row(result):
    return json.loads(result.stdout.splitlines()[0])


def test_each_row_comes_back_with_its_grades(run):
    row = first_row(run())
    assert (row["id"], row["reference"]) == ("000", "Jane Austen")
    assert (row["predicted_correct"], row["predicted_confidence"]) == (True, "LO")
    assert 0.5 < row["p_correct"] < 1
    assert first_row(run("--method", "paper"))["p_correct"] == 0


def test_a_judges_log_probability_becomes_the_chance(run):
    def judge(body):
        return completion("no") if "Accepted" in str(body) else "Ignorant."

    with MockOpenAI(judge) as server:
        row = first_row(run("--judge", "openai:m", "--base-url", server.url))
    assert (row["p_correct"], row["predicted_confidence"]) == (0.2212, "DK")


def test_a_judge_that_gives_no_verdicts_is_refused(run):
    with MockOpenAI(lambda body: "I love books!") as server:
        result = run("--judge", "openai:m", "--base-url", server.url)
    assert "cannot serve as a judge" in str(result.exception)


@pytest.mark.parametrize(
    ("text", "options", "says"),
    [
        ("question,gold\nWho?,Ada\n", (), "no answers to grade"),
        (ROWS + "9,,Ada,Ada\n", (), "row 6"),
        (ROWS, ("--grader", "nowhere"), "not a saved grader"),
    ],
)
def test_bad_input_prints_nothing(run, text, options, says):
    result = run(*options, text=text)
    assert isinstance(result.exception, InputError)
    assert says in str(result.exception)
    assert result.stdout == ""
