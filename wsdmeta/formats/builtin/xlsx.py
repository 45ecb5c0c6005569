"""Excel workbooks. The table is on the first sheet that has a header."""

import datetime
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import IO, Any

from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted
from wsdmeta.formats import concordance, workbooks
from wsdmeta.formats.document import Document, Layout
from wsdmeta.formats.examples.workbook_editor import WorkbookEditor
from wsdmeta.formats.flat_rows import flat_lines
from wsdmeta.formats.format import Format, InputFile, Reading, Writing
from wsdmeta.formats.results import FlatRow, Result
from wsdmeta.formats.table_writer import added_cells, added_headings, table_lines
from wsdmeta.formats.tables import (
    HEADER_LINES,
    Record,
    combine_tables,
    is_header,
    no_header,
    read_table,
)

MAX_ROWS = 1_048_576  # Excel's limit


@dataclass(frozen=True)
class _Table:
    sheet: str
    preamble: list[list[str]]
    header: Record
    records: Iterator[Record]


def read(file: InputFile) -> Document:
    book = _Book(file)
    tables = []
    first_row = ""
    for title in book.titles:
        records = book.records(title)
        head = list(islice(records, HEADER_LINES))
        if head and not first_row:
            first_row = ", ".join(head[0].cells)
        if table := _find_table(title, head, records, file.how):
            tables.append(table)
    if not tables:
        raise no_header(file.path, first_row, file.how)
    table, *unread = tables
    if unread:
        message = f"only the sheet {quoted(table.sheet)} was read, not {quoted(unread[0].sheet)}."
        warnings.warn(f"{file.path}: {message}", WsdmetaWarning, stacklevel=1)
    layout = Layout(preamble=table.preamble, sheet=(file.path, table.sheet))
    return read_table(file.path, table.header, table.records, layout, file.how)


def _find_table(
    title: str, head: list[Record], rest: Iterator[Record], how: Reading
) -> _Table | None:
    cells = [record.cells for record in head]
    for i, record in enumerate(head):
        if is_header(record.cells, how):
            return _Table(title, cells[:i], record, chain(head[i + 1 :], rest))
    if headings := concordance.antconc_header(cells):
        return _Table(title, [], Record(0, headings), chain(head, rest))
    return None


class _Book:
    """A workbook's cells as text. A formula gives its last result, or itself if it has none.

    openpyxl reads either formulas or their results, so a workbook with formulas is opened twice.
    """

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._formulas = self._open(data_only=False)
        self._result_rows: dict[str, list[list[object]]] = {}
        self.titles = [sheet.title for sheet in self._formulas.worksheets]

    def records(self, title: str) -> Iterator[Record]:
        """The rows of a sheet that are not empty."""
        rows = enumerate(_rows(self._formulas[title]))
        while True:
            # Not around the loop, or the caller's warnings would be silenced between rows.
            with workbooks.explaining(self._file.path):
                index, row = next(rows, (None, ()))
                if index is None:
                    return
                cells = [self._text(cell, title, index, i) for i, cell in enumerate(row)]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Record(index + 1, cells)

    def _text(self, cell: Any, title: str, row: int, column: int) -> str:
        result = self._results_of(title)[row][column] if cell.data_type == "f" else None
        value = cell.value if result is None else result
        if isinstance(value, datetime.datetime):
            return str(value).removesuffix(" 00:00:00")
        return "" if value is None else workbooks.unescape(str(value))

    def _results_of(self, title: str) -> list[list[object]]:
        if title not in self._result_rows:
            rows = _rows(self._results[title])
            self._result_rows[title] = [[cell.value for cell in row] for row in rows]
        return self._result_rows[title]

    @cached_property
    def _results(self) -> Any:
        return self._open(data_only=True)

    def _open(self, *, data_only: bool) -> Any:
        file = self._file
        book = workbooks.load(file.binary(), file.path, read_only=True, data_only=data_only)
        return file.stack.enter_context(closing(book))


def _rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # some programs state them wrongly
    return sheet.iter_rows()


def write(file: IO[bytes], results: Iterable[Result], how: Writing) -> None:
    layout = how.document.layout
    if layout and layout.sheet and layout.header_line:
        path, title = layout.sheet
        book = workbooks.load_whole(path)
        _add_answers(book[title], results, layout, how.shape.fields)
        file.write(workbooks.to_bytes(book))
    else:
        _write_new_book(file, table_lines(results, how, guard_formulas=False))


def _write_flat(file: IO[bytes], rows: Iterable[FlatRow], columns: Sequence[str]) -> None:
    _write_new_book(file, flat_lines(rows, columns))


def _write_new_book(file: IO[bytes], lines: Iterable[Sequence[object]]) -> None:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    with closing(book.create_sheet("senses")) as sheet:
        for number, values in enumerate(lines, 1):
            if number > MAX_ROWS:
                cause = f"a sheet holds only {MAX_ROWS:,} rows."
                raise WsdmetaError(cause, workbooks.USE_ANOTHER_FORMAT)
            cells = [workbooks.put(openpyxl.cell.WriteOnlyCell(sheet), value) for value in values]
            sheet.append(cells)
    file.write(workbooks.to_bytes(book))


def _add_answers(
    sheet: Any, results: Iterable[Result], layout: Layout, fields: Sequence[str]
) -> None:
    """Put our columns in the user's own sheet."""
    headings = added_headings(list(layout.columns.values()), fields)
    first_column = _first_answer_column(sheet, layout, len(headings))

    def put_row(line: int, values: Sequence[object]) -> None:
        for column, value in enumerate(values, first_column):
            workbooks.put(sheet.cell(line, column), value)

    put_row(layout.header_line, headings)
    for result in results:
        put_row(result.row.line, added_cells(result, fields))


def _first_answer_column(sheet: Any, layout: Layout, count: int) -> int:
    """That of the earlier answers if `count` columns fit there, or else the one after the table."""
    replaced_columns = layout.width - len(layout.positions)
    if layout.answers_at is not None and replaced_columns == count:
        return layout.answers_at + 1
    cells = (cell for row in sheet.iter_rows(min_row=layout.header_line) for cell in row)
    last_filled: int = max(cell.column for cell in cells if cell.value is not None)
    return last_filled + 1


FORMAT = Format(
    name="xlsx",
    extensions=(".xlsx",),
    read=read,
    write=write,
    write_flat=_write_flat,
    binary=True,
    combine=combine_tables,
    edit_examples=WorkbookEditor,
)
