"""Excel workbooks, of which one sheet is read."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import IO

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.excel import workbooks
from wsdmeta.formats.excel.sheet_choice import choose_table
from wsdmeta.formats.excel.sheet_editing import EditedSheet
from wsdmeta.formats.excel.sheets import open_sheets
from wsdmeta.formats.format import (
    Document,
    InputFile,
    InputFormat,
    Layout,
    OutputFormat,
    Writing,
)
from wsdmeta.formats.results import FlatRow, Result
from wsdmeta.formats.tables.table import combine_tables, read_table
from wsdmeta.formats.tables.table_writer import added_cells, added_headings, flat_lines, table_lines


def read(file: InputFile) -> Document:
    table = choose_table(open_sheets(file), file.path, file.how)
    # A pipe cannot be read a second time, to be given back with our answers.
    sheet = (file.path, table.sheet.title) if os.path.isfile(file.path) else None
    layout = Layout(preamble=table.preamble, sheet=sheet)
    return read_table(file.path, table.header, table.records, layout, file.how)


def write(file: IO[bytes], results: Iterable[Result], how: Writing) -> None:
    layout = how.document.layout
    if layout and layout.sheet and layout.header_line:
        sheet = EditedSheet.load(*layout.sheet)
        file.write(_with_answers(sheet, results, layout, how.shape.columns))
    else:
        file.write(workbooks.new_book(table_lines(results, how, guard_formulas=False)))


def _write_flat(file: IO[bytes], rows: Iterable[FlatRow], columns: Sequence[str]) -> None:
    file.write(workbooks.new_book(flat_lines(rows, columns), for_reading=True))


def _with_answers(
    sheet: EditedSheet, results: Iterable[Result], layout: Layout, fields: Sequence[str]
) -> bytes:
    """Put our columns in the user's own sheet."""
    headings = added_headings(list(layout.columns.values()), fields)
    rows: dict[int, Sequence[object]] = {layout.header_line: headings}
    rows |= {result.row.line: added_cells(result, fields) for result in results}
    answered = sorted(line for line, cells in rows.items() if any(cell != "" for cell in cells))
    first = _first_answer_column(sheet, layout, len(headings), answered)
    return sheet.saved_with(
        {
            (line, column): value
            for line, cells in rows.items()
            for column, value in enumerate(cells, first)
            if value != "" or (line, column) in sheet.filled
        }
    )


def _first_answer_column(sheet: EditedSheet, layout: Layout, count: int, lines: list[int]) -> int:
    """That of the earlier answers if `count` columns fit there, or else the one after the table.

    On the `lines` that get answers, merged cells are part of the table, if that leaves room.
    """
    replaced_columns = layout.width - len(layout.positions)
    if layout.answers_at is not None and replaced_columns == count:
        return layout.answers_at + 1
    room = workbooks.MAX_COLUMNS - count
    filled = [column for row, column in sheet.filled if row >= layout.header_line]
    merged = [
        merge.right
        for merge in sheet.merges
        if merge.right <= room
        and bisect_left(lines, merge.top) < bisect_left(lines, merge.bottom + 1)
    ]
    last = max([layout.width, *filled, *merged])
    if last > room:
        cause = "the sheet has a value in one of its last columns, so the answers have no room."
        raise WsdmetaError(cause, "Clear that cell, or write .csv or .jsonl.")
    return last + 1


INPUT = InputFormat(name="xlsx", extensions=(".xlsx",), read=read, combine=combine_tables)
OUTPUT = OutputFormat(
    name="xlsx", extensions=(".xlsx",), write=write, write_flat=_write_flat, binary=True
)
