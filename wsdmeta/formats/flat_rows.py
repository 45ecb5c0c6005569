"""Write rows that we make ourselves, such as a concordance's, as a table or as JSON."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from wsdmeta.formats.formulas import as_text
from wsdmeta.formats.json_rows import safe_json
from wsdmeta.formats.json_values import WrittenNumber, from_json, to_json
from wsdmeta.formats.results import FlatRow
from wsdmeta.formats.table_writer import delimited_line

DIGITS_IN_A_SHEET = 15  # a spreadsheet rounds a longer number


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
            yield [_cell(row.get(name)) for name in names]


def _add_names(names: list[str], of_row: Sequence[str]) -> None:
    position = len(names)
    for name in reversed(of_row):
        if name in names:
            position = names.index(name)
        else:
            names.insert(position, name)


def _cell(value: object) -> object:
    is_too_long = isinstance(value, int) and abs(value) >= 10**DIGITS_IN_A_SHEET
    if is_too_long or isinstance(value, list | dict | bool | WrittenNumber):
        return to_json(value)
    return "" if value is None else value


def write_flat_table(
    file: IO[str], rows: Iterable[FlatRow], columns: Sequence[str], delimiter: str
) -> None:
    for cells in flat_lines(rows, columns):
        file.write(delimited_line(list(map(as_text, cells)), delimiter, None))


def as_json(row: FlatRow) -> str:
    return safe_json(to_json(row))
