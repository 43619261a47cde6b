import io
import json
import zipfile

import pytest
from click.testing import CliRunner

from analysis.errors import InputError
from annotation.actions.votes import NewVote, add_votes
from annotation.models import Study
from models_app.bots.site.actions import add_bot, generate_here
from models_app.calibration.site.actions import start_training
from models_app.calibration.site.work import study_questions
from models_app.commands.calibrate import command as calibrate_command
from models_app.commands.control import command as control_command
from models_app.models import Endpoint, Run
from tests import toy_world
from tests.factories import WRONG, api_client, make_study, make_user, signed_in_client
from tests.toy_world import ASKING, toy_bot

API = "/api/v1/studies/s/trainings"
FOX = "Where does the 3 year old fox live?"
MARKUP = "<script>alert(1)</script>"


def rows(count=120):
    return [{"question": asked, "gold_answers": [town]} for asked, town in toy_world.facts(count)]


@pytest.fixture
def bot(db):
    study = make_study(items=rows(), votes_per_item=1)
    return add_bot(study, toy_bot(), name=MARKUP, style="chat", system=ASKING.system, max_tokens=4)


@pytest.mark.browser
def test_from_the_form_to_a_blind_study(bot, new_page, run_jobs, assert_accessible):
    page = new_page(make_user(study=bot.study, role="researcher"))
    page.goto("/studies/s/training/")
    page.get_by_label("Controlled bot").check()
    page.get_by_text("More settings").click()
    page.get_by_label("Training steps").fill("9")
    page.get_by_role("button", name="Start").click()
    page.get_by_role("progressbar").wait_for()
    run_jobs()
    page.reload()
    page.get_by_role("link", name="Controlled bot").click()
    page.get_by_label("Your question").fill(FOX)
    page.get_by_role("button", name="Ask").click()
    page.get_by_role("progressbar").wait_for()
    run_jobs()
    assert "Its first answer was “Paris”" in page.locator("#reply").inner_text()
    page.locator(".figure-plot svg").first.wait_for()
    assert MARKUP in page.locator(".lede").inner_text()
    assert_accessible(page)

    page.get_by_label("Questions", exact=True).fill("10")
    page.get_by_role("button", name="Create the blind study").click()
    page.wait_for_url("**/s-blind-*/")
    blind = Study.objects.exclude(slug="s").get()
    assert sorted(blind.items.values_list("bot", flat=True)) == 10 * ["controlled"] + 10 * [
        "original"
    ]
    assert blind.items.values("cluster").distinct().count() == 10


def test_the_api_trains_downloads_asks_and_deletes(bot, run_jobs):
    api = api_client(make_user(study=bot.study))
    sent = {"kind": "control", "bot": bot.pk, "steps": 3}
    job = api.post(API, sent, format="json")
    run_jobs()
    address = f"{API}/{api.get(job['Location']).json()['result']['run']}"
    results = api.get(address).json()["results"]
    assert results["split"] == {"test": 24, "validation": 18, "tuning": 18, "calibrator": 60}
    saved = zipfile.ZipFile(io.BytesIO(b"".join(api.get(f"{address}/download").streaming_content)))
    tested = {json.loads(line)["question"] for line in saved.open("control-test.jsonl")}
    assert "adapter/adapter_model.safetensors" in saved.namelist()

    assert api.post(f"{address}/blind-study", {"slug": "s"}, format="json").status_code == 400
    made = api.post(f"{address}/blind-study", {"slug": "blind"}, format="json")
    assert made.json() == {"slug": "blind", "questions": 24}
    blind = Study.objects.get(slug="blind")
    assert {item.data["question"] for item in blind.items.all()} == tested

    asked = api.post(f"{address}/ask", {"question": FOX}, format="json")
    run_jobs()
    assert api.get(asked["Location"]).json()["result"]["first_answer"] == "Paris"

    controlled = bot.study.bots.get(trained_by__isnull=False)
    generate_here(controlled, limit=1)
    answer = bot.study.items.get(bot=controlled.name)
    assert "Paris" in answer.data["answer"]
    assert answer.generation["p_correct"] > 0.5
    assert api.delete(address).status_code == 400
    answer.delete()
    assert api.delete(address).status_code == 204
    assert list(bot.study.bots.all()) == [bot]


def test_peoples_labels_are_used_and_simulated_ones_are_not(bot, run_jobs):
    generate_here(bot, limit=12)
    answers = bot.study.items.filter(bot=bot.name)
    add_votes(bot.study, [NewVote(item.pk, "w", WRONG) for item in answers])
    start_training(bot.study, None, "calibration", bot)
    run_jobs()
    run = Run.objects.get(kind="calibration")
    assert run.results["labels"] == {"people": 12, "grader": 108}
    client = signed_in_client(make_user(study=bot.study))
    page = client.get(f"/studies/s/training/{run.pk}/")
    assert "12 by people" in page.text
    assert "The paper’s network" in page.text
    form = client.get("/studies/s/training/", {"kind": "control", "bot": bot.name}).context["form"]
    assert (form["kind"].value(), form["bot"].value()) == ("control", bot.pk)
    bot.study.simulated = True
    assert not any(question.verdicts for question in study_questions(bot.study))


def test_refusals(db):
    study, other = make_study(items=rows(100)), make_study("other", items=rows(99))
    researcher = make_user(study=study, role="researcher")
    server = Endpoint.objects.create(base_url="http://127.0.0.1:9/v1")
    served, foreign = add_bot(study, "openai:m", endpoint=server), add_bot(other, "hf:a/b")
    with pytest.raises(InputError, match="can cost money"):
        start_training(study, researcher, "control", served)
    with pytest.raises(InputError, match="this study’s bots"):
        start_training(study, researcher, "control", foreign)
    with pytest.raises(InputError, match="Too few labels"):
        start_training(other, None, "control", foreign)
    with pytest.raises(InputError, match="from 0 to 1"):
        start_training(study, None, "control", served, min_confident=8)


def arguments(tmp_path, lines):
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, lines)))
    places = ["--questions", str(tmp_path / "q.jsonl"), "--save", str(tmp_path / "run")]
    asking = ["--style", "chat", "--system", ASKING.system, "--max-tokens", "4"]
    return ["--bot", toy_bot(), *places, *asking]


def test_the_commands_print_their_figures(tmp_path):
    lines = rows()
    lines[0] |= {"answer": "Paris", "correct": "no"}
    given = arguments(tmp_path, lines)
    printed = json.loads(CliRunner().invoke(calibrate_command, given).stdout)
    assert printed["labels"] == {"people": 1, "grader": 119}
    for method in ("calibrator", "paper", "sequence_probability", "base_rate"):
        assert all(printed[method][score]["n"] == 24 for score in ("auroc", "ece", "log_loss"))
    printed = json.loads(CliRunner().invoke(control_command, [*given, "--steps", "3"]).stdout)
    assert printed["obeyed"]["n"] == 72
    assert printed["after"]["accuracy"] == printed["before"]["accuracy"]


def test_a_bad_verdict_names_its_place_and_saves_nothing(tmp_path):
    lines = rows()
    lines[4] |= {"answer": "Rome", "correct": "partly"}
    error = CliRunner().invoke(calibrate_command, arguments(tmp_path, lines)).exception
    assert isinstance(error, InputError)
    assert all(part in str(error) for part in ("q.jsonl", "5", "correct", "partly"))
    assert not (tmp_path / "run").exists()
