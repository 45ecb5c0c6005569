"""Excel workbooks."""

import datetime
import itertools
import json
import zipfile

import openpyxl
import pytest

from sheets import cells
from standins import BANK
from tagged_rows import MONEY, RIVER


def test_a_workbook_keeps_its_other_sheets_types_formulas_and_styles(tag, tmp_path):
    day = datetime.datetime(2020, 1, 2)
    book = openpyxl.Workbook()
    book.active["A1"] = "my notes"
    sheet = book.create_sheet("lines")
    for row in (["Sentence", "n", "day", "twice"], [RIVER, 7, day, "=B2*2"], [], [MONEY, "007"]):
        sheet.append(row)
    sheet["A1"].font = openpyxl.styles.Font(bold=True)
    book.save(tmp_path / "in.xlsx")
    book = openpyxl.load_workbook(tag(tmp_path / "in.xlsx", "out.xlsx"))
    _, first, blank, last = book["lines"].values
    assert (book.active["A1"].value, book["lines"]["A1"].font.bold) == ("my notes", True)
    assert first[:8] == (RIVER, 7, day, "=B2*2", "bank", 23, 27, "river")
    assert (set(blank), last[1], last[7]) == ({None}, "007", "money")


def test_awkward_text_survives_a_trip_through_a_workbook(tag, write):
    texts = ["=cmd|' /C calc'!A0 bank", "bell\x07 _x0041_ \r\n bank", "  🏦 bank "]
    book = tag(write("in.json", json.dumps(texts)), "out.xlsx")
    assert {cell.data_type for cell in openpyxl.load_workbook(book).active["A"]} == {"s"}
    assert [row["text"] for row in tag(book)] == texts
    assert cells(tag(book, "out.csv"))[1][0].startswith("'=")


def workbook(path, sheets, *, hidden=(), merged=(), bold=()):
    """`merged` and `bold` are on the last sheet."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.active = sheet
    sheet.merged_cells = openpyxl.worksheet.cell_range.MultiCellRange(" ".join(merged))
    for reference in bold:
        sheet[reference].font = openpyxl.styles.Font(bold=True)
    book.save(path)
    return path


def texts_in(run):
    assert run.code == 0, run.err
    return [json.loads(line)["text"] for line in run.out.splitlines()]


def merged_in(path):
    return {cells.coord for cells in openpyxl.load_workbook(path).worksheets[-1].merged_cells}


DATA = [["id", "text"], [1, RIVER]]
OTHER = [["id", "text"], [1, MONEY]]
CODEBOOK = [["Variable", "Meaning"], ["id", "a number"], ["text", "the sentence"]]
SENSES = [["word", "sense", "text"], ["bank", "money", MONEY], ["bank", "river", RIVER]]


@pytest.mark.parametrize(
    "first", [CODEBOOK, [*CODEBOOK, ["year", "of printing"]], DATA[:1], [["Read me"]], []]
)
def test_the_sheet_with_the_data_is_read(cli, tmp_path, first):
    book = workbook(tmp_path / "in.xlsx", {"About": first, "Data": DATA})
    assert texts_in(cli("annotate", book, "-e", BANK)) == [RIVER]


def test_a_hidden_sheet_is_read_only_if_it_is_named_or_alone_has_a_table(cli, tmp_path):
    book = workbook(tmp_path / "in.xlsx", {"Old": OTHER, "Data": DATA}, hidden=["Old"])
    run = cli("annotate", book, "-e", BANK)
    assert (texts_in(run), "warning" in run.err) == ([RIVER], False)
    assert texts_in(cli("annotate", book, "-e", BANK, "--sheet", "Old")) == [MONEY]
    workbook(book, {"Old": OTHER, "Cover": [["Read me"]]}, hidden=["Old"])
    assert '"Old" (hidden) was read' in cli("annotate", book, "-e", BANK).err


def test_sheets_that_could_each_be_meant_are_named_and_one_can_be_chosen(cli, tmp_path):
    book = workbook(tmp_path / "in.xlsx", {"May": OTHER, "June": OTHER, "July ": DATA})
    run = cli("annotate", book, "-e", BANK)
    assert '"May" was read, not "June", "July ".\n  Choose one with --sheet' in run.err
    run = cli("annotate", book, "-e", BANK, "--sheet", "july", "-o", tmp_path / "out.xlsx")
    assert "warning" not in run.err
    assert cells(tmp_path / "out.xlsx")[1][5] == "river"
    run = cli("annotate", book, "-e", BANK, "--sheet", "April")
    assert run.code == 2
    assert 'no sheet "April"; it has "May", "June", "July "' in run.err


@pytest.mark.parametrize(
    "command",
    [
        "annotate BOOK -e BANK",
        "concordance BOOK -w bank",
        "concordance BOOK -e BANK",
        "stats BOOK -e BANK",
        "discover BOOK -w bank",
        "review BOOK -e BANK",
        "review BOOK -e BANK --audit 1 -o OUT",
        "abbreviations BOOK",
        "evaluate BOOK",
        "classify BOOK -e BANK -m default",
        "check BOOK",
        "check BOOK --classify -m default",
        "teach BOOK -o OUT",
        "disambiguate bank -e BOOK",
    ],
)
def test_every_command_heeds_the_sheet(cli, write, tmp_path, command):
    files = {
        "BOOK": workbook(tmp_path / "in.xlsx", {"Ann": SENSES, "Bo": SENSES}),
        "BANK": write("bank.txt", BANK.read_bytes()),
        "OUT": tmp_path / "out.csv",
    }
    run = cli(*(files.get(part, part) for part in command.split()), "--sheet", "Cy")
    assert 'in.xlsx: there is no sheet "Cy"; it has "Ann", "Bo"' in run.err


def test_a_corpus_and_its_examples_may_be_on_different_sheets(cli, tmp_path):
    book = workbook(tmp_path / "in.xlsx", {"May": OTHER, "June": DATA, "Senses": SENSES})
    assert texts_in(cli("annotate", book, "-e", book, "--sheet", "June")) == [RIVER]
    other = workbook(
        tmp_path / "e.xlsx", {"Ann": [*SENSES[:1], ["bank", "x", MONEY]], "Bo": SENSES}
    )
    run = cli("annotate", book, "-e", other, "--sheet", "June", "--sheet", "Bo")
    assert json.loads(run.out)["senses"][0]["sense"] == "river"
    assert "warning" not in run.err


def test_a_note_beside_the_table_fails_no_row_and_is_kept(cli, tmp_path):
    rows = [SENSES[0], [*SENSES[1], None, "ask Kim"], SENSES[2]]
    path = workbook(tmp_path / "a.xlsx", {"uses": rows})
    run = cli("annotate", path, "-e", path)
    assert texts_in(run) == [MONEY, RIVER]
    assert json.loads(run.out.splitlines()[0])["surplus"] == ["", "ask Kim"]
    assert cli("annotate", path, "-e", path, "-o", tmp_path / "b.xlsx").code == 0
    sheet = openpyxl.load_workbook(tmp_path / "b.xlsx")["uses"]
    assert (sheet["E2"].value, sheet["F2"].value) == ("ask Kim", "bank")


def test_a_merged_value_holds_for_each_of_its_rows(wsd, tmp_path):
    rows = [
        ["word", "sense", "text"],
        ["bank", "money", MONEY],
        [None, "left over from before the merge", "The bank lent it."],
        [None, "river", RIVER],
        [None, None, "A steep bank."],
        [None, None, "A muddy bank."],
    ]
    merged = ["A2:A9", "B2:B3", "B4:B6"]
    wsd.teach_file(workbook(tmp_path / "in.xlsx", {"S": rows}, merged=merged))
    (word,) = wsd.check()
    assert word.examples == {"money": 2, "river": 3}


@pytest.mark.parametrize(
    ("rows", "merged", "heading", "answer"),
    [
        ([*DATA, ["Source: my notes"]], ["A3:H3"], "F1", "F2"),
        (DATA, ["B1:C1"], "G1", "G2"),
        (DATA, ["B2:D2"], "H1", "H2"),
        ([["A title"], *DATA], ["A1:Z1"], "F2", "F3"),
        ([["text", "Place"], [None, "town", "road"], [RIVER]], ["A1:A2", "B1:C1"], "G2", "G3"),
    ],
)
def test_answers_go_beside_merged_cells(tag, tmp_path, recwarn, rows, merged, heading, answer):
    book = workbook(tmp_path / "in.xlsx", {"S": rows}, merged=merged)
    output = tag(book, "out.xlsx")
    sheet = openpyxl.load_workbook(output).active
    assert (sheet[heading].value, sheet[answer].value) == ("sense", "river")
    assert merged_in(output) == set(merged)
    assert tag(output)[0]["text"] == RIVER


def test_review_labels_one_row_of_a_merged_cell_and_undoes_that(wsd, tmp_path):
    rows = [*SENSES, ["bank", None, "The bank lent it."], ["bank", None, "A muddy bank."]]
    book = workbook(tmp_path / "in.xlsx", {"S": rows}, merged=["B4:B5"])
    wsd.teach_file(BANK)
    review = wsd.review(book, book)
    asked = review.question().text
    review.answer("other")
    assert [row[2] for row in cells(book) if row[1] == "other"] == [asked]
    assert merged_in(book) == set()
    review.undo()
    assert (cells(book), merged_in(book)) == (rows, {"B4:B5"})


def test_review_adds_a_row_below_a_merged_sense(wsd, write, tmp_path):
    book = workbook(tmp_path / "in.xlsx", {"S": SENSES}, merged=["B3:B5"])
    wsd.teach_file(book)
    wsd.review(write("in.txt", "The bank lent it."), book).answer("money")
    assert cells(book)[5] == ["bank", "money", "The [bank] lent it."]


def test_review_of_one_sheet_adds_rows_to_the_sheet_of_examples(wsd, tmp_path):
    book = workbook(tmp_path / "in.xlsx", {"Data": [["text"], ["A muddy bank."]], "Senses": SENSES})
    wsd.teach_file(book)
    with pytest.warns(match='only the sheet "Data" was read'):
        wsd.review(book, book).answer("river")
    assert cells(book) == [*SENSES, ["bank", "river", "A muddy [bank]."]]


def test_far_formats_and_vast_merges_make_no_cells(tag, tmp_path, monkeypatch):
    far = ["XFD1", "XFD2", "B1048576"]
    book = workbook(tmp_path / "in.xlsx", {"S": DATA}, bold=far, merged=["A9:XFD99999"])
    made = itertools.count()
    start = openpyxl.styles.styleable.StyleableObject.__init__

    def counted(*args, **options):
        assert next(made) < 100
        start(*args, **options)

    monkeypatch.setattr(openpyxl.styles.styleable.StyleableObject, "__init__", counted)
    output = tag(book, "out.xlsx")
    assert next(made) > 0
    assert [row["sense"] for row in tag(output)] == ["river"]
    xml = zipfile.ZipFile(output).read("xl/worksheets/sheet1.xml").decode()
    assert all(f'"{reference}"' in xml for reference in [*far, "A9:XFD99999"])


def test_a_piped_workbook_is_tagged(cli, tmp_path):
    data = workbook(tmp_path / "in.xlsx", {"S": DATA}).read_bytes()
    cli("annotate", "-", "--from", "xlsx", "-e", BANK, "-o", tmp_path / "out.xlsx", stdin=data)
    assert cells(tmp_path / "out.xlsx")[1][5] == "river"
