import pytest

from annotation.actions.items import NewItem, add_items
from annotation.actions.studies import create_study
from annotation.models import Study
from jobs import actions as jobs
from models_app.judges.site import running
from models_app.judges.site.actions import start_judge
from models_app.models import Prediction
from models_app.topics.site.judge import TopicModel
from tests.browsing import form_on
from tests.factories import api_client, give_votes, make_study, make_user, signed_in_client

pytestmark = [pytest.mark.model, pytest.mark.django_db, pytest.mark.usefixtures("small_encoder")]

TURNS = [
    ("My beagle loves long walks", "animals", "animals/dogs", "Animals"),
    ("The kitten <b>purrs</b> all day", "animals", "animals/pets", "animals"),
    ("Is it going to rain in Leeds?", "weather", None, "phatic"),
    ("Set an alarm for six", "music", None, "other"),
]


def start_topics(study):
    return start_judge(TopicModel.draft(study, None))


@pytest.fixture
def study():
    study = create_study("s", "topic", votes_per_item=1)
    add_items(
        study,
        (NewItem(f"i{n}", {"text": turn[0]}, {"cobot": turn[3]}) for n, turn in enumerate(TURNS)),
    )
    for n, (_, topic, subtopic, _) in enumerate(TURNS):
        give_votes(study, f"i{n}", {"topic": topic, "subtopic": subtopic, "proposal": None})
    return study


def test_the_api_scores_a_run_against_people_and_silver_labels(study, run_jobs):
    api = api_client(make_user(study=study, role="researcher"))
    assert api.post("/api/v1/studies/s/topics", {}).status_code == 202
    address = f"/api/v1/studies/s/topics/{run_jobs()[-1].result['run']}"
    run = api.get(address).json()
    assert run["references"] == ["people", "column:cobot"]
    (model,) = run["scores"]["models"]
    assert (model["accuracy"]["value"], model["subtopic_accuracy"]["value"]) == (0.75, 0.5)
    silver = api.get(address, {"against": "column:cobot"}).json()["scores"]
    assert (silver["models"][0]["accuracy"]["value"], silver["outside_taxonomy"]) == (1, 1)
    first = api.get(f"{address}/predictions").json()["results"][0]
    assert (first["item"], first["values"]["predicted_id"]) == ("i0", "animals/dogs")

    asked = {"rival": "column:cobot", "slug": "labels", "only_differing": True}
    assert api.post(f"{address}/comparison", asked).status_code == 201
    (item,) = Study.objects.get(slug="labels", task="compare").items.all()
    assert (item.data["a"], item.data["b"]) == ("weather", "phatic")
    assert api.delete(address).status_code == 403


def test_an_item_that_is_set_aside_leaves_the_counts(study, run_jobs):
    user = make_user(study=study)
    api, client = api_client(user), signed_in_client(user)
    start_topics(study)
    run_jobs()
    for item, left in zip(study.items.order_by("pk"), (3, 2, 1, 0), strict=True):
        api.put(f"/api/v1/studies/s/items/{item.pk}/aside", {"aside": True})
        results = api.get("/api/v1/studies/s/topics").json()["results"][0]["results"]
        assert results["items"] == sum(topic["items"] for topic in results["topics"]) == left
        assert f" {left} item" in client.get("/studies/s/topics/").text


def test_bad_requests_start_nothing(study):
    api = api_client(make_user(study=study))
    for body in ({"threshold": 2}, {"taxonomy": ["a"]}, {"model": "../a/folder"}):
        assert api.post("/api/v1/studies/s/topics", body).status_code == 400
    assert api_client(make_user("eve")).get("/api/v1/studies/s/topics").status_code == 404


def test_a_cancelled_job_resumes_in_chunks_without_duplicates(run_jobs, monkeypatch):
    monkeypatch.setattr(TopicModel, "sizes", (4, 2))
    job, rows = start_topics(make_study(items=7)), running.store

    def cancel_once(*args):
        if Prediction.objects.count() == 2:
            monkeypatch.setattr(running, "store", rows)
            jobs.cancel(job)
        return rows(*args)

    monkeypatch.setattr(running, "store", cancel_once)
    run_jobs()
    assert 0 < Prediction.objects.count() < 7
    job.refresh_from_db()
    jobs.resume(job)
    run_jobs()
    job.refresh_from_db()
    assert job.result["message"] == "Classified 7 items."
    assert {p.values["predicted_topic"] for p in Prediction.objects.all()} == {"science"}


def test_classifying_again_keeps_the_taxonomy_and_takes_in_late_items(run_jobs):
    study = make_study(items=2)
    client, page = signed_in_client(make_user(study=study)), "/studies/s/topics/"
    form_on(client, page, "Classify").send("Classify", taxonomy="sums: [adding]\ncooking:")
    run_jobs()
    add_items(study, [NewItem("late", study.items.first().data)])
    form_on(client, page, "Classify").send("Classify")
    assert run_jobs()[0].result["message"] == "Classified 3 items."
    names = [topic["name"] for topic in study.runs.get().settings["taxonomy"]]
    assert names == ["sums", "cooking", "other"]


def test_votes_teach_the_model_a_studys_own_convention(run_jobs):
    rooms = ["kitchen", "hall", "garage", "bedroom", "attic", "porch", "office", "cellar"]
    texts = [
        f"{verb} the {room} lights" for room in rooms for verb in ("Dim", "Turn on", "Kill", "Fade")
    ]
    items = [{"text": text} for text in [*texts, "Switch off the bathroom lights"]]
    study = make_study(task="topic", items=items, votes_per_item=1)
    for n in range(len(texts)):
        give_votes(study, f"i{n}", {"topic": "science", "subtopic": None, "proposal": None})
    start_topics(study)
    run_jobs()
    run = study.runs.get()
    assert run.results["head"][0]["used"]
    assert run.predictions.get(item__key="i32").values["predicted_topic"] == "science"


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_the_page(study, run_jobs, new_page, assert_accessible):
    user = make_user(study=study)
    page = new_page(user)
    page.goto("/studies/s/topics/")
    with page.expect_navigation():
        page.get_by_role("button", name="Classify").click()
    run_jobs()
    page.goto("/studies/s/topics/")
    assert "matches people’s labels on 75.0%" in page.locator(".finding").inner_text()
    page.locator(".js-plotly-plot").first.wait_for()
    assert_accessible(page)
    page.get_by_role("link", name="animals", exact=True).first.click()
    page.get_by_text("The kitten <b>purrs</b> all day").wait_for()
    saved = signed_in_client(user).get(f"/studies/s/topics/{study.runs.get().pk}/html")
    assert b"F1 by topic and threshold" in saved.content
