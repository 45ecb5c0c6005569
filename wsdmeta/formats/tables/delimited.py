"""CSV and TSV as people save them, with the concordances that AntConc and CQPweb save as .txt."""

import csv
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from wsdmeta.errors import WsdmetaError, where
from wsdmeta.formats.format import Document, InputFile, InputFormat, Layout, OutputFormat
from wsdmeta.formats.options import Reading
from wsdmeta.formats.roles import find_field
from wsdmeta.formats.streams.opening import extension
from wsdmeta.formats.streams.text import MAX_ROW_CHARACTERS, TextStream, too_long
from wsdmeta.formats.tables import headerless
from wsdmeta.formats.tables.kwic import HIT_AND_RIGHT, WHOLE_LINE, find_kwic
from wsdmeta.formats.tables.table import (
    HEADER_LINES,
    Record,
    combine_tables,
    is_header,
    no_header,
    read_table,
)
from wsdmeta.formats.tables.table_writer import write_delimited, write_flat_table

DELIMITERS = ",;\t|"
# The lines that show whether a TSV quotes its cells.
QUOTING_LINES = 10_000
# The lines of a concordance with no header that are searched for a column of senses.
SENSE_LINES = 1_000_000
BAD_QUOTE = WsdmetaError(
    "a quote opens a cell here and does not close at the cell's end.",
    'Put the whole cell in quotes, and write each quote inside it twice ("").',
)


@dataclass(frozen=True)
class _Start:
    """The line on which a table starts, and its delimiter. `headings` are for one that has none."""

    line: int
    delimiter: str
    headings: list[str] | None = None
    realigner: headerless.Realigner | None = None


def read_delimited(file: InputFile, usual_delimiter: str) -> Document:
    """Read a table, with whichever delimiter its header has."""
    source = file.text()
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS + 1))
    layout = Layout(
        delimited=True, delimiter=usual_delimiter, byte_order_mark=source.encoding != "utf-8"
    )
    if not source.first_line():
        return Document(iter(()), layout)
    head = [line for _, line in islice(source.lines(), HEADER_LINES)]
    start = _find_start(source, head, usual_delimiter, file.how)
    is_quoted = start.delimiter != "\t" or _tabs_are_quoted(source, start.line)
    titles = _titles(head[: start.line - 1], start.delimiter)
    layout = replace(layout, delimiter=start.delimiter, quoted=is_quoted, preamble=titles)
    records = _records(source, start, is_quoted)
    header = Record(0, start.headings) if start.headings else next(records)
    return read_table(source.name, header, records, layout, file.how)


def _find_start(source: TextStream, head: list[str], usual_delimiter: str, how: Reading) -> _Start:
    """The first line that is a header. Only a concordance may have none."""
    delimiters = list(dict.fromkeys(usual_delimiter + DELIMITERS))
    above: dict[str, list[list[str]]] = {delimiter: [] for delimiter in delimiters}
    for number, line in enumerate(head, 1):
        for delimiter in delimiters:
            cells = _split(line, delimiter)
            if is_header(cells, how, above[delimiter]):
                return _Start(number, delimiter)
            above[delimiter].append(cells)
    if listed := headerless.listed_headings(head):
        headings, lines = listed
        return _Start(lines + 1, "\t", headings)
    for delimiter in delimiters:
        if start := _start_without_header(source, head, delimiter):
            return start
    first = next((line.strip() for line in head if line.strip()), "")
    raise no_header(source.name, first, how)


def _titles(lines: list[str], delimiter: str) -> list[list[str]]:
    """The cells of the lines above a header, without empty rows or Excel's `sep=` line."""
    filled = [line for line in lines if line.strip(f"{DELIMITERS} \r\n")]
    return [_split(line, delimiter) for line in filled if not line.startswith("sep=")]


def _start_without_header(source: TextStream, head: list[str], delimiter: str) -> _Start | None:
    split = str.split if delimiter == "\t" else _split
    sample = [split(line, delimiter) for line in head]
    headings = headerless.headings_for(sample)
    if headings is None:
        return None
    start = _Start(1, delimiter, headings, headerless.Realigner.of(headings, sample))
    # A sense may have been typed on any line, however far down.
    lines = islice(source.lines(), SENSE_LINES)
    records = (Record(number, split(line, delimiter)) for number, line in lines)
    widest = max((_realigned(record, start).cells for record in records), key=_last_filled)
    return replace(start, headings=headerless.headings_for([*sample, widest]) or headings)


def _realigned(record: Record, start: _Start) -> Record:
    if start.realigner is None or record.error:
        return record
    try:
        return replace(record, cells=start.realigner.realigned(record.cells))
    except WsdmetaError as error:
        return replace(record, error=error)


def _last_filled(cells: list[str]) -> int:
    return max((i for i, cell in enumerate(cells) if cell.strip()), default=0)


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter), [])


def _tabs_are_quoted(source: TextStream, first: int) -> bool:
    """Whether a quote wraps a cell, as in a spreadsheet's TSV. In a corpus tool's it is text."""
    lines = [line for _, line in islice(source.lines(), first - 1, QUOTING_LINES) if line.strip()]
    if not lines or lines[0].startswith('"') or '\t"' in lines[0]:
        return True
    if not any('"' in line for line in lines):
        return True
    rows = _count_quoted_rows(lines)
    if rows is None:
        # The sample's one fault may be that it ends inside a quoted cell.
        is_cut_short = len(lines) >= QUOTING_LINES - first
        return is_cut_short and _count_quoted_rows([*lines, '"']) is not None
    if rows < len(lines):
        # If all lines have the same tabs and endings, quotations span these rows, and cells do not.
        endings = {line.endswith("\r\n") for line in lines[:-1]}
        return len(endings) > 1 or len({line.count("\t") for line in lines}) > 1
    # A spreadsheet wraps every cell that holds a quote, so no bare cell of its has one.
    cells = [cell for line in lines for cell in line.split("\t") if '"' in cell]
    return any('""' in cell for cell in cells) or all(cell.startswith('"') for cell in cells[::2])


def _count_quoted_rows(lines: list[str]) -> int | None:
    """How many rows the lines make as a quoted TSV, or None if they are not one."""
    try:
        return len(list(csv.reader(lines, delimiter="\t", strict=True)))
    except csv.Error:
        return None


def _records(source: TextStream, start: _Start, is_quoted: bool) -> Iterator[Record]:
    lines = islice(source.lines(), start.line - 1, None)
    if is_quoted:
        records = _quoted_records(lines, start.delimiter, source.name)
    else:
        records = _unquoted_records(lines, start.delimiter)
    for record in records:
        fault = source.fault("".join(record.cells))
        if fault and not record.error:
            yield replace(record, error=fault)
        else:
            yield _realigned(record, start)


def _unquoted_records(lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[Record]:
    for number, line in lines:
        if content := line.rstrip("\r\n"):
            yield Record(number, content.split(delimiter))


def _quoted_records(
    lines: Iterator[tuple[int, str]], delimiter: str, file: str
) -> Iterator[Record]:
    """After a quoting fault, reading starts again on the next line, so one quote spoils one row."""
    to_reread: deque[tuple[int, str]] = deque()
    record_lines: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while True:
            numbered = to_reread.popleft() if to_reread else next(lines, None)
            if numbered is None:
                return
            record_lines.append(numbered)
            yield numbered[1]

    reader = csv.reader(feed(), delimiter=delimiter, strict=True)
    while True:
        record_lines.clear()
        try:
            cells = next(reader, None)
        except csv.Error:
            number, line = record_lines[0]
            to_reread.extendleft(reversed(record_lines[1:]))
            reader = csv.reader(feed(), delimiter=delimiter, strict=True)
            yield Record(number, line.rstrip("\r\n").split(delimiter), BAD_QUOTE)
            continue
        if cells is None:
            return
        number, _ = record_lines[0]
        if sum(map(len, cells)) > MAX_ROW_CHARACTERS:
            raise too_long(where(file, number))
        if cells:
            yield Record(number, cells)


def _is_concordance(source: TextStream) -> bool:
    lines = (line for _, line in source.lines() if line.strip())
    sample = [line.rstrip("\r\n").split("\t") for line in islice(lines, HEADER_LINES)]
    for number, cells in enumerate(sample, 1):
        # Prose may hold a small table headed left, centre and right.
        is_table = all(len(below) > 1 for below in sample[number:])
        if find_kwic(cells) and (find_field(cells, "hit") or is_table):
            return True
        if WHOLE_LINE in cells[1:] or HIT_AND_RIGHT in cells[1:]:
            return True
    first_cells = [cells[0] for cells in sample]
    return bool(headerless.listed_headings(first_cells) or headerless.headings_for(sample))


def _is_table_named_txt(path: Path, input_format: str) -> bool:
    return input_format in ("csv", "tsv") and extension(path) == ".txt"


CSV_INPUT = InputFormat(
    name="csv",
    extensions=(".csv",),
    read=partial(read_delimited, usual_delimiter=","),
    combine=combine_tables,
)
CSV_OUTPUT = OutputFormat(
    name="csv",
    extensions=(".csv",),
    write=partial(write_delimited, delimiter=","),
    write_flat=partial(write_flat_table, delimiter=","),
    is_kept=True,
)
TSV_INPUT = InputFormat(
    name="tsv",
    extensions=(".tsv", ".tab"),
    read=partial(read_delimited, usual_delimiter="\t"),
    recognises=_is_concordance,
    combine=combine_tables,
)
TSV_OUTPUT = OutputFormat(
    name="tsv",
    extensions=(".tsv", ".tab"),
    write=partial(write_delimited, delimiter="\t"),
    write_flat=partial(write_flat_table, delimiter="\t"),
    is_kept=True,
    claims=_is_table_named_txt,
)
