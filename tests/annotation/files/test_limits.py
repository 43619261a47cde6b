import gzip
import os
import sys
import zipfile

import pytest
import xlsxwriter

from analysis.errors import InputError
from annotation.files import limits
from annotation.files.items import read_items
from annotation.files.reading import read_rows


def refusal(path):
    """The message, which must come before any row is given."""
    with pytest.raises(InputError) as caught:
        next(read_rows(path))
    return str(caught.value)


def test_file_size(write):
    path = write("id\n1\n")
    os.truncate(path, limits.FILE_BYTES + 1)
    assert "over the limit of 1000 MB" in refusal(path)


def test_rows(write):
    assert "limit of 5,000,000 rows" in refusal(write("id\n" + "1\n" * (limits.ROWS + 1)))
    assert "limit of 5,000,000 rows" in refusal(write("[" + "{}," * limits.ROWS + "{}]"))


def test_columns(write):
    header = ",".join(f"c{n}" for n in range(limits.COLUMNS + 1))
    assert "limit of 2,000 columns" in refusal(write(f"{header}\n1\n"))


@pytest.mark.parametrize("form", ["id,text\n1,%s\n", '{"text": "%s"}\n', '[{"text": "%s"}]'])
def test_cell_and_row_length(write, form, monkeypatch):
    with pytest.raises(InputError, match="column 'text': over the limit of 1,000,000 characters"):
        next(read_items(write(form % ("x" * (limits.CELL_CHARACTERS + 1))), "topic"))
    monkeypatch.setattr(limits, "ROW_VALUES", 100_000)
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 500_000)
    assert "500,000 characters" in refusal(write(form % ("x" * 2 * limits.ROW_CHARACTERS)))
    assert "100,000 separators" in refusal(write(form % ("[" * 400_000)))


@pytest.mark.parametrize("form", ["text,dump\nHi,%s\n", '[{"text": "Hi", "dump": "%s"}]'])
def test_a_huge_cell_that_is_not_used(write, form):
    (item,) = read_items(write(form % ("x" * 12_000_000)), "topic")
    assert (item.fields, item.extra) == ({"text": "Hi"}, {})


@pytest.mark.parametrize("depth", [limits.NESTING, 100_000])
@pytest.mark.parametrize("form", ['{"a": %s}\n', '[{"a": %s}]'])
def test_nesting(write, form, depth):
    assert "limit of 32 levels" in refusal(write(form % ("[" * depth + "]" * depth)))


def test_what_an_archive_unpacks_to(write, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MEGABYTE)
    large = b"id\n" + b"1\n" * limits.MEGABYTE
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", large)
    assert "unpacks to over the limit" in refusal(tmp_path / "a.xlsx")
    assert "unpacks to over the limit" in refusal(write(gzip.compress(large)))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize("column", [90, 16_383])
def test_a_tiny_workbook_that_asks_for_huge_memory(tmp_path, column):
    with xlsxwriter.Workbook(tmp_path / "corner.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["id", "1"])
        sheet.write(1_048_575, column, "stray")
    assert "MB of memory" in refusal(tmp_path / "corner.xlsx")


def test_a_crash_of_the_workbook_reader_is_not_called_a_lack_of_memory(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "fine.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["id", "1"])
    (tmp_path / "python_calamine.py").write_text("import os; os.abort()")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "the reader of workbooks crashed (status -6)" in refusal(tmp_path / "fine.xlsx")
