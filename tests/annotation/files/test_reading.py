import csv
import datetime
import gzip
import io
import json

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import InputError
from annotation.files.reading import read_column_lists, read_columns, read_rows
from annotation.files.rows import as_text
from annotation.files.source import Source

HEADER = ["id", "question", "answer"]
CELLS = [
    ["007", "Où est le café préféré de Zoé?", "I’m sure; it is “here”, or there."],
    ["7", 'Who said "no"?', "NA"],
    ["1e3", "Two lines?", "One\nand two"],
    ["99999999999999999999", "A sum?", "=1+1"],
]
ROWS = [dict(zip(HEADER, cells, strict=True)) for cells in CELLS]


def table(separator=",", above=(), **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **dialect).writerows([*above, HEADER, *CELLS])
    return text.getvalue()


def values(file, expected=()):
    return [row.values for row in read_rows(file, expected)]


def workbook(path, **sheets):
    with xlsxwriter.Workbook(
        path, {"strings_to_formulas": False, "default_date_format": "yyyy-mm-dd"}
    ) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(rows):
                sheet.write_row(number, 0, cells)
    return path


SAVED = {
    "semicolons in Windows-1252": table(";").encode("cp1252"),
    "Excel's Unicode text": table("\t").encode("utf-16"),
    "byte-order mark": table().encode("utf-8-sig"),
    "pipes": table("|"),
    "sep line": "sep=;\r\n" + table(";"),
    "old Mac line ends": table(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "title": table(above=[["Answers, spring run"], []]),
    "padded title": table(";", above=[["Answers", "", ""], ["Run:", "3", ""], ["", "", ""]]),
    "empty rows": table().replace("\r\n", "\r\n,,\r\n\r\n"),
    "empty last column": table().replace("\r\n", ",\r\n"),
    "repeated header": table().replace("\r\n7,", "\r\nid,question,answer\r\n7,"),
    "copied from a chat": f"```csv\n{table()}```\n",
    "JSON copied from a chat": f"```json\n// four rows\n{json.dumps(ROWS, indent=1)}\n```\n",
    "gzip": gzip.compress(table().encode()),
    "JSON Lines": ROWS,
    "JSON list": json.dumps(ROWS, indent=2),
    "JSON under a key": json.dumps({"version": 1, "data": ROWS}, indent=1),
    "JSON from PowerShell": json.dumps(ROWS, ensure_ascii=False).encode("utf-16"),
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in ROWS),
}


@pytest.mark.parametrize("expected", [(), {"id", "question"}])
@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_rows(write, way, expected):
    assert values(write(SAVED[way], "answers.txt"), expected) == ROWS


def test_the_first_accent_may_come_late_in_a_large_file(write):
    text = "id,text\n" + "1,plain words\n" * 30_000 + "2,Où est le café préféré de Zoé?\n"
    for encoding in ("utf-8", "cp1252"):
        assert values(write(text.encode(encoding)))[-1]["text"].endswith("de Zoé?")


def test_a_named_encoding_is_obeyed_and_a_wrong_one_refused(write):
    path = write("text\nżółć\n".encode("cp1250"))
    assert values(Source(path, encoding="cp1250")) == [{"text": "żółć"}]
    for wrong in ("utf-8", "no-such-encoding"):
        with pytest.raises(InputError, match="cannot be read as"):
            values(Source(path, encoding=wrong))


def test_a_single_column_is_not_split_at_its_semicolons(write):
    assert values(write("text\na; b\nc; d\n"), {"text"}) == [{"text": "a; b"}, {"text": "c; d"}]


def test_quotes_are_text_in_a_tsv_that_a_script_wrote(write):
    assert values(write('id\ttext\n1\t"Halo" is by whom?\n'))[0]["text"] == '"Halo" is by whom?'


def test_a_very_long_cell_is_whole(write):
    assert len(values(write(f"id,text\n1,{'x' * 500_000}\n"))[0]["text"]) == 500_000


def test_json_numbers_keep_their_spelling(write):
    (row,) = values(write('{"a": 1e3, "b": 1.10, "c": 99999999999999999999, "d": NaN, "e": 7}'))
    assert [as_text(v) for v in row.values()] == ["1e3", "1.10", "9" * 20, "", "7"]


def test_a_json_list_longer_than_the_window_is_read_whole(write):
    records = [{"id": n, "text": "é" * (n % 97), "ok": True} for n in range(9000)]
    assert values(write(json.dumps(records), "big.json")) == records


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no rows"),
        ("id,text\n", "has no rows"),
        ("id,text\n1,a\n2,b,c\n3,d\n", "row 3: 3 cells under a header of 2"),
        ('id,text\n1,"a\nb"\n2,"open\n3,d\n', "row 3: a cell opens with a quote"),
        ("id,text,text\n1,a,b\n", "row 1: 2 columns are named 'text'"),
        ('{"a": 1}\n\n{"a": }\n', "row 3: not valid JSON at character 7"),
        ('{"a": 1}\n[1]\n', "row 2: expected an object"),
        ('{"a": 1, "a": 2}\n', "row 1: the key 'a' occurs twice"),
        ('{"a": "x\\u0000"}\n', "row 1, column 'a': holds a NUL"),
        ('{"a": ["\\ud83d"]}\n', "row 1, column 'a': .* half of a character"),
        ('[{"a": 1},\n{"a": 2', "cannot read the JSON at line 2"),
        ('[{"a": 1},\n', "cannot read the JSON at line 2"),
        (b"\x89PNG\r\n\x1a\n" + bytes(500), "not a CSV"),
        (b"PK\x03\x04 cut off", "not a workbook"),
        (gzip.compress(b"id\n1\n" * 99)[:-9], "damaged"),
    ],
)
def test_a_broken_file_is_refused_with_its_place(write, content, message):
    with pytest.raises(InputError, match=f"^file.csv.*{message}"):
        values(write(content))


def test_a_missing_file_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        values(tmp_path / "gone.csv")


def test_a_workbook_gives_text_from_the_sheet_that_fits(tmp_path):
    typed = [7, True, datetime.date(2024, 2, 1)]
    path = workbook(
        tmp_path / "a.xlsx", notes=[["Read me"]], run=[["Title"], [], HEADER, *CELLS, typed]
    )
    rows = list(read_rows(path, {"question"}))
    assert [row.values for row in rows[:-1]] == ROWS
    assert (rows[-1].number, list(rows[-1].values.values())) == (8, ["7", "TRUE", "2024-02-01"])


def test_two_sheets_that_fit_need_a_choice(tmp_path):
    path = workbook(tmp_path / "a.xlsx", one=[HEADER, CELLS[0]], two=[HEADER, CELLS[1]])
    with pytest.raises(InputError, match="'one', 'two' each hold a table"):
        values(path, {"question"})
    assert values(Source(path, sheet="two")) == [ROWS[1]]


def test_columns_are_found_by_their_usual_names(write):
    path = write("Task ID, Worker ,LABEL\n007,ann, NA\n")
    ((_, cells),) = read_columns(path, ["item", "annotator", "label"])
    assert cells == {"item": "007", "annotator": "ann", "label": "NA"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("item,label\n1,a\n2,\n", "row 3, column 'label': is empty"),
        ("item,verdict\n1,a\n", "no column 'label'. The file has 'item', 'verdict'"),
        ("item,Label,LABEL\n1,a,b\n", "'Label', 'LABEL' could each be label"),
    ],
)
def test_a_column_that_is_missing_empty_or_ambiguous_is_named(write, content, message):
    with pytest.raises(InputError, match=message):
        list(read_columns(write(content), ["item", "label"]))


def test_whole_columns_are_what_the_rows_give(write):
    odd = [
        "",
        ",",
        "2,",
        ",b",
        " 3 , c ",
        "'=1,d",
        "item,label",
        "4",
        "5,e,f",
        '6,"g\nh"',
        '7,"',
        "```",
    ]

    def outcome(read):
        try:
            return read()
        except InputError as error:
            return str(error)

    @settings(max_examples=150, deadline=None, derandomize=True, database=None)
    @given(st.lists(st.sampled_from(odd), max_size=2), st.sampled_from([(), ("label",)]))
    def check(lines, optional):
        path, names = write("\n".join(["Title", "item,label", "1,a", *lines])), ["item", "label"]

        def by_rows():
            rows = [cells for _, cells in read_columns(path, names, may_be_empty=optional)]
            return {name: [cells[name] for cells in rows] for name in names}

        assert outcome(lambda: read_column_lists(path, names, may_be_empty=optional)) == outcome(
            by_rows
        )

    check()


def test_a_row_of_data_that_spells_column_names_is_not_the_header(write):
    path = write("text,kind\nfirst,a\nquestion,history\n")
    assert len(values(path, {"text", "question", "history"})) == 2


def test_commas_are_text_in_a_single_column_but_not_under_a_title(write):
    path = write('text\nHello, how are you\nFine\n"Good, good"\n')
    assert [row["text"] for row in values(path, {"text"})] == [
        "Hello, how are you",
        "Fine",
        "Good, good",
    ]
    with pytest.raises(InputError, match="2 cells under a header of 1"):
        values(write("Text\nNr,Satz\n1,Hallo\n"), {"text"})
