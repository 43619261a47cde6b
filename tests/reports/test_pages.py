"""The report and the plan through their pages, the API and the command."""

import io
import json
import re
from html import unescape
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from click.testing import CliRunner

from annotation.actions.items import NewItem, add_items
from jobs.models import Job
from models_app.judges.site.automatic import grade_new_items
from reports import stored
from reports.commands import report as report_command
from reports.commands import sample as sample_command
from reports.sampling import draw_sample
from tests.browsing import Page, form_on
from tests.factories import (
    RIGHT,
    WRONG,
    Voter,
    api_client,
    confidence_item,
    make_study,
    make_user,
    signed_in_client,
)
from tests.reports.studies import add_run, careful, generous, two_bots, vote_on

pytestmark = pytest.mark.django_db

PAGE, API = "/studies/s/report/", "/api/v1/studies/s/"
CODE = r"<script>alert(1)</script> \input{x} 50% & $_"


@pytest.fixture
def study():
    study = two_bots(20)
    vote_on(study, study.items.all(), careful)
    return study


def test_the_page_the_api_and_the_command_give_one_report(study):
    user = make_user(study=study, role="researcher")
    printed = json.loads(CliRunner().invoke(report_command.command, ["s"]).stdout)
    assert api_client(user).get(f"{API}report").json() == printed
    client = signed_in_client(user)
    assert client.get(PAGE, {"download": "json"}).json() == printed
    assert printed["finding"] in client.get(PAGE).text


def test_a_snapshot_keeps_its_figures_and_its_items(study):
    user = make_user(study=study)
    api = api_client(user)
    kept = api.post(f"{API}snapshots", {"name": "Draft"}, format="json").json()
    address = f"{API}snapshots/{kept['id']}"
    before = api.get(address).json()
    study.votes.update(answer=WRONG)
    study.touch()
    assert api.get(f"{API}report").json()["bots"]["owl"]["accuracy"]["value"] == 0
    assert api.get(address).json() == before

    chart = next(
        b for b in api.get(address, {"download": "document"}).json()["blocks"] if "figure" in b
    )
    link = chart["figure"]["data"][0]["meta"]["links"][0]
    right = study.items.filter(bot="owl", extra__truth=True).count()
    assert api.get(f"{address}/{link.rstrip('/')}").json()["count"] == right
    client = signed_in_client(user)
    assert f"{right} items" in client.get(f"{PAGE}snapshots/{kept['id']}/{link}").text
    assert f"{right} items" in client.get(f"{PAGE}{link}").text  # From a page that is still open.
    assert api.delete(address).status_code == 204
    assert api.get(f"{API}snapshots").json()["results"] == []


def test_downloads_and_snapshots_are_the_report_on_screen(study, monkeypatch):
    user = make_user(study=study)
    client, api = signed_in_client(user), api_client(user)
    page = client.get(PAGE)
    keep, shown = Page(page).form("Keep a snapshot"), page.context["report"].figures
    link = PAGE + unescape(re.search(r'href="(\?download=json[^"]*)"', page.text)[1])
    study.votes.update(answer=WRONG)
    study.touch()
    assert api.get(f"{API}report").json()["bots"]["owl"]["accuracy"]["value"] == 0

    assert client.get(link).json() == shown
    assert api.get(f"{API}report", {"at": shown["computed_at"]}).json() == shown
    keep.send("Keep a snapshot")
    api.post(f"{API}snapshots", {"at": shown["computed_at"]}, format="json")
    assert stored.snapshots(study).get().figures == shown

    monkeypatch.setattr(stored, "KEPT", 1)
    stored.compute(study)
    assert "no longer stored" in client.get(link, follow=True).text
    assert stored.snapshots(study).get().figures == shown


def test_users_text_stays_text_in_every_download():
    study = make_study(name=CODE, simulated=True)
    bots = (CODE, "[b]")
    add_items(
        study,
        (
            NewItem(f"{n}{b}", confidence_item(n, b) | {"answer": CODE})
            for n in range(3)
            for b in bots
        ),
    )
    vote_on(study, study.items.all(), lambda item, _: WRONG)
    client = signed_in_client(make_user(study=study))
    html, latex, svg = (client.get(PAGE, {"download": kind}) for kind in ("html", "latex", "svg"))
    assert "<script" not in html.text
    assert "href=" not in html.text
    assert "&lt;script&gt;" in html.text
    assert "<script>alert" not in client.get(PAGE).text
    assert r"\input{" not in latex.text
    assert r"\textbackslash{}input\{x\} 50\% \& \$\_" in latex.text
    assert latex.text.count("votes are simulated") == latex.text.count(r"\caption")
    archive = ZipFile(io.BytesIO(svg.content))
    assert archive.namelist()
    for name in archive.namelist():
        assert "simulated" in ElementTree.fromstring(archive.read(name)).find("{*}title").text


def test_a_large_report_is_computed_on_the_worker_and_rests_between_votes(monkeypatch, run_jobs):
    monkeypatch.setattr(stored, "LARGE", 2)
    study = make_study(items=3, votes_per_item=1)
    grade_new_items(study)
    user = make_user(study=study)
    api, client = api_client(user), signed_in_client(user)
    assert api.get(f"{API}report").status_code == 202
    assert "Compute the report" in client.get(PAGE).text
    run_jobs()
    assert api.get(f"{API}report").json()["counts"]["votes"] == 0

    Voter(study).vote_on_all(RIGHT)
    assert "The data has changed" in client.get(PAGE).text
    assert Job.objects.count() == 1
    client.post(PAGE)
    run_jobs()
    assert api.get(f"{API}report").json()["counts"]["votes"] == 3

    assert api.get(f"{API}report", {"by": "colour"}).status_code == 400


def test_bad_requests_get_a_clear_answer(study):
    api = api_client(make_user(study=study))
    assert "no column 'colour'" in api.get(f"{API}report", {"by": "colour"}).text
    for query in ("report?download=pdf", "plan?margin=0", "plan?margin=nan", "plan?fee=-1"):
        assert api.get(API + query).status_code == 400
    assert api.post(f"{API}samples", {"questions": 0}).status_code == 400
    assert not study.samples.exists()


def test_only_an_owner_draws_the_planned_sample():
    study = two_bots(150)
    researcher = make_user("rae", study, "researcher")
    planned = api_client(researcher).get(f"{API}plan", {"margin": 0.1}).json()
    assert planned["questions"] == pytest.approx(96, abs=4)
    assert planned == json.loads(
        CliRunner().invoke(sample_command.command, ["plan", "s", "--margin", "0.1"]).stdout
    )
    assert signed_in_client(researcher).post("/studies/s/plan/", {"margin": 10}).status_code == 403
    page = signed_in_client(make_user(study=study)).post(
        "/studies/s/plan/", {"margin": 10}, follow=True
    )
    assert f"0 of {planned['items']} items are judged" in page.text
    assert study.items.filter(target=3).count() == planned["items"]


def test_an_older_plan_page_does_not_replace_a_newer_sample(study):
    client = signed_in_client(make_user(study=study))
    older = form_on(client, "/studies/s/plan/?margin=40", "Draw this random sample")
    newer = draw_sample(study, 15)
    assert "out of date" in older.send("Draw this random sample").text
    assert study.samples.get() == newer


def test_a_sample_keeps_its_judge_until_the_owner_says_otherwise():
    study = two_bots(20)
    add_run(study, generous)
    drawn = set(draw_sample(study, 12).items.all())
    newer = add_run(study, generous)
    client = signed_in_client(make_user(study=study))
    assert "the judge that the sample was drawn with" in client.get(PAGE).text
    form_on(client, "/studies/s/plan/", "Correct the judge now in use").send(
        "Correct the judge now in use"
    )
    sample = study.samples.latest("pk")
    assert (set(sample.items.all()), sample.details["runs"]) == (drawn, {"grading": newer.pk})
    assert "the judge that the sample was drawn with" not in client.get(PAGE).text
