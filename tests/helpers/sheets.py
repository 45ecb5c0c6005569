"""Tables for tests to write and to read back."""

import csv
import io

import openpyxl


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def cells(path):
    """The rows of a CSV, a TSV or a workbook's last sheet."""
    if path.suffix == ".xlsx":
        return [list(row) for row in openpyxl.load_workbook(path).worksheets[-1].values]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter="\t" if path.suffix != ".csv" else ","))


def save_sheet(path, rows):
    """Save a workbook in which every string is text, even one that looks like a formula."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell in (cell for row in book.active for cell in row if cell.data_type == "f"):
        cell.data_type = "s"
    book.save(path)
    return path
