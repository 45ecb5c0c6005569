"""Excel workbooks. openpyxl is imported when one is met, since that takes a while."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted
from wsdmeta.formats import concordance
from wsdmeta.formats.opening import open_bytes
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Document, Layout
from wsdmeta.formats.table_writer import added_cells, added_headings, table_lines
from wsdmeta.formats.tables import HEADER_LINES, Record, is_header, no_header, read_table

MOST_UNPACKED_BYTES = 1 << 30
MOST_ROWS, MOST_CELL_CHARACTERS = 1_048_576, 32_767
# What XML cannot hold, and text that would be taken for the escape of it.
UNSTORABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
FRAGILE = re.compile("xl/(drawings/drawing|media|pivot|slicer|threadedComments|embeddings)")
ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


@contextmanager
def read_xlsx(path: str, needed: Sequence[str], replacing: bool) -> Iterator[Document]:
    """The table is on the first sheet that has a header."""
    with ExitStack() as stack:

        @cache
        def book(data_only: bool) -> Any:
            file = stack.enter_context(open_bytes(path))
            return stack.enter_context(closing(_load(file, path, True, data_only)))

        found, start = [], ""
        for sheet in book(False).worksheets:
            records = _records(sheet.title, book, path)
            head = list(islice(records, HEADER_LINES))
            start = start or ", ".join(next((r.cells for r in head if any(r.cells)), []))
            at = next((i for i, r in enumerate(head) if is_header(r.cells, needed)), None)
            if at is not None:
                found.append((sheet.title, head[:at], head[at], chain(head[at + 1 :], records)))
            elif names := concordance.antconc_header([record.cells for record in head]):
                found.append((sheet.title, [], Record(0, names), chain(head, records)))
        if not found:
            raise no_header(path, start, needed)
        title, above, header, body = found[0]
        if len(found) > 1:
            message = f"{path}: only the sheet {quoted(title)} was read, not {quoted(found[1][0])}."
            warnings.warn(message, WsdmetaWarning, stacklevel=1)
        layout = Layout(preamble=[record.cells for record in above], sheet=(path, title))
        yield read_table(path, header, body, layout, needed, replacing)


@contextmanager
def _explaining(path: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            yield
    except WsdmetaError:
        raise
    except Exception as error:  # zip, XML and each kind of cell have errors of their own
        cause = f"this is not a whole Excel workbook ({quoted(str(error))})."
        raise WsdmetaError(cause, "Save it again as .xlsx, without a password.", path) from error


def _load(file: IO[bytes], path: str, read_only: bool, data_only: bool) -> Any:
    import openpyxl

    with _explaining(path):
        if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MOST_UNPACKED_BYTES:
            cause = f"this unpacks to more than the limit of {MOST_UNPACKED_BYTES >> 30} GB."
            raise WsdmetaError(cause, "Split it, or save it as CSV.", path)
        return openpyxl.load_workbook(file, read_only, data_only=data_only, rich_text=not read_only)


def load_whole(path: str) -> Any:
    """With its other sheets, formulas and styles, so that it can be saved again."""
    with open_bytes(path) as file:
        return _load(file, path, read_only=False, data_only=False)


def would_lose_parts(path: str) -> bool:
    """Whether it has something, such as a chart, that openpyxl may not save as it found it."""
    with _explaining(path), zipfile.ZipFile(path) as archive:
        return any(map(FRAGILE.match, archive.namelist()))


def _records(title: str, book: Callable[[bool], Any], path: str) -> Iterator[Record]:
    """Empty rows are left out. A formula gives its last result, or if it has none, itself."""

    def rows(data_only: bool) -> Any:
        book(data_only)[title].reset_dimensions()  # some programs state them wrongly
        return iter(book(data_only)[title].iter_rows())

    results = cache(lambda: [[cell.value for cell in row] for row in rows(True)])
    remaining = enumerate(rows(False))
    while True:
        with _explaining(path):
            number, row = next(remaining, (None, ()))
            if number is None:
                return
            cells = []
            for i, cell in enumerate(row):
                result = results()[number][i] if cell.data_type == "f" else None
                cells.append(_text(cell.value if result is None else result))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Record(number + 1, cells)


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else ESCAPE.sub(lambda m: chr(int(m[1], 16)), str(value))


def put(cell: Any, value: object) -> Any:
    """Text stays text, whatever it starts with."""
    if not isinstance(value, str) or not value:
        cell.value = None if value == "" else value
        return cell
    stored = UNSTORABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", value)
    if len(stored) > MOST_CELL_CHARACTERS:
        cause = f"{quoted(value)} is longer than the {MOST_CELL_CHARACTERS:,} characters of a cell."
        raise WsdmetaError(cause, "Write .csv or .jsonl instead of .xlsx.")
    cell.value = stored
    cell.data_type = "s"
    return cell


def write_xlsx(
    file: IO[bytes], results: Iterable[Result], layout: Layout | None, fields: Sequence[str]
) -> None:
    if layout and layout.sheet and layout.header_line:
        _extend(file, results, layout, fields, *layout.sheet)
    else:
        write_cells(file, table_lines(results, layout, fields, guarded=False))


def write_cells(file: IO[bytes] | Path, lines: Iterable[Sequence[object]]) -> None:
    import openpyxl

    book: Any = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("senses")
    try:
        for number, cells in enumerate(lines, 1):
            if number > MOST_ROWS:
                remedy = "Write .csv or .jsonl instead of .xlsx."
                raise WsdmetaError(f"a sheet holds only {MOST_ROWS:,} rows.", remedy)
            sheet.append([put(openpyxl.cell.WriteOnlyCell(sheet), value) for value in cells])
    finally:
        sheet.close()
    book.save(file)


def _extend(
    file: IO[bytes],
    results: Iterable[Result],
    layout: Layout,
    fields: Sequence[str],
    path: str,
    title: str,
) -> None:
    """The user's own workbook, with our columns to the right of everything in the table."""
    book = load_whole(path)
    sheet, first = book[title], layout.ours_at
    if first is None or layout.width - len(layout.positions) != len(fields) + 1:
        below = sheet.iter_rows(min_row=layout.header_line)
        first = max(cell.column for row in below for cell in row if cell.value is not None)
    header = layout.header_line, added_headings(list(layout.columns.values()), fields)
    for line, cells in chain([header], ((r.row.line, added_cells(r, fields)) for r in results)):
        for column, value in enumerate(cells, first + 1):
            put(sheet.cell(line, column), value)
    book.save(file)
