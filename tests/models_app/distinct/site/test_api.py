import json

import pytest
from django.contrib.auth.models import User

from analysis.errors import INSTALL_MODELS
from annotation.models import Study
from models_app.distinct.site.judge import ENCODER_OF_0_1, Counter
from models_app.models import Run
from reports.document.html import to_html
from reports.stored import fresh
from tests.factories import api_client, give_votes, make_study, make_user, signed_in_client

pytestmark = [pytest.mark.model, pytest.mark.django_db]

API = "/api/v1/studies"


def post(client, path, status, **body):
    reply = client.post(f"{API}/{path}", body, format="json")
    assert reply.status_code == status, reply.content
    return reply.json()


def latest(client, slug):
    run = client.get(f"{API}/{slug}/consistency").json()["results"][-1]["run"]
    return client.get(f"{API}/{slug}/consistency/{run}").json()


def test_from_a_question_to_an_open_study_and_a_persona_that_helps(bot, run_jobs):
    client = api_client(User.objects.get())
    post(
        client,
        "s/probes/paraphrase",
        202,
        bot=bot.pk,
        questions=["Favorite color?", "Which color?"],
    )
    run_jobs()
    ask = {"bots": [bot.pk], "builtin": False, "slug": "d"}
    assert "nothing to ask" in str(post(client, "s/probes/ask", 400, **ask))
    assert not Study.objects.filter(slug="d").exists()
    for draft in client.get(f"{API}/s/probes").json()["results"]:
        assert (len(draft["paraphrases"]), draft["reviewed"]) == (8, False)
        post(client, "s/probes", 200, **draft)
    post(client, "s/probes/ask", 202, **ask)
    run_jobs()
    study = Study.objects.get(slug="d")
    assert (study.task, study.status, study.items.filter(kind="item").count()) == (
        "distinct",
        "open",
        2,
    )

    persona = post(client, "d/personas", 201, run=latest(client, "d")["run"], bot="fickle")
    address = f"d/personas/{persona['id']}"
    entries = [{"question": "=Color?", "answer": "Teal."}, {"question": "Gone?", "answer": ""}]
    assert client.put(f"{API}/{address}", {"entries": entries}, format="json").status_code == 200
    assert b"'=Color?,Teal." in client.get(f"{API}/{address}/persona.csv").content
    post(client, f"{address}/give", 202, bot=study.bots.get().pk)
    run_jobs()
    [change] = latest(client, "d")["figures"]["personas"]
    assert change["before"]["value"] > 1 == change["after"]["value"]
    report = fresh(Study.objects.get(slug="d"))
    assert json.loads(report.figures_json)["personas"] == [change]
    assert "Before and after a persona" in to_html(report.document)


def test_a_set_that_is_set_aside_leaves_the_count_the_map_and_a_persona(run_jobs):
    items = [{"questions": [q], "answers": ["Oslo.", "Lima."]} for q in ("Where?", "Broken?")]
    study = make_study(task="distinct", items=items)
    client = api_client(make_user(study=study))
    post(client, "s/consistency", 202)
    run_jobs()
    client.put(f"{API}/s/items/{study.items.get(key='i1').pk}/aside", {"aside": True})
    run = latest(client, "s")
    assert run["sets"] == run["figures"]["overall"]["sets"] == 1
    assert list(run["maps"][0]["groups"]) == ["Where?"]
    persona = post(client, "s/personas", 201, run=run["run"], bot="")
    assert [entry["question"] for entry in persona["entries"]] == ["Where?"]


def test_the_counters_error_stands_beside_the_constant_guess(run_jobs):
    answers = [["Oslo.", "Oslo."], ["Oslo.", "Lima."], ["Rome.", "Lima."]]
    items = [
        {"questions": [f"Where do you live{'?' * n}"], "answers": a} for n, a in enumerate(answers)
    ]
    study = make_study(task="distinct", items=items, votes_per_item=1)
    client = api_client(make_user(study=study, role="researcher"))
    for key, count in (("i0", 1), ("i1", 2), ("i2", 1)):
        give_votes(study, key, {"clusters": None, "count": count})
    post(client, "s/consistency", 202)
    run_jobs()
    [figures] = latest(client, "s")["figures"]["bots"]
    assert figures["mse"]["value"] == pytest.approx(1 / 3)
    assert figures["constant_guess_mse"]["value"] == pytest.approx(2 / 9)
    predictions = Run.objects.finished(study, "distinct").get().predictions.order_by("item")
    assert [each.values["predicted_distinct"] for each in predictions] == [1, 2, 2]


def test_the_pipeline_reads_a_topic_studys_turns_and_hands_its_sets_to_people(run_jobs):
    turns = [{"context": ["How old are you?"], "text": f"I am {20 + n % 2}."} for n in range(30)]
    study = make_study(task="topic", items=turns)
    client = api_client(make_user(study=study, is_superuser=True))
    post(client, "s/consistency", 202)
    run_jobs()
    run = latest(client, "s")["run"]
    [finding] = client.get(f"{API}/s/consistency/{run}/findings").json()["results"]
    assert (finding["predicted_distinct"], finding["item"]) == (2, None)
    post(client, f"s/consistency/{run}/study", 201, slug="d")
    assert len(Study.objects.get(slug="d").items.get().data["answers"]) == 12


def test_what_costs_money_or_names_a_folder_is_guarded(bot, tmp_path):
    other = make_study("o", items=2)
    owner, researcher = make_user("o", other), make_user("r", bot.study, "researcher")
    post(api_client(researcher), "s/probes/ask", 403, bots=[bot.pk], slug="d")
    post(api_client(owner), "o/probes/ask", 400, bots=[bot.pk], slug="d")
    post(api_client(owner), "o/probes/paraphrase", 400, bot=bot.pk, questions=["Why?"])
    assert "site admin" in str(post(api_client(owner), "o/consistency", 400, model=str(tmp_path)))
    assert signed_in_client(owner).get("/studies/s/consistency/").status_code == 404


def test_a_set_of_one_answer_never_counts_as_consistent(run_jobs):
    answers = [["Oslo."], ["Lima."], ["Rome.", "Lima."]]
    items = [{"questions": [f"Where is home {n}?"], "answers": a} for n, a in enumerate(answers)]
    study = make_study(task="distinct", items=items)
    user = make_user(study=study)
    post(api_client(user), "s/consistency", 202)
    run_jobs()
    figures = latest(api_client(user), "s")["figures"]["overall"]
    assert (figures["sets"], figures["inconsistent"]["value"]) == (1, 1)
    assert Run.objects.in_use(study).predictions.filter(answer__isnull=True).count() == 2
    page = signed_in_client(user).get("/studies/s/consistency/").text
    assert "Left out: 2 questions. One answer alone is neither" in page


def test_unread_answers_are_counted_on_the_page_and_in_the_report(run_jobs):
    answers = [["Oslo.", " ", "Lima."], ["Rome.", " "], ["Bern.", "Bern"], ["Kyiv.", "Riga."]]
    items = [{"questions": [f"Where is home {n}?"], "answers": a} for n, a in enumerate(answers)]
    study = make_study(task="distinct", items=items)
    user = make_user(study=study)
    client = api_client(user)
    for regroup in (True, False):
        post(client, "s/consistency", 202, regroup=regroup)
        run_jobs()
    run = latest(client, "s")
    assert (run["unread"], run["sets"]) == (2, 3)
    findings = client.get(f"{API}/s/consistency/{run['run']}/findings").json()["results"]
    assert [0, None, 1] in [finding["predicted_clusters"] for finding in findings]
    page = signed_in_client(user).get("/studies/s/consistency/").text
    assert "could not read 2 answers" in page
    assert "Left out: 1 question. Not read: 1 answer (empty)." in page
    assert "could not read 2 answers" in fresh(study).figures["finding"]


def test_without_the_models_each_set_gets_the_reason_until_they_come(run_jobs, monkeypatch):
    study = make_study(task="distinct", items=[{"answers": ["Oslo.", "Lima."]}])
    user = make_user(study=study)

    def missing(*_):
        raise ModuleNotFoundError(name="transformers")

    with monkeypatch.context() as patch:
        for module in ("count", "encoders"):
            patch.setattr(f"models_app.distinct.{module}.load_encoder", missing)
        post(api_client(user), "s/consistency", 202)
        run_jobs()
    assert Run.objects.get().predictions.get().reason == INSTALL_MODELS
    assert "could not read 2 answers" in signed_in_client(user).get("/studies/s/consistency/").text
    post(api_client(user), "s/consistency", 202)
    run_jobs()
    assert latest(api_client(user), "s")["sets"] == 1


def test_the_english_models_of_an_old_run_are_not_asked_for_again():
    settings = {"method": "default", "endpoint": None, "reader": "a", "nli": "b"}
    options = Counter.options_of(Run(model=ENCODER_OF_0_1, settings=settings))
    assert (options["model"], options["nli"]) == ("", "")
