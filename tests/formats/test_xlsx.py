"""Excel workbooks."""

import datetime
import json

import openpyxl

from sheets import cells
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
