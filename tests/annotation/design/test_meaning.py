"""An edit never changes what a stored vote says, and a respelled option takes its votes along."""

import pytest

from analysis.errors import InputError
from annotation import plain_yaml
from annotation.actions.annotators import set_excluded
from annotation.crowd.quality.checks import check_from_item
from annotation.crowd.quality.review import adjudicate
from annotation.design.actions import change_design
from annotation.design.meaning import RewordedError
from annotation.design.wording import is_respelling
from annotation.journey.onboarding import onboarding_items
from annotation.models import EarlierVote, Study
from annotation.transfer.exports import export
from models_app.models import Prediction, Run
from tests.browsing import Page, form_on
from tests.factories import Voter, api_client, give_votes, make_study, make_user, signed_in_client

pytestmark = pytest.mark.django_db

RUBRIC = {
    "tone": {"options": ["wram", "cold"]},
    "faults": {"kind": "choices", "options": ["Rude", "Of topic", "Long"]},
    "stars": {"kind": "scale", "low": "Very bad", "high": "Very good"},
    "safe": {"kind": "yes_no", "title": "Is it safe?"},
    "kind": {"kind": "yes_no", "title": "Is it kind?"},
}
VOTE = {"tone": "wram", "faults": ["Rude", "Of topic"], "stars": 2, "safe": True, "kind": False}
MENDED = {"tone": {"options": ["warm", "cold"]}, "faults": {"options": ["Off-topic", "Rude"]}}
API, QUESTION = "/api/v1/studies/s/design", "/studies/s/design/task/question/?name="


def rubric(**edits):
    return {"questions": [{"name": n} | raw | edits.get(n, {}) for n, raw in RUBRIC.items()]}


def fresh():
    return Study.objects.get()


@pytest.fixture
def study():
    study = make_study(
        "s", "rubric", [{"text": t} for t in "abc"], config=rubric(), votes_per_item=2
    )
    give_votes(study, "i0", VOTE, VOTE)
    return study


@pytest.mark.parametrize(
    "edits",
    [
        {"stars": {"low": "Very good", "high": "Very bad"}},
        {"stars": {"low": "very good!", "high": "Awful"}},
        {"stars": {"low": "", "high": "Very bad"}},
        {"safe": {"title": "Is it kind?"}, "kind": {"title": "Is it safe?"}},
        {"safe": {"name": "kind"}, "kind": {"name": "safe"}},
    ],
)
def test_an_edit_that_turns_votes_round_is_refused_whatever_the_editor_says(study, edits):
    with pytest.raises(InputError, match=r"reverses them|another question"):
        change_design(study, config=rubric(**edits), same_meaning=True)
    assert fresh().config == study.config


def test_swapped_ends_are_refused_on_both_pages_and_by_the_api(study):
    user, ends = make_user(study=study), {"low": "Very good", "high": "Very bad"}
    page, text = signed_in_client(user), plain_yaml.dump(rubric(stars=ends))
    for reply in (
        form_on(page, f"{QUESTION}stars", "Save").send(**ends),
        form_on(page, "/studies/s/design/task/yaml/", "Save").send(yaml=text),
        api_client(user).patch(API, {"config": rubric(stars=ends)}),
    ):
        assert "reverses them" in reply.text
    assert fresh().config == study.config


@pytest.mark.parametrize(
    "edits",
    [
        {"stars": {"low": "Excellent", "high": "Poor"}},
        {"stars": {"low": "Good"}},
        {"stars": {"low": "Not very bad", "high": "Not very good"}},
        {"safe": {"title": "Is it unsafe?"}},
        {"safe": {"title": "Isn’t it safe?"}},
        {"faults": {"options": ["Polite", "Of topic", "Long"]}},
        {"faults": {"options": ["Not rude", "Of topic", "Long"]}},
        {"faults": {"options": ["Rude", "Of topic", "Vague"]}},
        {"faults": {"options": ["Rude", "Of topic", "Long", "Vague"]}},
    ],
)
def test_other_words_need_the_editors_word_that_they_mean_the_same(study, edits):
    with pytest.raises(RewordedError):
        change_design(study, config=rubric(**edits))
    assert fresh().config == study.config


@pytest.mark.parametrize(
    "edits",
    [
        {"stars": {"low": "Dreadful"}},
        {"stars": {"low": "Bad", "high": "Good"}},
        {"stars": {"low": "", "high": ""}},
        {"safe": {"title": "Is the answer safe to follow?"}},
        {"tone": {"options": ["cold", "wram"]}},
        {"faults": {"options": ["Rude", "Of topic", "long."]}},
        {"tone": {"options": ["wram", "cold", "flat"]}},
    ],
)
def test_plain_rewording_and_reordering_leave_votes_as_they_are(study, edits):
    change_design(study, config=rubric(**edits))
    assert [vote.answer for vote in study.votes.all()] == [VOTE, VOTE]


def test_ends_and_names_that_are_spelt_alike_cannot_be_swapped_either():
    least, most = "Minimally useful", "Maximally useful"

    def worded(one, other):
        return {"stars": {"low": one, "high": other}}, {
            "safe": {"title": one},
            "kind": {"title": other},
        }

    for n, (before, after) in enumerate(zip(worded(least, most), worded(most, least), strict=True)):
        study = make_study(f"s{n}", "rubric", [{"text": "t"}], config=rubric(**before))
        give_votes(study, "i0", VOTE)
        with pytest.raises(InputError, match=r"reverses them|another question"):
            change_design(study, config=rubric(**after), same_meaning=True)

    study = make_study("t", "topic", [{"text": "t"}], config={"taxonomy": ["sport", "sports"]})
    give_votes(study, "i0", {"topic": "sport"})
    swapped = [{"id": "sport", "name": "sports"}, {"id": "sports", "name": "sport"}]
    with pytest.raises(InputError, match="another option"):
        change_design(study, config={"taxonomy": swapped}, same_meaning=True)


def test_earlier_votes_say_nothing_on_a_question_that_is_added(study):
    give_votes(study, "i1", VOTE)
    added = {"name": "more", "kind": "choices", "options": ["a", "b"]}
    change_design(study, config={"questions": [*rubric()["questions"], added]})
    voter = Voter(fresh())
    assert voter.vote(voter.ids()[0], VOTE | {"more": ["a"]}).status_code == 200
    labelled = study.items.filter(status="agreed").order_by("pk")
    assert [item.label["more"] for item in labelled] == [None, ["a"]]


def test_before_any_vote_the_ends_may_be_swapped():
    study = make_study(task="rubric", config=rubric())
    change_design(study, config=rubric(stars={"low": "Very good", "high": "Very bad"}))
    assert fresh().config["questions"][2]["low"] == "Very good"


def test_a_respelled_option_takes_everything_along(study):
    tie = give_votes(study, "i1", VOTE, VOTE | {"tone": "cold"})
    adjudicate(tie, VOTE, None)
    check_from_item(tie, VOTE)
    change_design(study, onboarding=[{"item": {"text": "t"}, "answer": VOTE}])
    EarlierVote.objects.create(vote=study.votes.first(), answer=VOTE, revision=0)
    run = Run.objects.create(study=study, kind="grading", task="rubric")
    chances = {"tone": {"wram": 0.75, "cold": 0.25}}
    Prediction.objects.create(run=run, item=tie, answer=VOTE, chances=chances)

    change_design(study, config=rubric(**MENDED))
    tie, verdict = study.items.get(key="i1"), Prediction.objects.get()
    assert tie.status == "adjudicated" and verdict.chances == {"tone": {"warm": 0.75, "cold": 0.25}}
    for answer in (
        study.votes.first().answer,
        EarlierVote.objects.get().answer,
        study.items.get(key="i0").label,
        tie.label,
        tie.adjudication.label,
        study.items.get(kind="check").check_answer,
        onboarding_items(fresh())[0].answer,
        verdict.answer,
    ):
        assert (answer["tone"], sorted(answer["faults"])) == ("warm", ["Off-topic", "Rude"])
    assert b"wram" not in b"".join(export(fresh(), "votes", "csv"))


def test_a_stale_decision_stands_again_after_a_respelling(study):
    adjudicate(give_votes(study, "i1", VOTE, VOTE | {"tone": "cold"}), VOTE, None)
    set_excluded(study.annotators.get(name="w0"), True)
    change_design(study, config=rubric(**MENDED))
    set_excluded(fresh().annotators.get(name="w0"), False)
    assert study.items.get(key="i1").status == "adjudicated"


def test_a_vote_from_a_page_with_an_earlier_spelling_is_taken(study):
    voter = Voter(study)
    item = voter.ids()[0]
    change_design(study, config=rubric(**MENDED))
    change_design(
        study, config=rubric(tone={"options": ["Warm!", "cold"]}, faults=MENDED["faults"])
    )
    assert voter.vote(item, VOTE).status_code == 200
    answer = voter.annotator.votes.get().answer
    assert (answer["tone"], answer["faults"]) == ("Warm!", ["Off-topic", "Rude"])


def test_the_shipped_test_survives_a_respelling():
    study = make_study(task="rubric")
    size, text = len(study.onboarding), plain_yaml.dump(study.config)
    change_design(study, config=plain_yaml.load(text.replace("Off topic", "Off-topic")))
    assert len(onboarding_items(fresh())) == size > 0


def test_the_page_and_the_api_ask_before_votes_follow_other_words(study):
    user = make_user(study=study)
    form = form_on(signed_in_client(user), f"{QUESTION}tone", "Save")
    asked = Page(form.send(options="hot\ncold")).form("Save")
    box = next(field.attributes["value"] for field in asked.fields if field.name == "agreed")
    assert "as votes for “hot”" in asked.send().text
    assert "as votes for “icy”" in asked.send(options="icy\ncold", agreed=box).text
    asked.send(agreed=box)
    assert study.votes.first().answer["tone"] == "hot"

    api, config = api_client(user), rubric(tone={"options": ["friendly", "cold"]})
    assert "same_meaning" in api.patch(API, {"config": config}).json()["detail"]
    assert api.patch(API, {"config": config, "same_meaning": True}).status_code == 200
    assert study.votes.first().answer["tone"] == "friendly"


def test_two_topics_cannot_swap_their_names():
    study = make_study("s", "topic", [{"text": "t"}], config={"taxonomy": ["food", "travel"]})
    give_votes(study, "i0", {"topic": "food"})
    swapped = [{"id": "food", "name": "travel"}, {"id": "travel", "name": "food"}]
    with pytest.raises(InputError, match="another option"):
        change_design(study, config={"taxonomy": swapped}, same_meaning=True)


def test_better_does_not_become_worse_unasked():
    study = make_study("s", "compare", [{"a": "x", "b": "y"}])
    give_votes(study, "i0", {"choice": "A"})
    with pytest.raises(RewordedError):
        change_design(study, config={"question": "Which is worse?"})


@pytest.mark.parametrize(
    "pair",
    [
        "safe/unsafe",
        "typical/atypical",
        "A+/A-",
        "1/-1",
        "1.5/15",
        "👍/👎",
        "Level 1/Level 2",
        "?/!",
    ],
)
def test_near_spellings_with_another_meaning_are_no_respelling(pair):
    assert not is_respelling(*pair.split("/"))
