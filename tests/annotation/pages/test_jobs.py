import pytest
from playwright.sync_api import expect

from jobs.models import Job
from tests.factories import api_client, make_study, make_user, signed_in_client

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    return make_study()


@pytest.fixture
def job(study):
    return Job.objects.create(kind="sum", queue="default", title="Add up", scope=study.scope)


def test_a_researcher_watches_a_job_and_an_owner_stops_and_resumes_it(study, job):
    researcher = signed_in_client(make_user("bo", study, "researcher"))
    url = f"/jobs/{job.pk}/"
    assert "No worker is running" in researcher.get(url).text
    assert researcher.post(url, {"action": "cancel"}).status_code == 403
    owner = make_user(study=study)
    assert "Cancelled" in signed_in_client(owner).post(url, {"action": "cancel"}, follow=True).text
    assert api_client(owner).post(f"/api/v1/jobs/{job.pk}/resume").json()["status"] == "queued"


def test_a_job_outside_any_study_is_for_whoever_started_it():
    starter, other = make_user("ada"), make_user("bo")
    job = Job.objects.create(kind="sum", queue="default", title="Add up", user=starter)
    codes = [signed_in_client(u).get(f"/jobs/{job.pk}/").status_code for u in (starter, other)]
    assert codes == [200, 404]


@pytest.mark.browser
def test_the_page_follows_a_job_to_its_end(study, job, new_page):
    page = new_page(make_user(study=study))
    page.goto(f"/jobs/{job.pk}/")
    Job.objects.update(status="split", done=3, total=12, stage="Adding")
    expect(page.get_by_text("Adding: 3 of 12")).to_be_visible()
    Job.objects.update(status="done", result={"message": "It is 78.", "url": "/studies/s/"})
    expect(page.get_by_role("link", name="See the result")).to_be_visible()
