"""Change some cells of a user's workbook, or add examples to it, and leave the rest as it is."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from typing import IO, Any

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.examples.editor import (
    DEFINITION,
    NAME_ANOTHER_FILE,
    ExamplesFile,
    NewExample,
    Placed,
    UnmovableRows,
    new_cells,
    own_cells,
    with_definitions,
)
from wsdmeta.formats.excel import workbooks
from wsdmeta.formats.excel.merged_cells import MERGE_TAG, Merge, read_merges
from wsdmeta.formats.format import Layout
from wsdmeta.formats.streams.opening import open_bytes

Position = tuple[int, int]
"""A row and a column, from 1."""


class EditedSheet:
    """One sheet of a loaded workbook.

    Attributes:
        filled: the cells that have a value. openpyxl's own loops would create all those between.
    """

    def __init__(self, sheet: Any) -> None:
        self._sheet = sheet
        cells = sheet._cells  # noqa: SLF001
        self.filled: set[Position] = {at for at, cell in cells.items() if cell.value is not None}
        self.merges = [Merge.of(cells.coord) for cells in sheet.merged_cells.ranges]

    @classmethod
    def load(cls, path: str, title: str) -> "EditedSheet":
        """Load a workbook with all its sheets, formulas and styles."""
        from openpyxl.reader.excel import ExcelReader

        with open_bytes(path) as file, workbooks.explaining(path):
            reader = ExcelReader(file, rich_text=True)
            archive = reader.archive = _WithoutMerges(file)
            reader.read()
            for sheet, part in reader.parser.find_sheets():
                if merges := archive.merges.get(part.target):
                    _set_merges(reader.wb[sheet.name], merges)
        return cls(reader.wb[title])

    def values(self, row: int, width: int) -> list[object]:
        places = ((row, column) for column in range(1, width + 1))
        return [self._sheet.cell(*at).value if at in self.filled else "" for at in places]

    def saved_with(self, values: Mapping[Position, object]) -> bytes:
        """The workbook as a file, with these values. It is then as it was again.

        A merged range that is given a value is split, so that the value is seen, in one row only.
        """
        split = self._merges_at([at for at, value in values.items() if value != ""])
        earlier = {}
        for at, value in (self._values_after_splitting(split) | dict(values)).items():
            if value != "" or at in self.filled:
                cell = self._sheet.cell(*at)
                earlier[cell] = cell.value, cell.data_type
                workbooks.put(cell, value)
        _set_merges(self._sheet, [merge for merge in self.merges if merge not in split])
        try:
            return workbooks.to_bytes(self._sheet.parent)
        finally:
            for cell, (value, data_type) in earlier.items():
                cell.value = value
                cell.data_type = data_type

    def _merges_at(self, positions: list[Position]) -> set[Merge]:
        columns = {column for _, column in positions}
        near = (x for x in self.merges if any(x.left <= column <= x.right for column in columns))
        wanted = set(positions)
        last_row = max((row for row, _ in positions), default=0)
        return {
            merge
            for merge in near
            if any(
                (row, column) in wanted and merge.covers(row, column)
                for row in range(merge.top, min(merge.bottom, last_row) + 1)
                for column in columns
            )
        }

    def _values_after_splitting(self, merges: set[Merge]) -> dict[Position, object]:
        """Those that keep each row reading as it did: what was hidden goes, and a value repeats."""
        values: dict[Position, object] = {}
        for merge in merges:
            first = merge.top, merge.left
            values |= {at: "" for at in self.filled if merge.covers(*at) and at != first}
            if first in self.filled:
                rows = {row for row, _ in self.filled if merge.top < row <= merge.bottom}
                values |= {(row, merge.left): self._sheet.cell(*first).value for row in rows}
        return values


class _WithoutMerges(zipfile.ZipFile):
    """Keeps each sheet's merged ranges from openpyxl, and notes them under the part's name."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.merges: dict[object, list[Merge]] = {}

    def open(self, name: Any, *args: Any, **options: Any) -> IO[bytes]:
        with super().open(name, *args, **options) as part:
            self.merges[name] = read_merges(part)
        part = super().open(name, *args, **options)
        if not self.merges[name]:
            return part
        with part:
            return io.BytesIO(MERGE_TAG.sub(b"", part.read()))


def _set_merges(sheet: Any, merges: list[Merge]) -> None:
    from openpyxl.worksheet.cell_range import MultiCellRange

    sheet.merged_cells = MultiCellRange(" ".join(merge.reference for merge in merges))


class WorkbookEditor:
    """Changes and adds examples in one sheet."""

    def __init__(self, file: ExamplesFile) -> None:
        self._file = file
        self._layout = file.layout or file.template.layout
        self._sheet = _load_sheet(*self._layout.sheet) if self._layout.sheet else _new_sheet(file)
        filled = self._sheet.filled
        # A row that a merged value reaches would be read with that value.
        merged = [x.bottom for x in self._sheet.merges if (x.top, x.left) in filled]
        rows = [row for row, _ in filled] + [row for row in merged if row < workbooks.MAX_ROWS]
        self._last_row = max(rows)

    def contents(self, added: Sequence[NewExample], placed: Placed) -> bytes:
        if self._last_row + len(added) > workbooks.MAX_ROWS:
            raise WsdmetaError("the sheet has no more rows.", NAME_ANOTHER_FILE, self._file.path)
        layout = with_definitions(self._layout, [*added, *placed.values()])
        values: dict[Position, object] = {}
        if layout is not self._layout:
            values[layout.header_line, layout.width] = DEFINITION
        for row, new in (*placed.items(), *enumerate(added, self._last_row + 1)):
            values |= {(row, column + 1): x for column, x in self._cells(new, row, layout).items()}
        return self._sheet.saved_with(values)

    def _cells(self, new: NewExample | None, row: int, layout: Layout) -> Mapping[int, object]:
        """What changes in a row, by column from 0."""
        if new and not new.line:
            return dict(enumerate(new_cells(new, self._file, layout)))
        own = new.line if new and new.line else row
        cells = self._sheet.values(own, layout.width)
        if own == row:
            return own_cells(cells, new, layout)
        if self._sheet.merges or any(str(value).startswith("=") for value in cells):
            cause = "rows that have formulas or merged cells cannot be moved."
            raise UnmovableRows(cause, "Sort them in your spreadsheet.", self._file.path)
        return dict(enumerate(cells)) | own_cells(cells, new, layout)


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
