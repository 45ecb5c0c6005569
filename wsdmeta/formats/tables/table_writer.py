"""Writing tables: the user's columns and then ours, or rows that we make ourselves."""

import csv
import io
import json
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from wsdmeta.formats.format import Layout, Writing
from wsdmeta.formats.json.json_rows import WrittenNumber, as_json, from_json, to_json
from wsdmeta.formats.results import FlatRow, Result, shared_cell
from wsdmeta.formats.roles import find_field
from wsdmeta.formats.rows import OURS, unused_name
from wsdmeta.formats.tables.formulas import as_text
from wsdmeta.prediction import ORIGINAL_SENSE

TAB_OR_BREAK = re.compile(r"[\t\r\n]")
DIGITS_IN_A_SHEET = 15  # a spreadsheet rounds a longer number


def write_delimited(file: IO[str], results: Iterable[Result], how: Writing, delimiter: str) -> None:
    """Write CSV or TSV. A table that stays in its format keeps its own delimiter."""
    layout = how.document.layout
    if layout and how.same_format:
        delimiter = layout.delimiter
    if layout and layout.byte_order_mark:
        file.write("\ufeff")
    for cells in table_lines(results, how, guard_formulas=True):
        file.write(delimited_line(cells, delimiter, layout))


def delimited_line(cells: Sequence[object], delimiter: str, layout: Layout | None) -> str:
    """One row with its line ending. A TSV that was read without quoting is written without."""
    if delimiter == "\t" and layout and not layout.quoted:
        return "\t".join(TAB_OR_BREAK.sub(" ", str(cell)) for cell in cells) + "\n"
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter).writerow(cells)
    return line.getvalue()


def table_lines(
    results: Iterable[Result], how: Writing, *, guard_formulas: bool
) -> Iterator[Sequence[object]]:
    """The cells of the header and of each row.

    With `guard_formulas` no cell starts a formula, unless it goes back to the CSV it came from.
    """
    layout = how.document.layout
    fields = how.shape.columns

    def ours(cells: Iterable[object]) -> Iterable[object]:
        return map(as_text, cells) if guard_formulas else cells

    def users(cells: Iterable[object]) -> Iterable[object]:
        return cells if layout and layout.delimited else ours(cells)

    if layout is None:
        for cells in _lines_without_layout(results, fields):
            yield list(ours(cells))
        return
    headings = list(layout.columns.values())
    for cells in (*layout.preamble, headings + added_headings(headings, fields)):
        yield list(users(cells))
    for result in results:
        row = result.row
        yield [*users(row.fields.values()), *ours(added_cells(result, fields)), *users(row.surplus)]


def _lines_without_layout(
    results: Iterable[Result], fields: Sequence[str]
) -> Iterator[Sequence[object]]:
    """The header is the fields of all rows, so the rows wait on disk until the last is seen."""
    names: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        for result in results:
            cells = {name: _cell(value) for name, value in result.row.fields.items()}
            added = [*added_cells(result, fields), *result.row.surplus]
            names |= dict.fromkeys(cells)
            print(json.dumps([cells, added]), file=waiting)
        waiting.seek(0)
        yield [*names, *added_headings(list(names), fields)]
        for cells, added in map(json.loads, waiting):
            yield [*(cells.get(name, "") for name in names), *added]


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else to_json(value)


def added_headings(headings: Sequence[str], fields: Sequence[str]) -> list[str]:
    """The headings of our columns, none of which is one of the user's."""
    taken = list(headings)
    if find_field(headings, "sense"):
        # Beside a user's `label`, a column of ours headed `sense` would be read next time instead.
        taken.append("sense")
    return [unused_name(name, taken, OURS) for name in (*fields, "error")]


def added_cells(result: Result, fields: Sequence[str]) -> list[Any]:
    """The cells of our columns. A number stays one, unless several occurrences share its cell."""
    answers = result.answers
    cells = []
    for name in fields:
        field = "sense" if name == ORIGINAL_SENSE else name
        values = [_answer_cell(answer.get(field)) for answer in answers]
        cells.append(values[0] if len(values) == 1 else shared_cell(map(str, values)))
    return [*cells, result.message]


def _answer_cell(value: object) -> object:
    return value if isinstance(value, int | float) else _cell(value)


def flat_lines(rows: Iterable[FlatRow], columns: Sequence[str]) -> Iterator[list[object]]:
    """The header, and then each row's cells.

    `columns` are those that every row has. The others go before the first of those that follows
    them in a row. They are known only at the end, so the rows wait on disk.
    """
    names = list(columns)
    known = set(names)
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for row in rows:
            if not known.issuperset(row):
                _add_names(names, list(row))
                known.update(row)
            print(as_json(row), file=waiting)
        waiting.seek(0)
        yield list(names)
        for row in map(from_json, waiting):
            yield [_flat_cell(row.get(name)) for name in names]


def _add_names(names: list[str], of_row: Sequence[str]) -> None:
    position = len(names)
    for name in reversed(of_row):
        if name in names:
            position = names.index(name)
        else:
            names.insert(position, name)


def _flat_cell(value: object) -> object:
    is_too_long = isinstance(value, int) and abs(value) >= 10**DIGITS_IN_A_SHEET
    if is_too_long or isinstance(value, list | dict | bool | WrittenNumber):
        return to_json(value)
    return "" if value is None else value


def write_flat_table(
    file: IO[str], rows: Iterable[FlatRow], columns: Sequence[str], delimiter: str
) -> None:
    for cells in flat_lines(rows, columns):
        file.write(delimited_line(list(map(as_text, cells)), delimiter, None))
