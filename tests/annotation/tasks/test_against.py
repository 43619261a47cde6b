import json
from importlib import import_module

import pytest
from click.testing import CliRunner

from annotation.actions.items import NewItem, add_items
from annotation.actions.studies import change_study
from annotation.journey.onboarding import onboarding_items
from annotation.models import Study
from tests.factories import confidence_item, make_study

pytestmark = pytest.mark.django_db

SOURCED = {"question": "When?", "answer": "At nine.", "sources": ["It opens at nine."]}


def told(study):
    """What annotators meet: the question, the kinds of item in the test, and the guidelines."""
    study = Study.objects.get(pk=study.pk)
    task = study.task_type
    tested = {task.judged_against(example.item) for example in onboarding_items(study)}
    shown = {task.judged_against(example.item) for example in task.examples()}
    assert tested == shown
    headings = [line[3:] for line in study.guidelines.splitlines() if line.startswith("## ")]
    return task.questions[1].options[0].title, tested, headings[1:-1]


def test_guidelines_and_test_follow_what_the_items_are_judged_against():
    study = make_study()
    assert told(study) == ("Right", {"gold"}, ["Is it right?"])
    add_items(study, [NewItem("a", SOURCED | {"gold_answers": []})])
    assert told(study) == ("Backed", {"sources"}, ["Do the sources back it?"])
    assert len({str(example.answer) for example in study.task_type.examples()}) == 13
    add_items(study, [NewItem("b", confidence_item(1) | {"sources": ["Two."]})])
    both = ["Is it right?", "Do the sources back it?"]
    assert told(study) == ("Right", {"gold", "sources"}, both)
    assert list(study.guidelines_versions.values_list("version", flat=True)) == [1, 2, 3]


def test_an_answer_that_found_no_sources_is_judged_by_them():
    study = make_study(items=[SOURCED | {"sources": []}])
    assert told(study) == ("Backed", {"sources"}, ["Do the sources back it?"])


def test_an_owners_own_texts_stay():
    study = make_study(guidelines="Mind the dates.")
    change_study(study, onboarding=study.onboarding[:2])
    add_items(study, [NewItem("a", SOURCED)])
    study.refresh_from_db()
    assert (study.against, study.guidelines, len(study.onboarding)) == (
        "sources",
        "Mind the dates.",
        2,
    )


def test_an_import_and_an_update_are_noticed(tmp_path):
    study, file = make_study(), tmp_path / "rows.jsonl"
    command = import_module("annotation.commands.import").command
    for row, against in ((SOURCED, "sources"), (SOURCED | {"gold_answers": ["9"]}, "gold")):
        file.write_text(json.dumps(row | {"id": "a"}))
        assert CliRunner().invoke(command, ["s", str(file), "--update"]).exit_code == 0
        assert Study.objects.get(pk=study.pk).against == against


def test_more_items_of_the_same_kind_cost_no_search(django_assert_max_num_queries):
    study = make_study(items=[SOURCED])
    with django_assert_max_num_queries(10) as seen:
        add_items(study, [NewItem("b", SOURCED)])
    assert not [query for query in seen.captured_queries if "gold_answers" in query["sql"]]
