"""Ticking none of several choices is an answer. A question that was never put is not."""

import json
from importlib import import_module

import pytest
from django.apps import apps

from analysis.errors import InputError
from annotation.actions.log import log
from annotation.crowd.quality.review import adjudicate
from annotation.queue.recount import recount
from annotation.transfer.exports import FORMATS, export
from tests.factories import give_votes, make_study, make_user

pytestmark = pytest.mark.django_db

FAULTS = {"name": "faults", "kind": "choices", "options": ["rude", "wrong"]}
FINE = {"name": "fine", "kind": "yes_no"}


def rubric(*questions, slug="s", items=3):
    texts = [{"text": f"Text {n}"} for n in range(items)]
    return make_study(
        slug, "rubric", texts, votes_per_item=1, config={"questions": list(questions)}
    )


def faults(study):
    return [vote.answer["faults"] for vote in study.votes.order_by("item", "pk")]


def label_studio(*results):
    return json.dumps(
        [
            {"data": {"id": f"i{n}"}, "annotations": [{"completed_by": 1, "result": result}]}
            for n, result in enumerate(results)
        ]
    )


@pytest.mark.parametrize(
    "file",
    [
        "item,annotator,faults\ni0,a,\ni1,a,rude\ni2,a, \n",
        [
            {"item": "i0", "annotator": "a"},
            {"item": "i1", "annotator": "a", "faults": ["rude"]},
            {"item": "i2", "annotator": "a", "faults": None},
        ],
        label_studio([], [{"from_name": "faults", "value": {"choices": ["rude"]}}], []),
        "HITId,WorkerId,Answer.faults\ni0,a,{}\ni1,a,rude\ni2,a,\n",
    ],
    ids=["table", "JSON", "Label Studio", "MTurk"],
)
def test_a_blank_means_none_of_them(load, file):
    study = rubric(FAULTS)
    load(study, file, votes=True)
    assert faults(study) == [[], ["rude"], []]


def test_four_rude_items_of_forty_are_a_tenth(load):
    study = rubric(FAULTS, items=40)
    rows = "".join(f"i{n},a,{'rude' * (n < 4)}\n" for n in range(40))
    load(study, f"item,annotator,faults\n{rows}", votes=True)
    assert faults(study) == [["rude"]] * 4 + [[]] * 36


def test_a_file_without_the_column_does_not_answer_and_the_import_says_so(load):
    study = rubric(FINE, FAULTS)
    said = load(study, "item,annotator,fine\ni0,a,yes\n", votes=True)
    assert faults(study) == [None] and "has no column 'faults'" in said
    with pytest.raises(InputError, match="no column 'faults'"):
        load(rubric(FAULTS, slug="t"), "item,annotator,other\ni0,a,x\n", votes=True)


def test_where_the_page_needs_a_tick_a_blank_is_refused(load):
    with pytest.raises(InputError, match=r"row 2.*faults is missing"):
        load(rubric(FAULTS | {"required": True}), "item,annotator,faults\ni0,a,\n", votes=True)


def test_doccano_says_how_many_unlabelled_rows_it_left_out(load):
    study = rubric(FAULTS)
    rows = [{"id": f"i{n}", "text": f"Text {n}", "label": ["rude"] * n} for n in range(2)]
    assert "Left out 1 row with no label" in load(study, rows, votes=True)
    load(study, [row | {"annotator": "b"} for row in rows], votes=True)
    assert faults(study) == [[], ["rude"], ["rude"]]


@pytest.mark.parametrize("form", FORMATS)
def test_an_export_reads_back_with_none_and_not_asked_apart(load, form):
    study, copy = rubric(FINE, FAULTS), rubric(FINE, FAULTS, slug="copy")
    for n, ticked in enumerate([None, [], ["rude"]]):
        give_votes(study, f"i{n}", {"fine": True, "faults": ticked})
    load(copy, b"".join(export(study, "votes", form)), votes=True)
    assert faults(copy) == [None, [], ["rude"]]


def test_the_first_releases_empty_cells_are_mended_file_by_file():
    study = rubric(FINE, FAULTS, items=7)
    files = [[None, ["rude"]], [None, None], [None, [], ["rude"]]]
    keys = (f"i{n}" for n in range(7))
    for file in files:
        for ticked in file:
            give_votes(study, next(keys), {"fine": True, "faults": ticked})
        log(study, None, "imported votes.csv: added some votes.")
    item = study.items.get(key="i0")
    adjudicate(item, {"fine": False, "faults": []}, user=make_user())
    import_module("annotation.migrations.0006_empty_choices").mend_empty_cells(apps, None)
    assert faults(study) == [[], ["rude"], None, None, None, [], ["rude"]]
    recount(study, [item.pk])
    assert study.items.get(key="i0").status == "adjudicated"
