"""Marks on wrong words and comments, from a vote to an export and back."""

import json

import pytest

from analysis.errors import InputError
from annotation.actions.studies import change_study
from annotation.design.study_file import dump_study, study_from_yaml
from annotation.files.options import Options
from annotation.files.source import Source
from annotation.reading import excerpt
from annotation.transfer.actions import import_file
from annotation.transfer.exports import FORMATS, export
from tests.factories import RIGHT, Voter, api_client, make_study, make_user

pytestmark = pytest.mark.django_db

ITEM = {"question": "Where?", "answer": "😀 **In Lyon**, says ann@example.org, in Spain."}
LYON = {"field": "answer", "start": 7, "end": 11, "text": "Lyon"}


def voting(items=(ITEM,), task="confidence", slug="s"):
    study = make_study(slug, task, list(items), marks_and_comments=True)
    voter = Voter(study)
    return study, voter, voter.ids()[0]


def notes(study):
    return list(study.votes.order_by("pk").values_list("marks", "comment"))


def test_a_correction_changes_marks_and_keeps_the_earlier_ones():
    study, voter, item = voting()
    voter.vote(item, marks=[{"start": 7, "end": 11}] * 2, comment=" Paris. ")
    assert notes(study) == [([LYON], "Paris.")]
    voter.vote(item)
    assert notes(study) == [([LYON], "Paris.")] and not study.votes.get().earlier.exists()
    voter.vote(item, marks=[], comment="")
    assert notes(study) == [(None, "")]
    assert list(study.votes.get().earlier.values_list("marks", "comment")) == [([LYON], "Paris.")]


@pytest.mark.parametrize(
    "sent",
    [
        {"marks": "Lyon"},
        {"marks": [[7, 11]]},
        {"marks": [{"start": 7, "end": 999}]},
        {"marks": [{"start": 7, "end": 7}]},
        {"marks": [{"start": -1, "end": 3}]},
        {"marks": [{"start": True, "end": 3}]},
        {"marks": [LYON | {"field": "question"}]},
        {"marks": [LYON | {"field": ["answer"]}]},
        {"marks": [LYON | {"text": "Rome"}]},
        {"marks": [LYON] * 101},
        {"comment": ["a"]},
        {"comment": "a\0"},
        {"comment": "a" * 10_001},
    ],
)
def test_bad_marks_and_comments_are_refused_and_the_lease_stays(sent):
    study, voter, item = voting()
    assert voter.vote(item, **sent).status_code == 400
    assert (notes(study), voter.ids()) == ([], [item])


def test_the_owner_decides_and_an_open_page_loses_nothing():
    study, voter, item = voting()
    assert study_from_yaml(dump_study(study), "copy").marks_and_comments
    owner = api_client(make_user(study=study))
    assert owner.patch("/api/v1/studies/s", {"marks_and_comments": False}).status_code == 200
    assert "takes no marks" in voter.vote(item, comment="No.").json()["detail"]
    assert voter.vote(item, comment="No.", offered=True).status_code == 200
    [vote] = owner.get("/api/v1/studies/s/items").json()["results"][0]["votes"]
    assert (vote["marks"], vote["comment"]) == (None, "No.")
    study.refresh_from_db()
    assert json.loads(b"".join(export(study, "votes")))["vote_comment"] == "No."


def test_a_mark_follows_its_side_of_a_shuffled_pair():
    study, voter, _ = voting([{"a": f"good {n}", "b": f"poor {n}"} for n in range(9)], "compare")
    sides = []
    while len(set(sides)) < 2:
        voter = Voter(study)
        for item in voter.next()["items"]:
            sides.append("a" if item["a"].startswith("poor") else "b")
            voter.vote(
                item["id"], {"choice": "A"}, marks=[{"field": sides[-1], "start": 0, "end": 4}]
            )
    assert {(m["field"], m["text"]) for [m], _ in notes(study)} == {("b", "poor")}


def test_a_mark_in_a_set_names_its_answer():
    study, voter, item = voting([{"answers": ["Paris", "In Lyon"]}], "distinct")
    mark = {"field": "answers", "start": 3, "end": 7}
    assert "index" in voter.vote(item, {"count": 2}, marks=[mark]).json()["detail"]
    voter.vote(item, {"count": 2}, marks=[mark | {"index": 1}])
    assert notes(study) == [([mark | {"index": 1, "text": "Lyon"}], "")]


@pytest.mark.parametrize("form", FORMATS)
def test_an_export_comes_back_whole(form, tmp_path):
    study, voter, item = voting()
    voter.vote(item, marks=[LYON], comment="=1+1\nIt is Paris.")
    Voter(study).vote_on_all()
    file = tmp_path / f"votes.{FORMATS[form].suffix}"
    file.write_bytes(b"".join(export(study, "votes", form)))
    copy = make_study("copy", items=[ITEM])
    import_file(copy, Source(file), Options(), votes=True)
    assert notes(copy) == notes(study) == [([LYON], "=1+1\nIt is Paris."), (None, "")]


def test_marks_move_with_their_words_when_an_import_masks_the_text(tmp_path):
    start = ITEM["answer"].index("Spain")
    marks = [{"start": start, "end": start + 5, "text": "Spain"}]
    row = {"id": "x", "annotator": "a", "vote_comment": "Ask bo@example.org", **ITEM, **RIGHT}
    file, study = tmp_path / "votes.jsonl", make_study()
    file.write_text(json.dumps(row | {"vote_marks": [{"start": 1, "end": 999}]}))
    with pytest.raises(InputError, match=r"row 1.*vote_marks.*end must be"):
        import_file(study, Source(file), Options(), votes=True)
    file.write_text(json.dumps(row | {"vote_marks": marks}))
    import_file(study, Source(file), Options(mask=True), votes=True)
    [([mark], comment)] = notes(study)
    assert study.items.get().data["answer"][mark["start"] : mark["end"]] == "Spain"
    assert (mark["start"] < start, comment) == (True, "Ask [email]")


def test_the_columns_come_only_where_they_are_wanted():
    study = make_study()
    assert b"vote_marks" not in b"".join(export(study, "votes", "csv"))
    change_study(study, marks_and_comments=True)
    assert b"vote_marks" in b"".join(export(study, "votes", "csv"))


def test_an_excerpt_keeps_its_spans_on_their_words():
    text = "😀 filler words\n" * 200 + "It is in Lyon. " + "More follows. " * 200
    start = text.index("Lyon")
    cut = excerpt(text, [{"start": start, "end": start + 4}, {"start": 5000, "end": 5004}], 300)
    [span] = cut["spans"]
    assert cut["text"][span["start"] : span["end"]] == "Lyon" and len(cut["text"]) < 310


def test_only_a_page_that_waits_for_its_first_items_gets_them_packed():
    _, voter, item = voting([ITEM | {"sources": ["A long source. " * 500]}] * 2)

    def encoding(have, **headers):
        headers |= {"Accept-Encoding": "gzip"}
        address = f"{voter.base}/next"
        reply = voter.client.post(address, {"have": have}, "application/json", headers=headers)
        return reply.get("Content-Encoding")

    page = {"X-Annotator": str(voter.annotator.pk)}
    assert [encoding([], **page), encoding([item], **page), encoding([])] == ["gzip", None, None]
