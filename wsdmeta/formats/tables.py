"""From a header and records of cells to rows, for CSV, TSV and XLSX alike."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted, where
from wsdmeta.formats import concordance
from wsdmeta.formats.document import Document, Layout
from wsdmeta.formats.format import Reading
from wsdmeta.formats.results import PREFIX
from wsdmeta.formats.rows import SYNONYMS, Row, file_field, find_field, plain_name
from wsdmeta.prediction import OUTPUT_FIELDS, WORDNET_FIELDS, answer_fields

# How far down a file its header is looked for.
HEADER_LINES = 50


@dataclass(frozen=True)
class Record:
    """The cells of one row of a table, before they have names."""

    line: int
    cells: list[str]
    error: WsdmetaError | None = None


def is_header(cells: Sequence[str], how: Reading) -> bool:
    """Whether the cells have one of the headings needed, or those of a concordance."""
    return any(find_field(cells, role) for role in how.needed) or bool(concordance.columns(cells))


def no_header(file: str, start: str, how: Reading) -> WsdmetaError:
    return WsdmetaError(
        f"no column is headed {quoted(how.needed[0])}; the file starts {quoted(start)}.",
        "Add a header row, or name the column of texts with --text-column.",
        where(file, 1),
    )


def read_table(
    file: str, header: Record, records: Iterable[Record], layout: Layout, how: Reading
) -> Document:
    """Name the cells of each record. `layout` is completed with what the header says."""
    earlier = _earlier_answers(header.cells)
    users_headings = [cell for i, cell in enumerate(header.cells) if i not in earlier]
    # Beside the user's own senses, our last answers are only in the way.
    replaced = earlier if how.replacing and find_field(users_headings, "sense") else range(0)
    positions = _name_columns(header, replaced, file, how)
    kwic = concordance.columns(list(positions)) if how.needed[0] == "text" else None
    if layout.preamble and not kwic:
        message = f"{where(file, header.line)}: skipped the lines above this header."
        warnings.warn(message, WsdmetaWarning, stacklevel=1)
    layout = replace(
        layout,
        columns={name: header.cells[i] for name, i in positions.items()},
        positions=positions,
        header_line=header.line,
        width=len(header.cells),
        answers_at=replaced[0] if replaced else None,
        holds_answers=bool(earlier and not replaced) or _is_tagged_concordance(header.cells),
        preamble=layout.preamble if kwic else (),
    )
    rows = (_row(record, layout) for record in records)
    return Document(map(kwic.join, rows) if kwic else rows, layout)


def combine_tables(rows: Iterator[Row], tables: Sequence[Document]) -> Document:
    """Tables that have the same columns stay one table, with a further column for the file."""
    first = tables[0].layout
    columns = {tuple(table.layout.columns) for table in tables if table.layout}
    if first is None or len(columns) > 1:
        return Document(rows)
    name = file_field(first.columns)
    layout = replace(first, columns={**first.columns, name: name}, preamble=(), sheet=None)
    return Document(rows, layout)


def _earlier_answers(headings: Sequence[str]) -> range:
    """The columns that the last `annotate` added, if the table has any."""
    names = [plain_name(heading.replace(PREFIX, "")) for heading in headings]
    added = [
        [plain_name(name) for name in (*answer_fields(fields, probabilities), "error")]
        for fields in (OUTPUT_FIELDS, WORDNET_FIELDS)
        for probabilities in (False, True)
    ]
    for start in reversed(range(len(names))):
        for ours in added:
            if names[start : start + len(ours)] == ours:
                return range(start, start + len(ours))
    return range(0)


def _is_tagged_concordance(headings: Sequence[str]) -> bool:
    return concordance.is_ours(headings) and set(headings).issuperset(OUTPUT_FIELDS)


def _name_columns(header: Record, skipped: range, file: str, how: Reading) -> dict[str, int]:
    """Each column's position, under a unique name."""
    positions: dict[str, int] = {}
    for i, heading in enumerate(header.cells):
        if i in skipped:
            continue
        name = heading if heading.strip() else f"column_{i + 1}"
        if name in positions and any(find_field([name], role) for role in (*how.needed, *SYNONYMS)):
            cause = f"two columns are headed {quoted(name)}."
            raise WsdmetaError(cause, "Rename one of them.", where(file, header.line))
        while name in positions:
            name = f"{name}_{i + 1}"
        positions[name] = i
    return positions


def _row(record: Record, layout: Layout) -> Row:
    cells = record.cells + [""] * (layout.width - len(record.cells))
    row = Row(record.line, {name: cells[i] for name, i in layout.positions.items()}, record.error)
    if any(cell.strip() for cell in cells[layout.width :]):
        row.surplus = cells[layout.width :]
    # In a workbook they are notes in the margin, since no delimiter can have shifted a cell.
    if row.surplus and layout.delimited:
        row.error = row.error or WsdmetaError(
            f"this row has {len(cells)} cells, but the header has {layout.width}.",
            f"Give every column a heading, and quote any cell that contains {layout.delimiter!r}.",
        )
    return row
