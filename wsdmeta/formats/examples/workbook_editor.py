"""Add examples to an Excel workbook, and leave its other cells and sheets as they are."""

from collections.abc import Sequence
from typing import Any

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats import workbooks
from wsdmeta.formats.examples.editor import (
    NAME_ANOTHER_FILE,
    Answer,
    ExamplesFile,
    new_cells,
    sense_column,
)


class WorkbookEditor:
    """Fills in the sense of a sheet's own row, or else adds a row."""

    def __init__(self, file: ExamplesFile) -> None:
        self._file = file
        self._layout = file.layout or file.template.layout
        self._sheet = _load_sheet(*self._layout.sheet) if self._layout.sheet else _new_sheet(file)
        cells = (cell for row in self._sheet.iter_rows() for cell in row)
        self._last_row: int = max(cell.row for cell in cells if cell.value is not None)
        self._original_values: dict[tuple[int, int], object] = {}

    def contents(self, answers: Sequence[Answer]) -> bytes:
        for (row, column), value in self._original_values.items():
            self._sheet.cell(row, column).value = value
        last_row = self._last_row
        for answer in answers:
            if answer.line:
                self._put(answer.line, sense_column(self._layout) + 1, answer.example.label)
            else:
                last_row += 1
                for column, value in enumerate(new_cells(answer, self._file, self._layout), 1):
                    self._put(last_row, column, value)
        return workbooks.to_bytes(self._sheet.parent)

    def _put(self, row: int, column: int, value: object) -> None:
        cell = self._sheet.cell(row, column)
        self._original_values.setdefault((row, column), cell.value)
        workbooks.put(cell, value)


def _load_sheet(path: str, title: str) -> Any:
    if workbooks.would_lose_parts(path):
        cause = "saving answers in this workbook could harm its charts, pictures or the like."
        raise WsdmetaError(cause, NAME_ANOTHER_FILE, path)
    return workbooks.load_whole(path)[title]


def _new_sheet(file: ExamplesFile) -> Any:
    import openpyxl

    sheet = openpyxl.Workbook().active
    sheet.title = file.template.sheet
    sheet.append(file.template.headings)
    return sheet
