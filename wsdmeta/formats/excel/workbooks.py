"""Loading, filling and saving Excel workbooks. openpyxl is slow to import, so that is put off."""

import io
import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any

from wsdmeta.errors import WsdmetaError, quoted

MAX_UNPACKED_GB = 1
# Excel's limits
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 32_767

USUAL_WIDTH = 12  # in characters
WIDTHS = {"file": 24, "line": 8, "left": 55, "hit": 14, "right": 55, "sentence": 40, "text": 100}

USE_ANOTHER_FORMAT = "Write .csv or .jsonl instead of .xlsx."
# A workbook stores a character that XML cannot hold as an escape such as _x0007_.
ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
# Those characters, and the start of any text that would be taken for such an escape.
NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
FRAGILE_PART = re.compile("xl/(drawings/drawing|media|pivot|slicer|threadedComments|embeddings)")


@contextmanager
def explaining(path: str) -> Iterator[None]:
    """Turn whatever a damaged workbook raises into our error, and silence openpyxl's warnings."""
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            yield
    except WsdmetaError:
        raise
    except Exception as error:  # zip, XML and each kind of cell have errors of their own
        cause = f"this is not a whole Excel workbook ({quoted(str(error))})."
        raise WsdmetaError(cause, "Save it again as .xlsx, without a password.", path) from error


def load_lazily(file: IO[bytes], path: str) -> Any:
    """Open a workbook whose sheets are read only as they are asked for."""
    import openpyxl

    with explaining(path):
        unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
        if unpacked > MAX_UNPACKED_GB * 2**30:
            cause = f"this unpacks to more than the limit of {MAX_UNPACKED_GB} GB."
            raise WsdmetaError(cause, "Split it, or save it as CSV.", path)
        return openpyxl.load_workbook(file, read_only=True)


def would_lose_parts(path: str) -> bool:
    """Whether it has something, such as a chart, that openpyxl may not save as it found it."""
    with explaining(path), zipfile.ZipFile(path) as archive:
        return any(map(FRAGILE_PART.match, archive.namelist()))


@contextmanager
def _assembling() -> Iterator[None]:
    """openpyxl writes each sheet to a temporary file, which may be on another disk."""
    try:
        yield
    except Exception as error:
        # It writes with lxml if that is installed.
        if not isinstance(error, OSError) and type(error).__name__ != "SerialisationError":
            raise
        cause = f"cannot put the workbook together here: {getattr(error, 'strerror', error)}."
        remedy = "Make room, or name another folder in the variable TMPDIR."
        raise WsdmetaError(cause, remedy, tempfile.gettempdir()) from error


def to_bytes(book: Any) -> bytes:
    """The workbook as a file. It is made in memory because saving seeks, and gzip cannot."""
    file = io.BytesIO()
    with _assembling():
        book.save(file)
    return file.getvalue()


def new_book(lines: Iterable[Sequence[object]], *, for_reading: bool = False) -> bytes:
    """A workbook of one sheet, which has these rows. `for_reading` lays it out by its header."""
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("senses")
    styles: list[dict[str, Any]] = []
    try:
        for number, values in enumerate(lines, 1):
            if number > MAX_ROWS:
                raise WsdmetaError(f"a sheet holds only {MAX_ROWS:,} rows.", USE_ANOTHER_FORMAT)
            cells = [put(openpyxl.cell.WriteOnlyCell(sheet), value) for value in values]
            if for_reading and number == 1:
                styles = _lay_out(sheet, cells)
            for cell, style in zip(cells, styles, strict=False):
                for name, value in style.items():
                    setattr(cell, name, value)
            with _assembling():
                sheet.append(cells)
            if for_reading:
                sheet.auto_filter.ref = f"A1:{openpyxl.utils.get_column_letter(len(cells))}{number}"
    except BaseException:
        with suppress(Exception):  # the first fault is the one to report
            sheet.close()
        raise
    return to_bytes(book)


def _lay_out(sheet: Any, header: Sequence[Any]) -> list[dict[str, Any]]:
    """Set the widths and freeze the header. Returns the styles that line up the hits."""
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    sheet.freeze_panes = "A2"
    for number, cell in enumerate(header, 1):
        width = WIDTHS.get(cell.value, max(USUAL_WIDTH, len(cell.value or "") + 4))
        sheet.column_dimensions[get_column_letter(number)].width = width
        cell.font = Font(bold=True)
    styles = {
        "file": {"alignment": Alignment(horizontal="right")},  # so that its name shows
        "left": {"alignment": Alignment(horizontal="right")},
        "hit": {"alignment": Alignment(horizontal="center"), "font": Font(bold=True)},
    }
    return [styles.get(cell.value, {}) for cell in header]


def unescape(stored: str) -> str:
    return ESCAPE.sub(lambda match: chr(int(match[1], 16)), stored)


def put(cell: Any, value: object) -> Any:
    """Set a cell's value and return the cell. Text stays text, even if it looks like a formula."""
    if value == "":
        cell.value = None
    elif isinstance(value, str):
        cell.value = _escape(value)
        cell.data_type = "s"
    else:
        cell.value = value
    return cell


def _escape(text: str) -> str:
    stored = NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(stored) > MAX_CELL_CHARACTERS:
        cause = f"{quoted(text)} is longer than the {MAX_CELL_CHARACTERS:,} characters of a cell."
        remedy = f"{USE_ANOTHER_FORMAT} Or `wsdmeta concordance` puts each use in its sentence."
        raise WsdmetaError(cause, remedy)
    return stored
