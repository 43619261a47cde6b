"""The main job in a browser: a real bot's answers, judged by three people, in a report."""

import csv
import json

import pytest
from playwright.sync_api import expect

from annotation.models import Study
from models_app.graders.match import is_match
from tests.annotating import pass_onboarding, vote_on_batch
from tests.factories import make_user

QUESTIONS = {
    "What is the capital of France?": "Paris",
    "Which planet is known as the Red Planet?": "Mars",
    "Which Danish king fell at the battle of Fodevig?": "Magnus",
    "What was the name of Tycho Brahe’s observatory?": "Uraniborg",
}
MODEL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"
PATIENCE = 280_000


def menu(page, name):
    page.get_by_role("navigation", name="Study").get_by_role("link", name=name, exact=True).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def set_up_study(page, file, model, columns=()):
    page.goto("/")
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill("a long test password")
    press(page, "Sign in")
    page.get_by_role("link", name="Create a study").click()
    page.locator("[name=name]").fill("Quiz")
    press(page, "Create the study")

    page.get_by_role("link", name="Upload your items").click()
    page.get_by_label("File").set_input_files(file)
    press(page, "Preview")
    for field, column in columns:
        page.get_by_label(field).select_option(column)
    expect(page.locator("#verdict .success")).to_be_visible()
    press(page, "Import")
    page.get_by_role("link", name="See the result").wait_for(timeout=PATIENCE)

    menu(page, "Bots")
    page.locator("[name=model]").fill(model)
    press(page, "Add and generate")
    menu(page, "Overview")
    expect(page.locator("[id^=job-]")).to_have_count(0, timeout=PATIENCE)

    menu(page, "Annotators")
    press(page, "Make links")
    links = page.locator("#links code").all_inner_texts()
    menu(page, "Overview")
    press(page, "Open the study")
    return Study.objects.get(slug="quiz"), links


def judge(new_page, study, links, count):
    """Two people judge by the gold answer and the third says the opposite. Returns the verdicts."""
    items = {item.data["question"]: item for item in study.items.filter(kind="item")}
    verdicts = {}
    for number, link in enumerate(links):

        def choose(shown, contrary=number == 2):
            item = items[shown["question"]]
            right = is_match(shown["question"], item.data["gold_answers"], shown["answer"])
            verdicts[item.key] = right
            return {"confidence": "HI", "correctness": "WRONG" if right == contrary else "RIGHT"}

        page = new_page()
        pass_onboarding(page, study, link)
        vote_on_batch(page, study, choose, count)
        page.close()
    return verdicts


def check_results(page, verdicts):
    accuracy = sum(verdicts.values()) / len(verdicts)
    menu(page, "Report")
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    [bot] = page.request.get("/api/v1/studies/quiz/report").json()["bots"].values()
    assert bot["accuracy"]["source"] == "people"
    assert (bot["accuracy"]["value"], bot["accuracy"]["n"]) == (accuracy, len(verdicts))
    assert bot["confidently_wrong"]["value"] == pytest.approx(1 - accuracy)
    expect(page.get_by_text(f"{accuracy:.1%}").first).to_be_visible()

    menu(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON Lines").first.click()
    labels = map(json.loads, download.value.path().read_text().splitlines())
    agreed = {row["item"]: row["correctness"] for row in labels if row["status"] == "agreed"}
    assert agreed == {key: "RIGHT" if right else "WRONG" for key, right in verdicts.items()}


@pytest.mark.browser
@pytest.mark.model
@pytest.mark.timeout(900)
def test_from_a_spreadsheet_to_a_report(worker, new_page, tmp_path):
    make_user(is_superuser=True)
    with (tmp_path / "quiz.csv").open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("Question", "Facit"), *QUESTIONS.items()])
    page = new_page()
    study, links = set_up_study(page, tmp_path / "quiz.csv", MODEL, [("Correct answer", "Facit")])
    verdicts = judge(new_page, study, links, len(QUESTIONS))
    assert set(verdicts.values()) == {True, False}
    check_results(page, verdicts)
