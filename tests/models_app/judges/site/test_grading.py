import json

import pytest
from click.testing import CliRunner

from analysis.errors import InputError
from annotation.actions.votes import NewVote, add_votes
from benchmarks.mock_openai import MockOpenAI, asked
from models_app.bots.site.actions import add_bot
from models_app.commands.grade_study import command as grade_study
from models_app.file_commands.grade import command as grade_file
from models_app.graders.refit import fold_of
from models_app.judges.site import running
from models_app.judges.site.actions import grade_here, start_grading
from models_app.judges.site.comparison import against_people
from models_app.models import Endpoint, Run
from tests.factories import RIGHT, api_client, make_study, make_user, signed_in_client

ODD_HEDGE = {"confidence": "LO", "correctness": "WRONG"}


def vote(study, rule, count=None):
    items = study.items.order_by("pk")[:count]
    add_votes(study, [NewVote(item.pk, "w", rule(item.data["answer"])) for item in items])


def local_custom(answer):
    """These people hear "innit" as a hedge, and mark any added word wrong."""
    return ODD_HEDGE if "innit" in answer else RIGHT


@pytest.fixture
def study(db):
    rows = [
        {"question": f"Who won in {year}?", "gold_answers": ["Maria Lopez"], "answer": answer}
        for year in range(1950, 1990)
        for answer in ("Maria Lopez.", "Maria Lopez, innit.")
    ]
    return make_study(items=rows, votes_per_item=1)


def agreement(run):
    compared = against_people(Run.objects.get(pk=run.pk))
    return [compared[axis]["agreement"]["value"] for axis in ("correctness", "confidence")]


def test_grades_are_set_beside_the_labels_as_those_come(study):
    run = grade_here(study)
    assert run.predictions.count() == 80
    assert agreement(run) == [None, None]
    vote(study, local_custom, 10)
    assert agreement(run) == [0.5, 0.5]
    page = signed_in_client(make_user(study=study, role="researcher")).get("/studies/s/grading/")
    assert "<strong>50.0%</strong> of answers for correctness" in page.text
    assert page.text.count("Lopez, innit.") == 5


def test_refitting_learns_the_studys_ways_and_can_be_used_on_a_file(study, tmp_path):
    vote(study, local_custom, 60)
    saved, file = tmp_path / "saved", tmp_path / "new.csv"
    printed = CliRunner().invoke(grade_study, ["s", "--method", "refit", "--save", str(saved)])
    result = json.loads(printed.stdout)
    assert (result["graded"], result["settings"]["cross_fitted"]) == (80, True)
    assert agreement(Run.objects.get()) == [1, 1]

    file.write_text('question,gold_answers,answer\nWho won?,Ada Byron,"Ada Byron, innit."\n')
    row = json.loads(CliRunner().invoke(grade_file, [str(file), "--grader", str(saved)]).stdout)
    assert (row["predicted_correct"], row["predicted_confidence"]) == (False, "LO")


def test_no_item_is_graded_by_a_model_that_saw_its_question(study, monkeypatch):
    vote(study, local_custom)
    seen, graded = [], []
    refit, grade = running.refit, running.grade
    monkeypatch.setattr(
        running,
        "refit",
        lambda rows, *more: seen.append({r.answered.question for r in rows}) or refit(rows, *more),
    )
    monkeypatch.setattr(
        running,
        "grade",
        lambda answers, graders: (
            graded.extend(a.question in seen[-1] for a in answers) or grade(answers, graders)
        ),
    )
    grade_here(study, "refit")
    assert graded == [False] * 80
    assert len({fold_of(item.cluster, 5) for item in study.items.all()}) == len(seen) - 1


def test_too_few_labels_or_one_class_get_a_clear_error_and_no_run(study):
    vote(study, lambda answer: RIGHT, 10)
    with pytest.raises(InputError, match=r"at least 30 items .* there are 10"):
        grade_here(study, "refit")
    vote(study, lambda answer: RIGHT)
    with pytest.raises(InputError, match="one class"):
        grade_here(study, "refit")
    assert not Run.objects.exists()


def test_a_bot_judges_and_its_unreadable_replies_are_counted(study, run_jobs):
    def judge(body):
        if "1950" in asked(body):
            return "It is hard to say."
        hedged = "innit" in asked(body)
        if "Accepted answers" in asked(body):
            return "**No.**" if hedged else "Yes"
        return "It sounds like hedging." if hedged else "Confident"

    vote(study, local_custom)
    with MockOpenAI(judge) as server:
        bot = add_bot(study, "openai:m", endpoint=Endpoint.objects.create(base_url=server.url))
        with pytest.raises(InputError, match="an owner"):
            start_grading(study, make_user("res", study, "researcher"), "judge", bot)
        start_grading(study, make_user(study=study), "judge", bot)
        (job,) = run_jobs()
    assert "4 of the judge’s 160 replies held no verdict" in job.result["message"]
    assert agreement(Run.objects.get()) == [79 / 80, 79 / 80]


def test_the_api_grades_and_hands_over_predictions_and_graders(study, run_jobs):
    vote(study, local_custom)
    api, base = api_client(make_user(study=study, role="researcher")), "/api/v1/studies/s"
    assert api.post(f"{base}/gradings", {"method": "refit"}, "json").status_code == 202
    run_jobs()
    (grading,) = api.get(f"{base}/gradings").json()["results"]
    assert grading["against_people"]["correctness"]["counts"] == [[40, 0], [0, 40]]
    rows = api.get(f"{base}/runs/{grading['run']}/predictions").json()["results"]
    assert {row["item"]: row["values"]["predicted_correct"] for row in rows}["i1"] is False
    assert b"".join(api.get(f"{base}/gradings/{grading['run']}/download")).startswith(b"PK")
    folder = api.post(f"{base}/gradings", {"method": "encoder", "encoder": "../m"}, "json")
    assert "Only a site admin" in folder.json()["detail"]
