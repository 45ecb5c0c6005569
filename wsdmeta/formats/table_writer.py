"""Writing tables: the user's columns, then ours."""

import csv
import json
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from wsdmeta.formats.results import BETWEEN_OCCURRENCES, PREFIX, Result
from wsdmeta.formats.rows import Layout, find_field, unused_name

FORMULA = re.compile(r"[\t\r]|\s*[=+\-@](?![\d.]*$)")
NEEDS_QUOTES = re.compile(r"[\t\r\n]")


def write_table(
    file: IO[str],
    results: Iterable[Result],
    delimiter: str,
    layout: Layout | None,
    fields: Sequence[str],
) -> None:
    if layout and layout.marked:
        file.write("\ufeff")
    for cells in table_lines(results, layout, fields, guarded=True):
        file.write(delimited_line(cells, delimiter, layout))


class _Echo:
    def write(self, line: str) -> str:
        return line


def delimited_line(cells: Sequence[object], delimiter: str, layout: Layout | None) -> str:
    if delimiter == "\t" and layout and not layout.quoted:
        return "\t".join(NEEDS_QUOTES.sub(" ", str(cell)) for cell in cells) + "\n"
    return str(csv.writer(_Echo(), delimiter=delimiter).writerow(cells))


def as_text(value: object) -> object:
    """With an apostrophe before it, if a spreadsheet that opens a CSV would run it."""
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def table_lines(
    results: Iterable[Result], layout: Layout | None, fields: Sequence[str], *, guarded: bool
) -> Iterator[Sequence[object]]:
    """If `guarded`, no cell starts a formula, unless it is going back to the CSV it came from."""
    ours = as_text if guarded else _unchanged
    theirs = _unchanged if layout and layout.delimited else ours
    if layout is None:
        yield from (list(map(ours, cells)) for cells in _lines_of_records(results, fields))
        return
    headings = list(layout.columns.values())
    for cells in (*layout.preamble, headings + added_headings(headings, fields)):
        yield list(map(theirs, cells))
    for result in results:
        own, surplus = map(theirs, result.row.fields.values()), map(theirs, result.row.surplus)
        yield [*own, *map(ours, added_cells(result, fields)), *surplus]


def _unchanged(value: object) -> object:
    return value


def _lines_of_records(
    results: Iterable[Result], fields: Sequence[str]
) -> Iterator[Sequence[object]]:
    """The header is the fields of all rows, so the rows wait on disk until the last is seen."""
    names: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        for result in results:
            cells = {name: _cell(value) for name, value in result.row.fields.items()}
            names |= dict.fromkeys(cells)
            print(
                json.dumps([cells, added_cells(result, fields) + result.row.surplus]), file=waiting
            )
        waiting.seek(0)
        yield [*names, *added_headings(list(names), fields)]
        for cells, added in map(json.loads, waiting):
            yield [*(cells.get(name, "") for name in names), *added]


def added_headings(headings: Sequence[str], fields: Sequence[str]) -> list[str]:
    """Beside a user's `label`, ours is `wsd_sense`, lest it be taken for theirs next time."""
    taken = [*headings, "sense"] if find_field(headings, "sense") else headings
    return [unused_name(name, taken, PREFIX) for name in (*fields, "error")]


def added_cells(result: Result, fields: Sequence[str]) -> list[Any]:
    """A number stays one, unless several occurrences share its cell."""
    cells, answers = [], result.answers
    for name in fields:
        values = [answer.get(name) for answer in answers]
        values = ["" if value is None else value for value in values]
        cells.append(values[0] if len(values) == 1 else BETWEEN_OCCURRENCES.join(map(str, values)))
    return [*cells, result.message]


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)
