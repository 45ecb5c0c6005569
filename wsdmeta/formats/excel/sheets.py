"""Reading a workbook's sheets as text, at a cost that follows the cells that they store."""

import datetime
from collections.abc import Iterator
from contextlib import closing
from itertools import repeat
from typing import Any

from wsdmeta.formats.excel import workbooks
from wsdmeta.formats.excel.merged_cells import Cells, as_shown, read_merges
from wsdmeta.formats.format import InputFile
from wsdmeta.formats.tables.table import Record

StoredRow = tuple[int, list[dict[str, Any]]]


class Sheet:
    """A formula gives its last result, or itself if it has none."""

    def __init__(self, sheet: Any, file: InputFile) -> None:
        self.title: str = sheet.title
        self.hidden: bool = sheet.sheet_state != "visible"
        self._sheet = sheet
        self._file = file
        self._results: Iterator[StoredRow] | None = None
        self._result_row: tuple[int, dict[int, object]] = 0, {}
        with workbooks.explaining(file.path), self._xml() as xml:
            self.merges = read_merges(xml)

    def records(self) -> Iterator[Record]:
        """The rows that are not empty. It can be gone through once."""
        for line, cells in as_shown(self._rows(), self.merges):
            width = max((column for column, text in cells.items() if text.strip()), default=0)
            if width:
                yield Record(line, list(map(cells.get, range(1, width + 1), repeat(""))))

    def _rows(self) -> Iterator[tuple[int, Cells]]:
        rows = self._stored_rows(results=False)
        while True:
            # Not around the loop, or the caller's warnings would be silenced between rows.
            with workbooks.explaining(self._file.path):
                line, stored = next(rows, (None, []))
                if line is None:
                    return
                cells = {
                    cell["column"]: _as_text(self._value(cell, line))
                    for cell in stored
                    if cell["value"] is not None
                }
            yield line, {column: text for column, text in cells.items() if text}

    def _value(self, cell: dict[str, Any], line: int) -> object:
        if cell["data_type"] != "f":
            return cell["value"]
        result = self._results_in(line).get(cell["column"])
        # An array formula is an object.
        return getattr(cell["value"], "text", cell["value"]) if result is None else result

    def _results_in(self, line: int) -> dict[int, object]:
        """openpyxl reads either formulas or their results, so a second reading follows behind."""
        if self._results is None:
            self._results = self._stored_rows(results=True)
        while self._result_row[0] != line:
            number, stored = next(self._results)
            self._result_row = number, {cell["column"]: cell["value"] for cell in stored}
        return self._result_row[1]

    def _stored_rows(self, *, results: bool) -> Iterator[StoredRow]:
        """openpyxl's public readers fill in every cell up to the last one that has a format."""
        from openpyxl.worksheet._reader import WorkSheetParser

        book = self._sheet.parent
        parser = WorkSheetParser(
            self._file.stack.enter_context(self._xml()),
            self._sheet._shared_strings,  # noqa: SLF001
            data_only=results,
            epoch=book.epoch,
            date_formats=book._date_formats,  # noqa: SLF001
            timedelta_formats=book._timedelta_formats,  # noqa: SLF001
        )
        rows: Iterator[StoredRow] = parser.parse()
        return rows

    def _xml(self) -> Any:
        return self._sheet._get_source()  # noqa: SLF001


def open_sheets(file: InputFile) -> list[Sheet]:
    book = file.stack.enter_context(closing(workbooks.load_lazily(file.binary(), file.path)))
    return [Sheet(sheet, file) for sheet in book.worksheets]


def _as_text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return workbooks.unescape(str(value))
