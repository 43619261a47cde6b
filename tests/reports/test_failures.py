"""Comments and reasons in the report, and their kinds. The remarks here are model-written."""

import sys
from datetime import timedelta

import pytest
from click.testing import CliRunner

from annotation.actions.items import add_items
from annotation.actions.votes import NewVote, add_votes
from annotation.crowd.withdrawal.actions import erase
from jobs.actions import cancel
from jobs.models import Job
from models_app import embeddings
from models_app.judges.protocol import Verdict
from models_app.topics.remarks import subject_words
from reports import stored
from reports.commands.report import command
from reports.failures import remarks, work
from reports.models import Grouping
from reports.sampling import draw_sample
from tests.factories import Voter, api_client, make_study, make_user, signed_in_client
from tests.reports.releases import RUBRIC, answer, study_of
from tests.reports.studies import add_run

pytestmark = pytest.mark.django_db
PAGE, API = "/studies/s/report/", "/api/v1/studies/s/report"
SAID = {
    "long": ["Far too long", "The answer is too long", "Viel zu lang", "Demasiado larga", "太长了"],
    "rude": ["Rude tone", "It is impolite", "Sehr unhöflich", "Tono grosero", "语气很不礼貌"],
    "sum": ["Wrong price", "The amount is wrong", "Falscher Betrag", "Precio erróneo", "金额错了"],
}
TEXTS = [text for texts in SAID.values() for text in texts]


def commented(texts, config=RUBRIC, **more):
    """A failed item for each text, which is its vote's comment."""
    items = [answer(str(n), "ab"[n % 2], n, False, False) for n in range(len(texts))]
    study = study_of(items, config)
    rows = list(study.items.order_by("pk"))
    add_votes(study, [NewVote(item.pk, "w", {"solved": False} | more) for item in rows])
    for item, text in zip(rows, texts, strict=True):
        item.votes.update(comment=text)
    return study


def failures(study):
    return stored.fresh(study).figures["failures"]


@pytest.fixture
def no_models(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    monkeypatch.setattr(embeddings, "_load", embeddings._load.__wrapped__)


def test_an_empty_study_has_no_kinds_and_starts_nothing():
    study = make_study()
    assert "Kinds of failure" not in signed_in_client(make_user(study=study)).get(PAGE).text
    assert failures(study)["people"]["count"] == failures(study)["judge"]["count"] == 0
    assert not Job.objects.exists()


def test_a_few_comments_are_shown_as_text_and_lead_to_their_items():
    study = commented(["Too long", "too  long", "TOO LONG", "<b>rude</b>", " "])
    client = signed_in_client(make_user(study=study))
    people = failures(study)["people"]
    assert [(k["name"], k["count"], k["bots"]) for k in people["kinds"]] == [
        ("Too long", 3, {"a": 2, "b": 1})
    ]
    assert people["others"]["examples"] == [{"text": "<b>rude</b>", "item": "3"}]
    for query in ({}, {"download": "html"}):
        assert "&lt;b&gt;rude" in client.get(PAGE, query).text
    for kind in ("markdown", "latex"):
        assert "Too long" in client.get(PAGE, {"download": kind}).text
    (key,) = (k for k, (name, _) in stored.fresh(study).selections.items() if "Too long" in name)
    assert [i.key for i in client.get(f"{PAGE}answers/{key}/").context["items"]] == ["0", "1", "2"]
    assert not Job.objects.exists()


def test_free_text_counts_until_its_author_withdraws():
    why = {"name": "why", "kind": "text", "required": False}
    study = commented(["Rude"], {"questions": [*RUBRIC["questions"], why]}, why="Made up")
    shown = failures(study)["people"]["others"]["examples"]
    assert [one["text"] for one in shown] == ["Made up", "Rude"]
    erase(study.annotators.get())
    assert failures(study)["people"]["count"] == 0


def test_a_note_on_a_broken_item_reaches_a_stored_report():
    study = make_study(items=1)
    assert failures(study)["people"]["count"] == 0
    voter = Voter(study)
    voter.put(voter.ids()[0], "flag", reason="Garbled")
    assert failures(study)["people"]["others"]["examples"][0]["text"] == "Garbled"


@pytest.mark.parametrize(
    ("question", "values", "failing"),
    [
        ({"kind": "yes_no", "better": "yes"}, [True, False, None], ["1"]),
        ({"kind": "yes_no", "better": "no"}, [True, False, None], ["0"]),
        ({"kind": "yes_no"}, [True, False, None], ["0", "1"]),
        ({"kind": "scale", "min": 1, "max": 5}, [2, 3, 5], ["0"]),
    ],
)
def test_the_judges_reasons_are_those_on_items_that_it_failed(question, values, failing):
    items = [answer(str(n), "a", n, True, True) for n in range(3)]
    study = study_of(items, {"questions": [{"name": "solved"} | question]})
    add_run(study, lambda i: Verdict({"solved": values[int(i.key)]}, reason=f"Because {i.key}."))
    found = failures(study)
    assert [one["item"] for one in found["judge"]["others"]["examples"]] == failing
    assert found["people"]["count"] == 0


def test_without_the_model_comments_stay_and_the_report_says_why(no_models, run_jobs):
    study = commented([*TEXTS, "Rude tone", "Rude tone"])
    client = signed_in_client(make_user(study=study))
    assert "Group comments and reasons" in client.get(PAGE).text
    client.get(PAGE)
    run_jobs()
    page = client.get(PAGE).text
    assert "`models` extra" in page
    assert "Far too long" in page
    assert [kind["count"] for kind in failures(study)["people"]["kinds"]] == [3]
    assert Job.objects.get().status == "done"


def test_a_cancelled_job_is_not_started_again_at_once(monkeypatch):
    monkeypatch.setattr(work, "REST", timedelta(0))
    api = api_client(make_user(study=commented(TEXTS)))
    assert api.get(API).json()["failures"]["people"]["waiting"] == len(TEXTS)
    cancel(Job.objects.get(queue="models"))
    api.get(API)
    assert Job.objects.count() == 1


def test_of_very_many_texts_a_steady_sample_is_grouped():
    many = [remarks.Remark(n, str(n), str(n)) for n in range(100_000)]
    some = set(remarks.to_group(many))
    assert len(some) == remarks.MOST_TEXTS
    assert 900 < sum(one.row < 50_000 for one in some) < 1100
    assert len(some & set(remarks.to_group(many[:-1000]))) > 1950


def test_words_that_a_remark_takes_from_its_item_are_known():
    said = ["Not about refunds", "Not about baggage", "Refunds"] + ["Not polite"] * 3
    items = [f"It is not {one}" for one in ("refunds", "baggage", "refunds", "x", "y", "z")]
    assert subject_words(said, items) == {"refunds", "baggage"}


@pytest.mark.model
def test_kinds_cross_languages_and_follow_new_votes(run_jobs):
    study = commented([*TEXTS, ""])
    api = api_client(make_user(study=study))
    api.get(API)
    run_jobs()
    people = api.get(API).json()["failures"]["people"]
    assert (people["waiting"], len(people["kinds"])) == (0, 3)
    assert people["others"]["count"] <= 1  # The model finds “It is impolite” unlike the rest.
    for kind in people["kinds"]:
        (own,) = (texts for texts in SAID.values() if kind["name"] in texts)
        assert {one["text"] for one in kind["examples"]} <= set(own)
    assert "long" not in str(Grouping.objects.get().kinds)

    study.votes.filter(comment="").update(comment="Beaucoup trop long")
    study.touch()
    people = api.get(API).json()["failures"]["people"]
    assert (people["waiting"], len(people["kinds"]), Job.objects.count()) == (1, 3, 1)
    assert CliRunner().invoke(command, ["s"], catch_exceptions=False).exit_code == 0
    first = failures(study)["people"]["kinds"][0]
    assert (first["count"], first["name"] in SAID["long"]) == (6, True)


def test_the_commonest_kind_is_that_of_all_items_and_not_of_the_sample():
    """A small week was read whole, and a large one in part."""
    study = study_of([answer(str(n), "a", n, False, False) for n in range(1000)])
    draw_sample(study, 30)
    add_items(study, [answer(str(n), "a", n, False, False) for n in range(1000, 1040)])
    draw_sample(study, 70, batches=[0])
    said = {1: "Too long", 2: "Rude"}
    asked = study.items.exclude(sample=None)
    add_votes(study, [NewVote(i.pk, "w", {"solved": False}, comment=said[i.batch]) for i in asked])
    kinds = failures(study)["people"]["kinds"]
    assert [(kind["name"], kind["count"]) for kind in kinds] == [("Too long", 30), ("Rude", 40)]
    assert kinds[0]["share"]["value"] == pytest.approx(1000 / 1040)
