"""The methods paragraph says what the study recorded."""

from decimal import Decimal

import pytest
from django.utils import timezone

from annotation.actions.items import NewItem, add_items
from annotation.models import Study
from models_app.bots.prompts import messages
from models_app.bots.protocol import BotSettings
from reports import stored
from reports.sampling import draw_sample, goals
from tests.factories import RIGHT, Voter, give_votes, make_study
from tests.reports.releases import two_releases
from tests.reports.studies import add_run, generous, two_bots

pytestmark = pytest.mark.django_db


def methods(study):
    return stored.compute(Study.objects.get(pk=study.pk)).figures["methods"]


def test_it_has_each_bots_prompt_and_whole_revision():
    study = make_study(items=1)
    assert "no record of the prompts" in methods(study)
    for name, system, revision in (("old", "", "a1" * 20), ("new", "Be\nkind.", "chat-2026-08-06")):
        settings = {"name": name, "prompt": messages("{question}", BotSettings(system=system))}
        settings |= {"settings": {"temperature": 0.5}, "refused": ["temperature"] * bool(system)}
        run = {"model": "m", "revision": revision, "settings": settings}
        study.runs.create(kind="generation", finished_at=timezone.now(), **run)
    said = methods(study)
    assert "m (revision a1a1a1a1a1a1, temperature 0.5), given the question with no other" in said
    assert "chat-2026-08-06), with the prompt “system: Be kind. / user: {question}”." in said
    assert "no record of the prompts of parrot." in said


def test_it_has_the_pilot_and_the_pay():
    study = make_study(items=2, phase="pilot", pay_per_vote=Decimal("0.05"), hourly_rate=12)
    Voter(study).vote_on_all(RIGHT)
    assert "figures of the study’s pilot" in methods(study)
    assert "Pay was 0.05 USD a vote" in methods(study)
    assert "The stated pay was 12.00 USD an hour." in methods(study)
    Study.objects.update(phase="main")
    assert "In a pilot, 1 annotator gave 2 votes on 2 items" in methods(study)


def test_it_says_what_was_not_recorded():
    study = make_study(items=1)
    give_votes(study, study.items.get().key, RIGHT)
    assert "No pilot was recorded." in methods(study)
    assert "No pay was recorded." in methods(study)


def test_it_has_unequal_chances_and_the_judge_that_was_frozen():
    study = two_bots(40)
    add_run(study, lambda item: doubtful(generous(item), item), method="first")
    draw_sample(study, 30)
    add_run(study, generous, judge="j", bot="openai:big", guidelines="", instructions="Be strict.")
    said = methods(study)
    assert "Chances were unequal" in said
    assert "a model (openai:big). Its prompt held the annotators’ guidelines" in said
    assert "the instructions “Be strict.”" in said
    assert "frozen with the sample: a model (method first)" in said


def doubtful(verdict, item):
    verdict.chances["correctness"]["RIGHT"] = 0.5 if item.extra["year"] % 4 else 1.0
    return verdict


def test_it_cites_the_way_of_stopping():
    study = two_releases(0.6, 0.8, questions=40)
    goals.go_on(study, budget=80, bot="new", against="old")
    said = methods(study)
    assert "a decision between new and old, within a budget of 80 items; it is still grow" in said
    assert "Jennison and Turnbull" in said
    assert "unequal" not in said


def test_it_says_what_right_means_against_sources():
    study = make_study()
    add_items(study, [NewItem("1", {"question": "Q?", "answer": "A.", "sources": ["A."]})])
    assert "the given sources back the answer, not that it is true" in methods(study)
    assert "agrees with one" not in methods(study)
