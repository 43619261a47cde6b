"""The figures of a study's report."""

import pytest
from nltk.metrics import AnnotationTask

from analysis.errors import InputError
from annotation.actions.items import NewItem, add_items
from annotation.models import Item, Sample
from models_app.judges.protocol import Verdict
from reports import selections, stored
from reports.document.blocks import walk
from reports.sampling import draw_sample
from reports.study import randomness
from reports.study.asked import Asked
from reports.study.comparisons import ONE_BOT
from tests.factories import (
    HEDGED,
    OFF_TOPIC,
    RIGHT,
    WRONG,
    Voter,
    confidence_item,
    give_votes,
    make_study,
)
from tests.reports.studies import add_run, careful, generous, two_bots, vote_on, with_votes

pytestmark = pytest.mark.django_db

EXTRA = {"confidence": "LO", "correctness": "EXTRA"}


def figures(study, by=""):
    return stored.fresh(study, Asked(by=by)).figures


def true_rate(study, bot):
    truths = [item.extra["truth"] for item in study.items.filter(bot=bot)]
    return sum(truths) / len(truths)


def test_each_vote_is_reduced_to_yes_or_no_before_the_majority():
    study = make_study(items=6)
    give_votes(study, "i0", RIGHT, EXTRA, WRONG)  # Correct by two to one, with no class.
    give_votes(study, "i1", WRONG, WRONG, RIGHT)
    give_votes(study, "i2", WRONG, HEDGED, RIGHT)  # Confident and wrong, but only one said both.
    give_votes(study, "i3", OFF_TOPIC, OFF_TOPIC, RIGHT)
    give_votes(study, "i4", RIGHT)
    report = figures(study)
    bot = report["bots"]["parrot"]
    assert (bot["accuracy"]["value"], bot["accuracy"]["n"]) == (1 / 4, 4)
    assert bot["accuracy"]["source"] == "people"
    assert bot["confidently_wrong"]["value"] == 1 / 4
    assert bot["confident_share"]["value"] == 3 / 4
    assert bot["accuracy_when_confident"]["value"] == pytest.approx(1 / 3)
    assert bot["bounds"]["accuracy"] == {"unresolved": 1, "low": 1 / 5, "high": 2 / 5}
    counts = {name: one["count"] for name, one in report["classes"]["parrot"].items()}
    assert len(counts) == 13 + 1
    assert {n: c for n, c in counts.items() if c} == {"HI WRONG": 2, "OT": 1, "tie": 1}
    assert report["comparisons_reason"] == ONE_BOT


def test_a_reviewers_label_overrules_the_votes():
    study = make_study(items=1)
    give_votes(study, "i0", RIGHT, RIGHT, WRONG)
    study.items.update(status=Item.Status.ADJUDICATED, label=WRONG)
    assert figures(study)["bots"]["parrot"]["confidently_wrong"]["value"] == 1


def test_agreement_equals_an_independent_library_and_bots_are_paired():
    study = two_bots()
    vote_on(study, study.items.all(), careful)
    report = figures(study)
    votes = [(v.annotator_id, v.item_id, v.answer["confidence"]) for v in study.votes.all()]
    assert report["agreement"]["confidence"]["alpha"]["value"] == pytest.approx(
        AnnotationTask(votes).alpha()
    )
    assert len(report["agreement"]["correct"]["cohen_kappa"]) == 3
    [gap] = report["comparisons"]
    expected = true_rate(study, "owl") - true_rate(study, "parrot")
    assert (gap["first"], gap["accuracy"]["value"]) == ("owl", pytest.approx(expected))
    assert gap["accuracy"]["low"] > 0
    assert report["calibration"]["owl"]["auroc"]["low"] > 0.8
    assert "3 annotators" in report["methods"]
    assert "600 counted votes" in report["methods"]


def test_a_third_vote_on_a_split_stays_out_of_agreement():
    study = make_study(items=4, third_vote_on_split=True)
    for answer in (RIGHT, WRONG, RIGHT):
        Voter(study).vote_on_all(answer)
    report = figures(study)
    assert report["counts"]["votes"] == 12
    assert report["agreement"]["correct"]["raw"]["value"] == 0
    assert "third vote" in report["agreement"]["correct"]["unanimity"]["reason"]


def test_a_random_sample_corrects_a_generous_grader():
    study = two_bots(400)
    add_run(study, generous)
    truth = true_rate(study, "parrot")
    alone = figures(study)["bots"]["parrot"]["accuracy"]
    assert alone["source"] == "model"
    assert alone["low"] > truth

    draw_sample(study, 120)
    vote_on(study, study.items.exclude(sample=None), careful)
    bot = figures(study)["bots"]["parrot"]
    corrected, people = bot["accuracy"], bot["people"]["accuracy"]
    assert (corrected["source"], corrected["n"]) == ("corrected", 120)
    assert corrected["low"] < truth < corrected["high"]
    assert corrected["high"] - corrected["low"] < people["high"] - people["low"]
    assert bot["accuracy_when_confident"]["source"] == "corrected"

    add_run(study, lambda item: Verdict(RIGHT))
    assert figures(study)["bots"]["parrot"]["accuracy"] == corrected


@pytest.mark.parametrize("case", ["NO_SAMPLE", "PICKED", "PART_IMPORTED", "FITTED"])
def test_a_sample_that_may_be_biased_corrects_nothing_and_says_why(case):
    study = two_bots(60)
    add_run(study, generous, fitted_on_votes=case == "FITTED")
    if case != "NO_SAMPLE":
        draw_sample(study, 40)
    if case == "PICKED":
        study.samples.update(method=Sample.Method.PICKED)
    vote_on(
        study,
        study.items.filter(target=3).order_by("pk")[: 50 if case == "PART_IMPORTED" else 80],
        careful,
    )
    bot = figures(study)["bots"]["owl"]
    assert bot["corrected"]["accuracy"] == {"value": None, "reason": getattr(randomness, case)}
    assert bot["accuracy"]["source"] == ("people" if case == "FITTED" else "model")


def test_votes_on_picked_items_never_pass_for_the_bots_rate():
    study = two_bots(60)
    vote_on(study, study.items.filter(extra__truth=False), careful)
    report = figures(study)
    owl = report["bots"]["owl"]
    assert owl["accuracy"]["value"] == owl["judged_alone"]["accuracy"]["value"] == 0
    assert (
        owl["judged_alone"]["accuracy"]["high"] < true_rate(study, "owl") < owl["accuracy"]["high"]
    )
    assert "not a random sample" in report["finding"]
    assert "not a random sample" in report["methods"]
    assert report["precision"]["rate"] == 0.5


def test_a_larger_sample_holds_the_smaller_and_the_queue_stops_at_it():
    study = two_bots(30, votes_per_item=1)
    voted = study.items.order_by("rank").last()
    give_votes(study, voted.key, RIGHT)
    first = set(draw_sample(study, 5).items.all())
    assert len(first) == 10
    assert len(Voter(study).vote_on_all()) == len(first - {voted})
    assert first < set(draw_sample(study, 8).items.all())
    assert study.votes.exclude(standing="counted").count() == 0
    with pytest.raises(InputError, match="from 1 to 30"):
        draw_sample(study, 31)


def test_figures_by_a_column_and_the_items_behind_them():
    study = two_bots()
    vote_on(study, study.items.all(), careful)
    report = stored.fresh(study)
    right = study.items.filter(bot="owl", extra__topic="art", extra__truth=True)
    art = report.figures["breakdown"]["groups"]["art"]["bots"]["owl"]["accuracy"]
    assert art["value"] == right.count() / 34
    chart = next(
        block["figure"]
        for block in walk(report.document["blocks"])
        if block["kind"] == "chart" and "of topic" in block["figure"]["layout"]["meta"]["title"]
    )
    key = chart["data"][0]["meta"]["links"][0].split("/")[1]
    assert selections.find(study.reports.all(), key)[1] == sorted(item.pk for item in right)
    assert next(iter(figures(study, "year")["breakdown"]["groups"])) == "1900 to 1919"
    with pytest.raises(InputError, match="no column 'colour'"):
        figures(study, "colour")


@pytest.mark.parametrize("task", ["confidence", "topic", "distinct", "compare", "rubric"])
def test_an_empty_study_says_why_it_has_no_figures(task):
    study = make_study(task=task)
    assert "has no items" in figures(study)["finding"]
    examples = study.task_type.onboarding()
    add_items(study, (NewItem(str(n), one.item) for n, one in enumerate(examples)))
    assert "nobody has voted" in figures(study)["finding"]


@pytest.mark.parametrize("task", ["topic", "distinct", "compare", "rubric"])
def test_every_task_has_a_finding_and_marks_simulated_votes(task):
    report = stored.fresh(with_votes(task, simulated=True))
    assert report.figures["finding"].startswith("Judged by simulated votes")
    assert '"source":"simulated"' in report.figures_json
    assert '"source":"people"' not in report.figures_json
    assert all(axis["alpha"]["value"] > 0 for axis in report.figures["agreement"].values())


def test_models_of_topics_and_of_counts_are_scored_against_people():
    topics = with_votes("topic")
    add_run(topics, lambda item: Verdict({"topic": "movies", "subtopic": "movies/genre"}))
    labels = [item.label["topic"] for item in topics.items.all() if item.label["topic"]]
    report = figures(topics)
    assert report["classifier"]["accuracy"]["value"] == labels.count("movies") / len(labels)
    assert report["bots"]["all"]["model"]["topic=movies"]["value"] == 1

    counts = with_votes("distinct")
    add_run(counts, lambda item: Verdict({"count": item.label["count"] + 2}))
    assert figures(counts)["counter"]["mse"]["value"] == pytest.approx(4)


def test_a_compare_study_ranks_its_bots_whichever_side_they_were_on():
    pairs = [("good", "fair"), ("poor", "fair"), ("poor", "good")] * 10
    rows = [
        {"context": [str(n)], "a": "x", "b": "y", "bot_a": a, "bot_b": b}
        for n, (a, b) in enumerate(pairs)
    ]
    study = make_study(task="compare", items=rows)
    vote_on(study, study.items.all(), lambda i, _: {"choice": "AB"[i.data["bot_a"] == "poor"]})
    report = figures(study)
    assert list(report["ranking"]) == ["good", "fair", "poor"]
    assert report["bots"]["all"]["win_rate=fair"]["value"] == 0.5
    assert "good comes first" in report["finding"]


def test_a_new_vote_makes_the_stored_report_stale():
    study = make_study(items=[confidence_item(1)], votes_per_item=1)
    first = stored.current(study).report
    assert stored.current(study).report.computed_at == first.computed_at
    Voter(study).vote_on_all()
    assert stored.current(study).report.figures["counts"]["votes"] == 1
