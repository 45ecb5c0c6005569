"""Add examples to an Excel workbook, and leave its other cells and sheets as they are."""

from collections.abc import Sequence

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats import workbooks
from wsdmeta.formats.examples.editor import (
    NAME_ANOTHER_FILE,
    Answer,
    ExamplesFile,
    new_cells,
    sense_column,
)
from wsdmeta.formats.sheet_editing import EditedSheet, Position


class WorkbookEditor:
    """Fills in the sense of a sheet's own row, or else adds a row."""

    def __init__(self, file: ExamplesFile) -> None:
        self._file = file
        self._layout = file.layout or file.template.layout
        self._sheet = _load_sheet(*self._layout.sheet) if self._layout.sheet else _new_sheet(file)
        filled = self._sheet.filled
        # A row that a merged value reaches would be read with that value.
        merged = [x.bottom for x in self._sheet.merges if (x.top, x.left) in filled]
        rows = [row for row, _ in filled] + [row for row in merged if row < workbooks.MAX_ROWS]
        self._last_row = max(rows)

    def contents(self, answers: Sequence[Answer]) -> bytes:
        values: dict[Position, object] = {}
        last_row = self._last_row
        for answer in answers:
            if answer.line:
                values[answer.line, sense_column(self._layout) + 1] = answer.example.label
            else:
                last_row += 1
                for column, value in enumerate(new_cells(answer, self._file, self._layout), 1):
                    values[last_row, column] = value
        if last_row > workbooks.MAX_ROWS:
            raise WsdmetaError("the sheet has no more rows.", NAME_ANOTHER_FILE, self._file.path)
        return self._sheet.saved_with(values)


def _load_sheet(path: str, title: str) -> EditedSheet:
    if workbooks.would_lose_parts(path):
        cause = "saving answers in this workbook could harm its charts, pictures or the like."
        raise WsdmetaError(cause, NAME_ANOTHER_FILE, path)
    return EditedSheet.load(path, title)


def _new_sheet(file: ExamplesFile) -> EditedSheet:
    import openpyxl

    sheet = openpyxl.Workbook().active
    sheet.title = file.template.sheet
    sheet.append(file.template.headings)
    return EditedSheet(sheet)
