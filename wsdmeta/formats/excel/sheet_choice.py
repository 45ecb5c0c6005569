"""Which of a workbook's sheets has the table, and where on that sheet it starts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.formats.excel.sheets import Sheet
from wsdmeta.formats.options import Reading
from wsdmeta.formats.roles import find_field
from wsdmeta.formats.tables import headerless
from wsdmeta.formats.tables.table import HEADER_LINES, Record, is_header, no_header

MOST_NAMED = 12


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    preamble: list[list[str]]
    header: Record
    records: Iterator[Record]
    has_rows: bool

    def has_senses(self, how: Reading) -> bool:
        return find_field(self.header.cells, "sense", how.named) is not None

    @property
    def follows_rows(self) -> bool:
        """Whether its header may be a row of another table, as "text" is in a list of columns."""
        filled = sum(map(bool, self.header.cells))
        return bool(self.preamble) and sum(map(bool, self.preamble[-1])) >= filled


def choose_table(sheets: Sequence[Sheet], path: str, how: Reading) -> Table:
    """The likeliest table on the sheets that the user named, or else on any sheet."""
    named = [sheet for name in how.sheets for sheet in _called(name, sheets)]
    if how.sheets and not named and not how.purpose.labelled:
        raise _no_such_sheet(sheets, path, how)
    heads = {sheet: _head(sheet) for sheet in (sheets if how.purpose.labelled else named or sheets)}
    tables = {s: table for s in heads if (table := _find_table(s, *heads[s], how))}
    candidates = [tables[sheet] for sheet in dict.fromkeys(named or sheets) if sheet in tables]
    # One --sheet goes to every file, so the name may have been meant for the corpus.
    has_senses = any(table.has_senses(how) for table in candidates)
    if how.purpose.labelled and how.sheets and not (named and has_senses):
        with_senses = [table for table in tables.values() if table.has_senses(how)]
        if len(with_senses) == 1:
            title = quoted(with_senses[0].sheet.title)
            warn(f"{path}: the examples were read from {title}, its only sheet with senses.")
            return with_senses[0]
        if not named and len(sheets) > 1:
            raise _no_such_sheet(sheets, path, how)
    if not candidates:
        raise _no_table([(sheet, heads[sheet][0]) for sheet in named or sheets], path, how)
    best = max(candidates, key=lambda table: _rank(table, how))
    _warn_of_others(best, candidates, path, how)
    return best


def _called(name: str, sheets: Sequence[Sheet]) -> list[Sheet]:
    """Excel ignores the case of a sheet's name, and does not show spaces after it."""
    exact = [sheet for sheet in sheets if sheet.title == name]
    return exact or [x for x in sheets if x.title.strip().casefold() == name.strip().casefold()]


def _head(sheet: Sheet) -> tuple[list[Record], Iterator[Record]]:
    """The rows that may be the header, with one more, and the rest."""
    records = sheet.records()
    return list(islice(records, HEADER_LINES + 1)), records


def _find_table(
    sheet: Sheet, head: list[Record], rest: Iterator[Record], how: Reading
) -> Table | None:
    cells = [record.cells for record in head]
    for i, record in enumerate(head[:HEADER_LINES]):
        if is_header(record.cells, how, cells[:i]):
            header = _whole_header(sheet, head[i:])
            below = [row for row in head if row.line > header.line]
            return Table(sheet, cells[:i], header, chain(below, rest), bool(below))
    if headings := headerless.headings_for(cells):
        return Table(sheet, [], Record(0, headings), chain(head, rest), has_rows=True)
    return None


def _whole_header(sheet: Sheet, rows: Sequence[Record]) -> Record:
    """Headings that are merged downwards make one header of several rows. The lowest cells win."""
    first = rows[0]
    merged = (x for x in sheet.merges if x.top == first.line and x.left <= len(first.cells))
    last_line = max((x.bottom for x in merged if first.cells[x.left - 1]), default=first.line)
    cells = first.cells
    for row in rows:
        if row.line <= last_line:
            cells = [low or high for low, high in zip_longest(row.cells, cells, fillvalue="")]
    return Record(last_line, cells)


def _rank(table: Table, how: Reading) -> tuple[bool, ...]:
    """Of tables that rank alike, the first is read."""
    has_senses = how.purpose.labelled and table.has_senses(how)
    return has_senses, table.has_rows, not table.sheet.hidden, not table.follows_rows


def _warn_of_others(best: Table, candidates: Sequence[Table], path: str, how: Reading) -> None:
    others = [
        table.sheet
        for table in candidates
        if table is not best and _rank(table, how)[:3] == _rank(best, how)[:3]
    ]
    read = _titles([best.sheet])
    if others:
        warn(
            f"{path}: only the sheet {read} was read, not {_titles(others)}.\n"
            "  Choose one with --sheet."
        )
    elif best.sheet.hidden and not how.sheets:
        warn(f"{path}: the sheet {read} was read, as no visible one has the table.")


def _no_such_sheet(sheets: Sequence[Sheet], path: str, how: Reading) -> WsdmetaError:
    cause = f"there is no sheet {' or '.join(map(quoted, how.sheets))}; it has {_titles(sheets)}."
    remedy = "Name one with --sheet, or several if your workbooks have different sheets."
    return WsdmetaError(cause, remedy, path)


def _no_table(heads: Sequence[tuple[Sheet, list[Record]]], path: str, how: Reading) -> WsdmetaError:
    filled = [(sheet, head) for sheet, head in heads if head]
    _, head = min(filled, key=lambda pair: pair[0].hidden, default=(None, [Record(1, [])]))
    error = no_header(path, ", ".join(head[0].cells), how)
    if len(filled) < 2:
        return error
    looked_at = f"That holds for each of the sheets {_titles(sheet for sheet, _ in filled)}."
    cause, remedy, place = error.args
    return WsdmetaError(f"{cause} {looked_at}", remedy, place)


def _titles(sheets: Iterable[Sheet]) -> str:
    titles = [f"{quoted(x.title)} (hidden)" if x.hidden else quoted(x.title) for x in sheets]
    if len(titles) > MOST_NAMED:
        titles[MOST_NAMED:] = [f"{len(titles) - MOST_NAMED:,} more"]
    return ", ".join(titles)
