"""Loading, filling and saving Excel workbooks. openpyxl is slow to import, so that is put off."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.formats.opening import open_bytes

MAX_UNPACKED_GB = 1
MAX_CELL_CHARACTERS = 32_767  # Excel's limit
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


def load(file: IO[bytes], path: str, **options: bool) -> Any:
    """Load a workbook, with the options of `openpyxl.load_workbook`."""
    import openpyxl

    with explaining(path):
        unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
        if unpacked > MAX_UNPACKED_GB * 2**30:
            cause = f"this unpacks to more than the limit of {MAX_UNPACKED_GB} GB."
            raise WsdmetaError(cause, "Split it, or save it as CSV.", path)
        return openpyxl.load_workbook(file, **options)


def load_whole(path: str) -> Any:
    """Load a workbook with all its sheets, formulas and styles, so that it can be saved again."""
    with open_bytes(path) as file:
        return load(file, path, rich_text=True)


def would_lose_parts(path: str) -> bool:
    """Whether it has something, such as a chart, that openpyxl may not save as it found it."""
    with explaining(path), zipfile.ZipFile(path) as archive:
        return any(map(FRAGILE_PART.match, archive.namelist()))


def to_bytes(book: Any) -> bytes:
    """The workbook as a file. It is made in memory because saving seeks, and gzip cannot."""
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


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
        raise WsdmetaError(cause, USE_ANOTHER_FORMAT)
    return stored
