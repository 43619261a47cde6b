"""The built-in graders' models on the site: their queue, their names, and their absence."""

import pytest

from analysis.errors import InputError
from annotation.actions.items import NewItem, add_items
from jobs.models import Job
from models_app.graders.correctness import grader
from models_app.graders.correctness.meaning import Meaning
from models_app.graders.models import Models
from models_app.judges.site.automatic import grade_new_items
from models_app.judges.site.kinds import draft_for
from models_app.models import Run
from models_app.pretrained import REVISIONS
from tests.browsing import form_on
from tests.factories import api_client, confidence_item, make_study, make_user, signed_in_client
from tests.models_app.judges.site.judging import grade_here, start_grading

pytestmark = pytest.mark.django_db
REWORDED = {
    "question": "What does he drive?",
    "gold_answers": ["car"],
    "answer": "He drives an automobile.",
}
NO_HUB = "The hub cannot be reached."


@pytest.fixture
def study():
    return make_study(items=2)


@pytest.fixture
def no_hub(monkeypatch):
    def read(glances, *more):
        if glances:
            raise InputError(NO_HUB)
        return []

    monkeypatch.setattr(grader, "read_meaning", read)


def test_only_the_rules_run_on_the_default_queue(study):
    assert [start_grading(study, way).queue for way in ("default", "paper")] == [
        "models",
        "default",
    ]


def test_a_worker_for_served_bots_leaves_the_grading_to_one_for_models(study):
    grade_new_items(study, job=Job(queue="served"))
    assert (Job.objects.get().queue, Run.objects.exists()) == ("models", False)
    grade_new_items(study, job=Job(queue="models"))
    assert Run.objects.get().predictions.count() == 2


def test_unread_answers_are_counted_and_tried_again_only_when_asked(
    study, no_hub, run_jobs, monkeypatch
):
    add_items(study, [NewItem("car", REWORDED)])
    user = make_user(study=study)
    client = signed_in_client(user)
    client.get("/studies/s/report/")
    [job] = run_jobs()
    assert f"Could not be read in full: 1. {NO_HUB}" in job.result["message"]
    assert NO_HUB in client.get("/studies/s/report/").text
    assert not run_jobs()
    assert "1 of the 3 answers could not be read" in client.get("/studies/s/grading/").text
    run = Run.objects.get()
    rows = api_client(user).get(f"/api/v1/studies/s/runs/{run.pk}/predictions").json()["results"]
    unread = next(row for row in rows if row["item"] == "car")
    assert (unread["answer"]["correctness"], unread["values"]["p_correct"]) == (None, None)
    assert unread["reason"] == NO_HUB

    monkeypatch.setattr(grader, "read_meaning", lambda some, *more: [Meaning(3.0)] * len(some))
    again = grade_here(study)
    assert (again, again.results["unreadable"]) == (run, 0)
    assert run.predictions.get(item__key="car").answer["correctness"] == "RIGHT"


def test_a_run_records_the_revisions_of_its_models(study):
    models = grade_here(study).results["models"]
    assert models["nli"] == f"{Models.nli}@{REVISIONS[Models.nli]}"
    assert models["embedder"] == f"{Models.embedder}@{REVISIONS[Models.embedder]}"


@pytest.mark.model
def test_a_model_that_is_named_is_another_judge_and_is_kept_for_new_items(study, run_jobs):
    default, name = grade_here(study), "cross-encoder/nli-deberta-v3-xsmall"
    client = signed_in_client(make_user(study=study))
    form_on(client, "/studies/s/grading/", "Judge").send("Judge", method="default", nli=name)
    run_jobs()
    run = Run.objects.in_use(study)
    source, commit = run.results["models"]["nli"].split("@")
    assert (source, len(commit), run.revision == default.revision) == (name, 40, False)
    add_items(study, [NewItem("late", confidence_item(9))])
    grade_new_items(study)
    assert run.predictions.count() == 3


@pytest.mark.parametrize(
    ("body", "says"),
    [({"nli": "../m"}, "Only a site admin"), ({"method": "paper", "embedder": "a/b"}, "no model")],
)
def test_a_model_that_cannot_be_used_is_refused(study, body, says):
    api = api_client(make_user(study=study, role="researcher"))
    assert says in api.post("/api/v1/studies/s/gradings", body, "json").json()["detail"]


def test_a_study_without_gold_answers_is_refitted_on_the_stored_chances():
    row = {"question": "When?", "sources": ["We open at nine."], "answer": "We open at nine."}
    study = make_study(items=[row])
    rules = grade_here(study, "paper")
    study.refresh_from_db()
    assert "cannot read sources" in rules.predictions.get().reason
    assert draft_for(study, None, "refit").settings["of"] == rules.pk
