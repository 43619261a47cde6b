import datetime
import zipfile

import openpyxl
import pytest
import xlsxwriter

from analysis.errors import InputError
from annotation.files.reading import read_rows
from annotation.files.source import Source

SHOWN = [
    (0.71, "0%", "71%"),
    (0.71, 10, "71.00%"),
    (5, "$#,##0", "$5"),
    (1234.5, "#,##0.00 [$€-407]", "1,234.50 €"),
    (5, '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)', "$5.00"),
    (-5, "#,##0_);[Red](#,##0)", "(5)"),
    (0.75, "# ?/?", "3/4"),
    (1.5, "# ??/??", "1 1/2"),
    (7, "000", "007"),
    (3.1, "0.00", "3.10"),
    (5, '0 "kg"', "5 kg"),
    (7, ";;;", "7"),
    (123456789012345, "General", "123456789012345"),
    (datetime.date(1969, 7, 20), "d mmmm yyyy", "20 July 1969"),
    (datetime.date(2026, 3, 15), "dd.mm.yyyy", "15.03.2026"),
    (datetime.date(2026, 3, 15), 14, "2026-03-15"),
    (datetime.time(14, 24), "h:mm AM/PM", "2:24 PM"),
    (datetime.timedelta(hours=36), "[h]:mm", "36:00"),
    ("0.5", "0%", "0.5"),
    (-1234.5, 44, "$(1,234.50)"),
    (9.58 / 86400, 47, "00:09.6"),
    (0.145, "0%", "15%"),
    (-1.005, "0.00", "-1.01"),
    (1.0049999999, "0.00", "1.00"),
    (5, '0" m.p.h."', "5 m.p.h."),
    (5.5, 'General" kg"', "5.5 kg"),
    (datetime.time(14, 5), "hh.mm", "14.05"),
    (1.6e-19, "0.0E+00", "1.6E-19"),
    (1e-7, "General", "1e-07"),
]
DATA = "".join(f"Wie viel ist {n} mal zwei?,{2 * n}\n" for n in range(4))


@pytest.mark.parametrize("settings", [{}, {"date_1904": True}])
def test_cells_are_read_as_they_are_displayed(tmp_path, settings):
    with xlsxwriter.Workbook(tmp_path / "upload", settings) as book:
        sheet = book.add_worksheet()
        sheet.write_row(2, 2, ["case", "gold"])  # Not at A1, where two readers would agree anyway.
        for row, (value, code, _) in enumerate(SHOWN, 3):
            sheet.write(row, 2, row)
            sheet.write(row, 3, value, book.add_format({"num_format": code}))
    rows = [row.values for row in read_rows(tmp_path / "upload")]
    assert rows == [{"case": str(n), "gold": case[2]} for n, case in enumerate(SHOWN, 3)]


def test_merged_cells_fill_their_rows_and_other_sheets_are_named(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "Read me")
        sheet = book.add_worksheet("Run")
        sheet.merge_range("A1:C1", "Spring run")
        sheet.write_row("A2", ["question", "a", "b"])
        sheet.merge_range("A3:A4", "Why?")
        sheet.write_row("B3", ["x", "y"])
        sheet.merge_range("B4:C4", "same")
        for column, text in zip("ABC", ["Tall?", "p", "q"], strict=True):
            sheet.merge_range(f"{column}5:{column}6", text)
    source, notes = Source(tmp_path / "a.xlsx"), []
    rows = [list(row.values.values()) for row in read_rows(source, {"question"}, notes=notes)]
    assert rows == [["Why?", "x", "y"], ["Why?", "same", "same"], ["Tall?", "p", "q"]]
    assert notes == [
        "Only the sheet 'Run' is read, and not 'About'.",
        "Row 2 is the header, so 1 row above it is not read.",
    ]
    assert (source.found.sheets, source.found.header) == (["About", "Run"], 2)


def read_sheet(tmp_path, rows, merges=(), formats=None):
    book, notes = openpyxl.Workbook(), []
    for row in rows:
        book.active.append(row)
    for merge in merges:
        book.active.merge_cells(merge)
    for place, code in (formats or {}).items():
        book.active[place].number_format = code
    book.save(tmp_path / "a.xlsx")
    read = read_rows(tmp_path / "a.xlsx", {"id", "question", "gold", "answer"}, notes=notes)
    return [row.values for row in read], " ".join(notes)


def test_a_header_of_two_rows_a_heading_and_a_footnote_are_no_items(tmp_path):
    top = [["id", "question", "Answers"], [None, None, "gold", "answer"], ["Geography"]]
    table = [["a", "Where?", "Lima", "Lima."], ["b", "Who?", "Eva", "Eva."]]
    merges = ["A1:A2", "B1:B2", "C1:D1", "A3:D3"]
    rows, notes = read_sheet(tmp_path, [*top, *table, [], ["Source: an atlas"]], merges)
    assert rows == [dict(zip(["id", "question", "gold", "answer"], r, strict=True)) for r in table]
    assert [row.values for row in read_rows(Source(tmp_path / "a.xlsx", header=2))] == rows
    assert "across the table: 'Geography'" in notes
    assert "under the table: 'Source: an atlas'" in notes


def test_a_tall_remark_beside_the_table_is_no_header(tmp_path):
    table = [["question", "gold", "Checked in May"], ["Where?", "Lima"], ["Who?", "Eva"]]
    rows, _ = read_sheet(tmp_path, table, ["C1:C2"])
    assert [row["gold"] for row in rows] == ["Lima", "Eva"]


def test_what_cannot_be_read_as_displayed_is_named(tmp_path):
    table = [["question", "gold"], ["Sum?", "=2+2"], ["Odd?", 5]]
    rows, notes = read_sheet(tmp_path, table, formats={"B3": '0 "kg'})
    assert [row["gold"] for row in rows] == ["", "5"]
    assert "1 formula with no saved result as empty, from cell B2" in notes
    assert "are read as their plain values" in notes


@pytest.mark.parametrize(
    "end", ["Name a fruit.,\n", ",\nWhy?,\n", ",\nName a fruit.,\nWo?,7\n", "Eins,\n,\nZwei,\n"]
)
def test_a_row_with_one_cell_is_no_footnote_where_it_may_be_a_question(write, end):
    rows = list(read_rows(write("Frage,Lösung\n" + DATA + end)))
    assert len(rows) == 4 + sum(line != "," for line in end.splitlines())


def test_an_opendocument_sheet_is_read_the_same_way(tmp_path):
    def cell(text, more='office:value-type="string"'):
        return f"<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>"

    rows = [
        cell("question") + cell("gold"),
        cell("Water?", 'office:value-type="string" table:number-rows-spanned="2"')
        + cell("71%", 'office:value-type="percentage" office:value="0.71"'),
        "<table:covered-table-cell/>" + cell("007", 'office:value-type="float" office:value="7"'),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            '<table:table table:name="One">'
            + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
            + "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    read = [list(row.values.values()) for row in read_rows(tmp_path / "a.ods")]
    assert read == [["Water?", "71%"], ["Water?", "007"]]


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("Test,,\n,Frage,Lösung\n" + "".join(f"7,{r}\n" for r in DATA.splitlines()), 2),
        ("Frage,Lösung,\n" + DATA.replace("\n", ",ok\n"), 1),
        ("Test,März 2026,\nFrage,Lösung,Notiz\n" + DATA.replace("\n", ",\n") + "Wo?,7,ok\n", 2),
        ("Test,,März 2026\nFrage,Lösung,Notiz\n" + DATA.replace("\n", ",ok\n"), 2),
        ("Frage,Lösung,\nWo?,hier,ok\n" + DATA.replace("\n", ",\n"), 1),
        ("Frage,Lösung\n" + DATA, 1),
    ],
)
def test_a_header_with_unknown_names_is_told_from_a_title_and_from_data(write, text, header):
    rows = list(read_rows(write(text)))
    assert [row.number for row in rows] == list(range(header + 1, text.count("\n") + 1))
    assert {"Frage", "Lösung"} <= rows[0].values.keys()


def test_the_header_can_be_chosen(write):
    path = write("question,answer\n\nFrage,Antwort\n" + DATA)
    assert list(next(read_rows(Source(path, header=3), {"question"})).values) == [
        "Frage",
        "Antwort",
    ]
    with pytest.raises(InputError, match="row 2: this row is empty"):
        list(read_rows(Source(path, header=2)))
    with pytest.raises(InputError, match="no rows"):
        list(read_rows(Source(path, header=99)))
