import pytest
import xlsxwriter
from click.testing import CliRunner

from analysis.errors import InputError
from annotation.commands.export import command as export_command
from annotation.correcting import removing
from annotation.correcting.editing import edit_items
from annotation.correcting.selection import UnconfirmedError, select
from annotation.crowd.quality.review import adjudicate
from annotation.files.source import Source
from annotation.transfer.actions import import_file
from annotation.transfer.exports import export
from annotation.transfer.predictions import import_predictions
from annotation.transfer.reverting import check_undo, undo_import
from tests.browsing import form_on
from tests.factories import (
    HEDGED,
    OFF_TOPIC,
    RIGHT,
    WRONG,
    Voter,
    api_client,
    confidence_item,
    give_votes,
    make_study,
    make_user,
    signed_in_client,
)

pytestmark = pytest.mark.django_db


def rows(count, **changes):
    return [{"id": f"i{n}", **confidence_item(n), **changes} for n in range(count)]


def table(study, name, form="jsonl"):
    return b"".join(export(study, name, form))


def whole(study):
    return [sorted(table(study, name).splitlines()) for name in ("items", "votes", "labels")]


def test_a_clash_lists_its_rows_and_can_be_skipped_or_replace(load):
    study, file = make_study(items=6), rows(7)
    for n in (0, 1, 2, 5):
        file[n]["answer"] = "No."
    with pytest.raises(InputError, match=r"rows 1–3, 6\. .*--skip or --update"):
        load(study, file)
    assert "Skipped rows 1–3, 6" in load(study, file, skip=True)
    assert (study.items.count(), study.items.filter(data__answer="No.").count()) == (7, 0)
    assert load(study, file, update=True).startswith("Changed 4 items. 3 items were already")
    assert study.items.filter(data__answer="No.").count() == 4
    assert load(study, file, update=True).startswith("Added nothing.")


def sheet(path, header, *rows):
    with xlsxwriter.Workbook(path) as book:
        page = book.add_worksheet()
        page.write_row(0, 0, header)
        for at, row in enumerate(rows, 1):
            page.write_row(at, 0, row, book.add_format({"num_format": "0.00"}))
    return Source(path)


def test_rows_that_came_in_without_their_formats_are_recognised(load, tmp_path):
    study = make_study()
    load(study, [{"question": "Price?", "gold_answers": "5", "answer": "5.00"}])
    header = ["question", "gold_answers", "answer"]
    source = sheet(tmp_path / "a.xlsx", header, ["Price?", 5, "5.00"], ["Cost?", 4, "4.00"])
    assert "question and bot for 1 new item." in import_file(study, source).sentence("Added")


def test_a_vote_may_be_displayed_with_decimals(tmp_path):
    study = make_study(task="compare", items=[{"context": "Hi", "a": "Yes", "b": "No"}])
    source = sheet(tmp_path / "a.xlsx", ["item", "annotator", "choice"], ["i0", "Eva", 2])
    import_file(study, source, votes=True)
    assert study.votes.get().answer["choice"] == "B"


def test_rows_with_one_id_are_all_listed(load):
    study, file = make_study(), [*rows(2), *rows(2, answer="No.")]
    with pytest.raises(InputError, match="rows 3–4"):
        load(study, file)
    load(study, file, repeats="last")
    assert [item.data["answer"] for item in study.items.all()] == ["No."] * 2


def test_other_columns_are_updated_and_touch_no_vote(load):
    study = make_study()
    load(study, rows(2, release=1, team="a"))
    voted = give_votes(study, "i0", RIGHT, RIGHT, RIGHT)
    assert "other values for them in 'release'" in load(study, rows(2, release=2))
    load(study, rows(2, release=2), update=True)
    voted.refresh_from_db()
    assert (voted.extra, voted.status) == ({"release": 2, "team": "a"}, "agreed")


def test_a_chat_log_is_given_gold_answers_later(load):
    study = make_study()
    turns = [{"role": "user", "content": "Peru?"}, {"role": "assistant", "content": "Lima."}]
    load(study, [{"messages": turns * 2}])
    first, second = study.items.order_by("pk")
    give_votes(study, second.key, RIGHT)
    file = f"id,gold\n{first.key},Lima\n{second.key},Lima\n"
    with pytest.raises(UnconfirmedError, match="1 item with 1 vote"):
        load(study, file, update=True)
    assert load(study, file, update=True, confirm=True) == "Changed 2 items."
    assert study.items.get(key=second.key).data == second.data | {"gold_answers": ["Lima"]}


def test_a_cancelled_update_and_an_undone_one_leave_the_study_as_it_was(load, short_turns):
    study = make_study(items=9)
    give_votes(study, "i1", RIGHT, RIGHT, WRONG)
    before, file = whole(study), rows(10, answer="No.", release=2)

    def cancel(done, total, stage):
        if done > 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(study, file, update=True, confirm=True, progress=cancel)
    assert whole(study) == before
    assert load(study, file, update=True, confirm=True) == "Added 1 item. Changed 9 items."
    undo_import(study.imports.get())
    assert whole(study) == before
    assert not study.imports.exists()


def test_undoing_takes_only_that_import_and_asks_about_later_votes(load, write):
    study = make_study(items=1)
    before = whole(study)
    load(study, [row | {"annotations": [{"annotator": "a", **RIGHT}]} for row in rows(3)], True)
    done = study.imports.get()
    check_undo(done, confirmed=False)
    import_predictions(study, Source(write([{"item": "i0", **RIGHT}])))
    undo_import(study.imports.latest("pk"))
    assert not study.runs.exists()

    give_votes(study, "i2", WRONG)
    edit_items(study, select(study, ["i2"]), {"answer": "No."}, confirmed=True)
    with pytest.raises(UnconfirmedError, match="1 vote since"):
        check_undo(done, confirmed=False)
    assert undo_import(done).endswith("is undone.")
    assert whole(study) == before


def test_undoing_by_page_and_api(load, run_jobs):
    study = make_study()
    owner = make_user(study=study)
    load(study, rows(1))
    Voter(study).vote_on_all()
    load(study, rows(2))
    api, address = api_client(owner), "/api/v1/studies/s/imports"
    first, second = (row["id"] for row in api.get(address).json()["results"])
    assert "confirm" in api.post(f"{address}/{first}/undo").text
    assert api.post(f"{address}/{second}/undo").status_code == 202
    run_jobs()
    assert study.items.count() == 1
    form = form_on(signed_in_client(owner), f"/studies/s/imports/{first}/undo/", "Undo")
    form.send()
    run_jobs()
    assert table(study, "items") == b""
    assert load(study, rows(1)) == "Added 1 item."


@pytest.mark.parametrize("form", ["jsonl", "csv", "xlsx", "parquet", "label-studio"])
def test_adjudications_old_versions_and_items_set_aside_come_back(load, form):
    study, copy = make_study(items=3), make_study("copy")
    tie = give_votes(study, "i0", RIGHT, HEDGED, OFF_TOPIC)
    adjudicate(tie, WRONG, None, "Off by one,\nsee “gold”.")
    give_votes(study, "i1", RIGHT)
    edit_items(study, select(study, ["i1"]), {"answer": "No."}, confirmed=True)
    removing.set_aside(study, select(study, ["i2"]))
    load(copy, table(study, "items", form))
    assert "1 adjudication" in load(copy, table(study, "votes", form), votes=True)
    assert whole(copy) == whole(study)
    settled = copy.items.get(status="adjudicated")
    assert settled.adjudication.note == "Off by one,\nsee “gold”."
    assert load(copy, table(study, "items", form), update=True).startswith("Added nothing.")
    undo_import(copy.imports.latest("pk"))
    assert not copy.votes.exists()


@pytest.mark.parametrize("form", ["csv", "label-studio"])
def test_votes_and_decisions_count_again_in_a_copy(load, form):
    study, copy = make_study(items=2), make_study("copy")
    adjudicate(give_votes(study, "i0", RIGHT, HEDGED, OFF_TOPIC), WRONG, None, "Off by one.")
    give_votes(study, "i1", RIGHT, RIGHT, WRONG)
    before = whole(study)
    removing.set_aside(study, select(study, ["i0"]))
    edit_items(study, select(study, ["i1"]), {"answer": "No."}, confirmed=True)
    load(copy, table(study, "items", form))
    load(copy, table(study, "votes", form), votes=True)
    assert not copy.votes.filter(standing="counted").exists()
    removing.bring_back(copy, select(copy, ["i0"]))
    edit_items(copy, select(copy, ["i1"]), {"answer": confidence_item(1)["answer"]})
    assert whole(copy) == before


def test_an_empty_export_says_why():
    study = make_study(items=[{"question": "Why?"}])
    owner = make_user(study=study)
    said = CliRunner().invoke(export_command, ["s", "labels"])
    assert (said.exit_code, said.stdout) == (0, "")
    assert "no bot has answered" in said.stderr
    assert "no bot" in api_client(owner).get("/api/v1/studies/s/export/votes")["Sayso-Empty"]
    assert "no bot" in signed_in_client(owner).get("/studies/s/export/votes/", follow=True).text
