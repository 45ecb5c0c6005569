"""Reading CSV and TSV as people save them."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from wsdmeta.errors import WsdmetaError, where
from wsdmeta.formats.concordance import antconc_header
from wsdmeta.formats.rows import Document, Layout
from wsdmeta.formats.source import MAX_ROW_CHARACTERS, Source, too_long
from wsdmeta.formats.tables import HEADER_LINES, Record, is_header, no_header, read_table

DELIMITERS = ",;\t|"
QUOTING_SAMPLE = 10_000
BAD_QUOTE = WsdmetaError(
    "a quote opens a cell here and does not close at the cell's end.",
    'Put the whole cell in quotes, and write each quote inside it twice ("").',
)


def read_delimited(source: Source, usual: str, needed: Sequence[str], replacing: bool) -> Document:
    """The header is the first line that has one of the `needed` columns, or a concordance's."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS + 1))
    layout = Layout(delimiter=usual, delimited=True, marked=source.encoding != "utf-8")
    if not any(line.strip() for _, line in source.lines()):
        return Document(iter(()), layout)
    head = [line for _, line in islice(source.lines(), HEADER_LINES)]
    delimiters = list(dict.fromkeys(usual + DELIMITERS))
    places = ((n, d) for n in range(len(head)) for d in delimiters)
    if found := next(((n, d) for n, d in places if is_header(_split(head[n], d), needed)), None):
        skipped, delimiter = found
        above = [line for line in head[:skipped] if line.strip(f"{DELIMITERS} \r\n")]
        titles = [_split(line, delimiter) for line in above if not line.startswith("sep=")]
        layout, header = replace(layout, preamble=titles), None
    else:
        skipped, (delimiter, header) = 0, _headless(source, head, delimiters, needed)
    is_quoted = delimiter != "\t" or _tabs_are_quoted(source, skipped + 1)
    records = _checked(_records(source, skipped + 1, delimiter, is_quoted), source)
    layout = replace(layout, delimiter=delimiter, quoted=is_quoted)
    return read_table(source.name, header or next(records), records, layout, needed, replacing)


def _headless(
    source: Source, head: list[str], delimiters: list[str], needed: Sequence[str]
) -> tuple[str, Record]:
    """Only AntConc may leave out the header. A sense may have been typed on any of its lines."""
    for delimiter in delimiters:
        split = str.split if delimiter == "\t" else _split
        if antconc_header([split(line, delimiter) for line in head]):
            lines = islice(source.lines(), 100 * QUOTING_SAMPLE)
            widest = max((split(line, delimiter) for _, line in lines), key=_filled)
            sample = [split(line, delimiter) for line in head]
            names = antconc_header([*sample, widest]) or antconc_header(sample)
            return delimiter, Record(0, names or [])
    raise no_header(source.name, next((line.strip() for line in head if line.strip()), ""), needed)


def _filled(cells: list[str]) -> int:
    return max((i for i, cell in enumerate(cells) if cell.strip()), default=0)


def _checked(records: Iterator[Record], source: Source) -> Iterator[Record]:
    for record in records:
        fault = source.fault("".join(record.cells))
        yield replace(record, error=record.error or fault) if fault else record


def _split(line: str, delimiter: str) -> list[str]:
    line = line.rstrip("\r\n")
    return next(csv.reader([line], delimiter=delimiter), [])


def _tabs_are_quoted(source: Source, first: int) -> bool:
    """In a spreadsheet's TSV a quote wraps a cell; in a corpus tool's it is only text."""
    lines = [line for _, line in islice(source.lines(), first - 1, QUOTING_SAMPLE) if line.strip()]
    if lines[0].startswith('"') or '\t"' in lines[0]:
        return True
    if not any('"' in line for line in lines):
        return True
    try:
        rows = list(csv.reader(lines, delimiter="\t", strict=True))
    except csv.Error:
        return len(lines) >= QUOTING_SAMPLE - first and _only_cut_short(lines)
    if len(rows) < len(lines):  # either cells with line breaks, or quotations that span rows
        return len({line.count("\t") for line in lines}) > 1
    # A spreadsheet wraps every cell that holds a quote, so no bare cell of its has one.
    cells = [cell for line in lines for cell in line.split("\t") if '"' in cell]
    return any('""' in cell for cell in cells) or all(c.startswith('"') for c in cells[::2])


def _only_cut_short(lines: list[str]) -> bool:
    """Whether the sample's one fault is to end inside a quoted cell."""
    try:
        deque(csv.reader([*lines, '"'], delimiter="\t", strict=True), maxlen=0)
    except csv.Error:
        return False
    return True


def _records(source: Source, first: int, delimiter: str, is_quoted: bool) -> Iterator[Record]:
    """After a quoting fault, reading starts again on the next line, so one quote spoils one row."""
    lines = islice(source.lines(), first - 1, None)
    if not is_quoted:
        split = ((number, line.rstrip("\r\n")) for number, line in lines)
        yield from (Record(number, line.split(delimiter)) for number, line in split if line)
        return
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while entry := again.popleft() if again else next(lines, None):
            taken.append(entry)
            yield entry[1]

    reader = csv.reader(feed(), delimiter=delimiter, strict=True)
    while True:
        taken.clear()
        try:
            cells = next(reader, None)
        except csv.Error:
            number, line = taken[0]
            again.extendleft(reversed(taken[1:]))
            reader = csv.reader(feed(), delimiter=delimiter, strict=True)
            yield Record(number, line.rstrip("\r\n").split(delimiter), BAD_QUOTE)
            continue
        if cells is None:
            return
        if sum(map(len, cells)) > MAX_ROW_CHARACTERS:
            raise too_long(where(source.name, taken[0][0]))
        if cells:
            yield Record(taken[0][0], cells)
