"""The report of imported answers, which no model has graded yet."""

import pytest

from annotation.actions.items import NewItem, add_items
from jobs.actions import cancel
from jobs.models import Job
from models_app.models import Run
from tests.factories import confidence_item, make_study, make_user, signed_in_client
from tests.models_app.judges.site.judging import grade_here

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    return make_study(items=4)


@pytest.fixture
def read(study):
    client = signed_in_client(make_user(study=study, role="researcher"))
    return lambda: client.get("/studies/s/report/").text


def test_reading_it_has_them_graded_once(study, read, run_jobs):
    assert "Grading" in read()
    read()
    assert len(run_jobs()) == 1
    assert "Judged by a model, parrot is right in" in read()
    assert not run_jobs()

    add_items(study, [NewItem("late", confidence_item(9))])
    read()
    [job] = run_jobs()
    assert job.result["message"] == "Graded 5 answers."


def test_a_cancelled_grading_stays_so(read):
    read()
    cancel(Job.objects.get())
    assert "Cancelled" in read()
    assert not Job.objects.active().exists()


def test_a_chosen_grader_is_not_replaced(study, read, run_jobs):
    chosen = grade_here(study, "paper")
    add_items(study, [NewItem("late", confidence_item(9))])
    assert "No model has judged 1 of the 5 items" in read()
    run_jobs()
    assert (Run.objects.get(), chosen.predictions.count()) == (chosen, 5)
