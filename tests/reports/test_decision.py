"""One bot against another: the verdict, what would settle it, and the gate."""

import json
import re
from dataclasses import replace
from html import unescape

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from analysis.errors import InputError
from annotation.actions.items import NewItem, add_items
from annotation.tasks.rubric_settings import clean_settings
from reports import stored
from reports.commands.report import command
from reports.document.blocks import walk
from reports.settling import draw_more
from reports.study.asked import Asked
from tests.factories import api_client, make_study, make_user, signed_in_client
from tests.reports.releases import answer, judge_newcomers, judge_sample, study_of, two_releases
from tests.reports.studies import careful, two_bots, vote_on, with_votes

pytestmark = pytest.mark.django_db

PAGE, API = "/studies/s/compare/", "/api/v1/studies/s/report"
BOTS = ["--bot", "new", "--against", "old"]


def compared(study, bot="new", against="old", **more):
    return stored.fresh(study, Asked(bot, against, **more)).figures


def run(*arguments):
    return CliRunner().invoke(command, ["s", *arguments], catch_exceptions=False)


def test_a_judge_that_favours_the_worse_bot_does_not_move_the_decision():
    study = two_releases(0.55, 0.75, favoured=0.9)
    alone = compared(study)
    assert alone["change"]["solved=yes"]["source"] == "model"
    assert (alone["decision"]["verdict"], alone["decision"]["judge_says"]) == (
        "undecided",
        "better",
    )

    judge_sample(study, 150)
    report = compared(study)
    change, truth = report["change"]["solved=yes"], _true_change(study)
    assert (report["decision"]["verdict"], change["source"]) == ("worse", "corrected")
    assert change["low"] < truth < change["high"]
    assert report["finding"].startswith("new is worse than old.")
    assert compared(study, "old", "new")["decision"]["verdict"] == "better"
    corrected = next(one for one in report["comparisons"] if one["judged_by"] == "corrected")
    assert corrected["solved=yes"]["value"] == pytest.approx(-change["value"])


def _true_change(study):
    signs = [item.extra["truth"] * (1 if item.bot == "new" else -1) for item in study.items.all()]
    return 2 * sum(signs) / len(signs)


def test_equal_bots_are_the_same_only_within_a_margin_that_the_votes_can_show():
    study = two_releases(0.7, 0.7)
    judge_sample(study)
    assert compared(study, margin=0.1)["decision"]["verdict"] == "same"
    narrow = compared(study, margin=0.02)["decision"]
    assert narrow["verdict"] == "undecided"
    assert narrow["more"]["questions"] == 0 < narrow["more"]["new_questions"]
    assert "ask both bots about" in narrow["next"]


def test_the_page_draws_the_questions_that_it_asked_for_and_they_settle_it():
    study = two_releases(0.62, 0.75, questions=700, favoured=0.3)
    judge_sample(study, 20)
    more = compared(study)["decision"]["more"]
    assert more["votes"] == 2 * (more["questions"] + more["new_questions"]) and more["cost"] > 0
    client = signed_in_client(make_user(study=study))
    page = client.get(PAGE).text
    assert f"Draw {more['to_draw']} more questions" in page
    go_on = unescape(re.search(r'href="([^"]*)#go-on"', page)[1])
    assert '<option value="new" selected>' in client.get(go_on).text
    form = re.search(r'<form[^>]*action="([^"]*draw/[^"]*)"(.*?)</form>', page, re.DOTALL)
    fields = dict(re.findall(r'name="(\w+)" value="([^"]*)"', unescape(form[2])))
    assert "will be asked about" in client.post(form[1], fields, follow=True).text
    assert study.samples.last().size == 2 * (20 + more["to_draw"])

    client.post(form[1], fields)
    del fields["csrfmiddlewaretoken"]
    other = signed_in_client(make_user("bo", study))
    assert "out of date" in other.post(form[1], fields, follow=True).text
    assert study.samples.count() == 2
    waiting = compared(study)["decision"]["more"]
    assert waiting["waiting"] == more["to_draw"]
    judge_sample(study)
    assert "new is worse than old." in client.get(PAGE).text


def test_the_next_release_joins_a_judged_study_on_the_same_questions():
    study = study_of(answer(f"old{n}", "old", n, n % 5 > 0, n % 5 > 0) for n in range(300))
    judge_sample(study, 100)
    add_items(study, (answer(f"new{n}", "new", n, n % 5 > 1, n % 10 > 1) for n in range(300)))
    judge_newcomers(study)
    report = stored.fresh(study, Asked("new", "old"))
    assert report.figures["decision"]["verdict"] == "undecided"
    if report.figures["decision"]["more"]["to_draw"]:
        draw_more(study, report)
    judge_sample(study)
    report = compared(study)
    assert (report["decision"]["verdict"], report["counts"]["judged"] < 600) == ("worse", True)


def test_the_questions_that_got_worse_are_listed_with_peoples_first():
    study = two_releases(0.5, 0.8, questions=100)
    judge_sample(study, 40)
    worse = compared(study)["decision"]["worse"]
    truth = {item.key: item.extra["truth"] for item in study.items.all()}
    fell = {f"new{n}" for n in range(100) if truth[f"old{n}"] > truth[f"new{n}"]}
    assert {one["item"] for one in worse["questions"]} == fell and worse["count"] == len(fell)
    sources = [one["source"] for one in worse["questions"]]
    assert sources == ["people"] * worse["by_people"] + ["model"] * (len(fell) - worse["by_people"])
    client = signed_in_client(make_user(study=study, role="researcher"))
    link = re.search(r'href="(answers/\w+/)">See all', client.get(PAGE).text)[1]
    assert f"{2 * len(fell)} items" in client.get(PAGE + link).text


def test_in_a_conversation_the_turn_that_fell_is_shown():
    # On the whole this conversation got better.
    turns = [(bot, n, (n == 2) == (bot == "old")) for n in (1, 2, 3) for bot in ("old", "new")]
    study = study_of(replace(answer(f"{b}{n}", b, n, ok, ok), cluster="c") for b, n, ok in turns)
    decision = compared(study)["decision"]
    [found] = decision["worse"]["questions"]
    assert (decision["shared"], decision["unit"]) == (1, "cluster")
    assert (found["question"], found["item"], found["against"]) == ("Question 2?", "new2", "old2")


def test_only_a_group_that_really_changed_survives_the_adjustment():
    # The new bot loses 30 of 40 questions in one area, and 7 of 40 in another. Ten more are level.
    lost = {"broken": 30, "unlucky": 7} | {f"level{n}": 0 for n in range(10)}
    items = [
        answer(f"{bot}{area}{n}", bot, f"{area}{n}", ok, ok, area=area)
        for area, count in lost.items()
        for n in range(40)
        for bot, ok in (("old", True), ("new", n >= count))
    ]
    study = study_of(items)
    judge_sample(study)
    report = compared(study, by="area")
    groups = report["decision"]["groups"]
    assert report["finding"].endswith("It is clearly worse where area is “broken”.")
    changes = {area: own["solved=yes"] for area, own in groups.items()}
    assert [area for area, one in changes.items() if one["high"] < 0] == ["broken", "unlucky"]
    assert [area for area, one in changes.items() if one["survives"]] == ["broken"]


def test_each_figure_has_its_own_good_direction():
    study = two_bots(60)
    vote_on(study, study.items.all(), careful)
    report = compared(study, "owl", "parrot")
    ways = {name: one["direction"] for name, one in report["change"].items()}
    assert (ways["accuracy"], ways["confidently_wrong"]) == ("better", "better")
    assert (
        report["change"]["confidently_wrong"]["value"] < 0 and ways["confident_share"] == "higher"
    )
    assert "clearly better on “Confidently wrong”" in report["finding"]


def test_nothing_is_called_worse_until_somebody_says_which_way_is_good():
    study = two_releases(0.8, 0.4, 60, config={"questions": [{"name": "solved", "kind": "yes_no"}]})
    judge_sample(study)
    assert compared(study)["decision"]["verdict"] == "higher"
    with pytest.raises(InputError, match="which way is good"):
        run(*BOTS, "--fail-if", "worse")
    assert run(*BOTS, "--fail-if", "worse", "--better", "lower").exit_code == 1
    with pytest.raises(InputError, match="better must be"):
        clean_settings({"questions": [{"name": "a", "kind": "scale", "better": "up"}]})


def test_in_a_study_of_pairs_the_vote_is_the_difference():
    study = make_study("s", "compare")
    sides = [("new", "old"), ("old", "new"), ("new", "third")]
    pairs = [
        {"context": [f"Q{n}"], "a": f"{a} says", "b": f"{b} says", "bot_a": a, "bot_b": b}
        for n in range(120)
        for a, b in [sides[n % 3]]
    ]
    add_items(study, (NewItem(str(n), pair) for n, pair in enumerate(pairs)))

    def choice(item, _):
        winner = "old" if int(item.key) < 15 else "new" if "old" in item.data.values() else "third"
        return {"choice": "A" if item.data["bot_a"] == winner else "B"}

    vote_on(study, study.items.all(), choice)
    report = stored.fresh(study, Asked("new", "old"))
    decision = report.figures["decision"]
    assert report.figures["change"]["win_rate"]["value"] == pytest.approx((70 - 10) / 80)
    assert (decision["verdict"], decision["shared"], decision["worse"]["count"]) == (
        "better",
        80,
        10,
    )
    listed = next(
        b for b in walk(report.document["blocks"]) if b.get("title") == "Both bots’ answers"
    )
    assert [cell["text"] for cell in listed["rows"][0][1:3]] == ["old says", "new says"]
    assert "no question in common" in compared(study, "old", "third")["finding"]


def test_fewer_distinct_answers_are_better():
    study = make_study("s", "distinct")
    sets = [
        {"questions": [f"Q{n}?"], "answers": ["a", "b", "c"], "bot": bot}
        for n in range(30)
        for bot in ("old", "new")
    ]
    add_items(study, (NewItem(str(n), one) for n, one in enumerate(sets)))
    counts = {"old": 3, "new": 1}
    vote_on(study, study.items.all(), lambda item, _: {"clusters": None, "count": counts[item.bot]})
    report = compared(study)
    assert (report["decision"]["verdict"], report["decision"]["better"]) == ("better", "lower")
    assert report["change"]["distinct_answers"]["value"] == -2


def test_two_bots_turns_are_compared_by_topic_without_pairs():
    study = make_study("s", "topic")
    turns = [NewItem(str(n), {"text": f"{n}"}, {"bot": ("old", "new")[n % 2]}) for n in range(80)]
    add_items(study, turns)
    topic = lambda item, _: {"topic": "music" if int(item.key) % 4 == 1 else "movies"}  # noqa: E731
    vote_on(study, study.items.all(), topic)
    report = compared(study, figure="topic=music")
    assert (report["decision"]["verdict"], report["decision"]["paired"]) == ("higher", False)
    assert report["change"]["topic=music"]["value"] == 0.5


@pytest.fixture
def worse():
    study = two_releases(0.4, 0.8, questions=60)
    judge_sample(study)
    return study


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ([*BOTS, "--fail-if", "worse"], 1),
        ([*BOTS, "--fail-if", "undecided"], 0),
        ([*BOTS, "--fail-if", "change.solved=yes.high<0"], 1),
        ([*BOTS, "--fail-if", "change.solved=yes<-90%"], 0),
        (["--bot", "old", "--against", "new", "--fail-if", "worse"], 0),
        (["--fail-if", "solved=yes<0.6"], 1),
        (["--bot", "old", "--fail-if", "solved=yes<0.6"], 0),
        (["--fail-if", "corrected.solved=yes<0.1"], 1),
        (["--fail-if", "counts.votes<100"], 0),
    ],
)
def test_the_gate(worse, arguments, status):
    result = run(*arguments)
    [check] = json.loads(result.stdout)["checks"]
    assert (result.exit_code, check["failed"]) == (status, bool(status))
    assert f"{'Failed' if status else 'Passed'} {arguments[-1]}" in result.stderr


def test_what_could_never_fail_or_names_nothing_is_refused(worse):
    for arguments, words in [
        (["--fail-if", "solved<0.5"], "no figure .solved.. Use .solved=yes"),
        (["--fail-if", "solved=yes>60"], "lies from 0 to 1"),
        ([*BOTS, "--fail-if", "change.solved=yes<-5"], "lies from -1 to 1"),
        (["--fail-if", "change.solved=yes<0"], "another to compare"),
        (["--bot", "nwe", "--fail-if", "solved=yes<0.5"], "no bot .nwe"),
        (["--bot", "new", "--against", "olf"], "no bot .olf.. Use .old"),
        (["--against", "old"], "needs a bot"),
        (["--bot", "new", "--against", "new"], "against itself"),
        ([*BOTS, "--margin", "3"], "write 0.03"),
        ([*BOTS, "--margin", "nan"], "must be a number"),
        ([*BOTS, "--figure", "accuracy"], "no figure .accuracy"),
    ]:
        with pytest.raises(InputError, match=words):
            run(*arguments)


def test_a_study_with_nothing_in_it_passes_no_gate():
    make_study()
    result = run("--fail-if", "accuracy.low<0.8")
    assert result.exit_code == 1 and "has no items" in result.stderr


def test_a_release_that_only_the_judge_finds_worse_fails_the_build():
    two_releases(0.4, 0.8, questions=60)
    result = run(*BOTS, "--fail-if", "worse")
    assert result.exit_code == 1 and "it is worse, from a model" in result.stderr


def test_the_page_the_api_and_the_command_give_one_decision(worse, monkeypatch, run_jobs):
    user = make_user(study=worse, role="researcher")
    printed = json.loads(run(*BOTS, "--margin", "5%", "--fail-if", "worse").stdout)
    query = {"bot": "new", "against": "old", "margin": 0.05}
    assert api_client(user).get(API, query | {"fail_if": "worse"}).json() == printed
    client = signed_in_client(user)
    assert printed["finding"] in unescape(client.get(PAGE, {"within": 5}).text)
    assert "against itself" in client.get(PAGE, {"bot": "old", "against": "old"}).text
    assert client.post(f"{PAGE}draw/", query).status_code == 403

    monkeypatch.setattr(stored, "LARGE", 0)
    stored.fresh(worse)
    assert api_client(user).get(API, query | {"bot": "none"}).status_code == 400
    assert api_client(user).get(API, query | {"margin": 0.04}).status_code == 202
    run_jobs()
    assert api_client(user).get(API, query | {"margin": 0.04}).json()["decision"]["margin"] == 0.04


def test_pages_say_what_is_missing():
    study = make_study(items=2)
    client = signed_in_client(make_user(study=study))
    assert "Nothing to compare yet" in client.get(PAGE).text
    assert "No dates yet" in client.get("/studies/s/trend/").text


def test_a_summary_keeps_users_text_as_text():
    name = "*new* | <b>[x](http://a.example) @ada `"
    rows = [(bot, n, bot == "old") for n in range(20) for bot in ("old", name)]
    judge_sample(study_of(answer(f"{bot}{n}", bot, n, ok, ok) for bot, n, ok in rows))
    summary = run("--bot", name, "--against", "old", "--format", "markdown").stdout
    html = MarkdownIt("commonmark").enable("table").render(summary)
    assert set(re.findall(r"<(\w+)", html)) <= {
        *("h1", "h2", "h3", "p", "strong", "table", "thead", "tbody", "tr", "th", "td")
    }
    assert f">{name}</th>" in unescape(html).replace("\u200b", "") and "@ada" not in html


def test_the_rows_of_bots_compared_are_named_in_a_rubric_study():
    report = stored.fresh(with_votes("rubric"))
    compared = next(b for b in report.document["blocks"] if b.get("title") == "Bots compared")
    tables = [block for block in walk(compared["blocks"]) if block["kind"] == "table"]
    assert tables and all(row[0]["text"] for table in tables for row in table["rows"])


def test_figures_can_be_by_nothing():
    study = two_bots(6)
    vote_on(study, study.items.all(), careful)
    assert "breakdown" in stored.fresh(study).figures
    page = signed_in_client(make_user(study=study)).get("/studies/s/report/", {"by": "none"}).text
    assert '<option value="none">' in page and 'id="breakdown"' not in page
