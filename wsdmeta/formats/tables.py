"""From a header and records of cells to rows, for CSV, TSV and XLSX alike."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted, where
from wsdmeta.formats import concordance
from wsdmeta.formats.results import PREFIX
from wsdmeta.formats.rows import SYNONYMS, Document, Layout, Row, find_field, plain_name
from wsdmeta.prediction import OUTPUT_FIELDS, WORDNET_FIELDS

HEADER_LINES = 50


@dataclass(frozen=True)
class Record:
    line: int
    cells: list[str]
    error: WsdmetaError | None = None


def is_header(cells: Sequence[str], needed: Iterable[str]) -> bool:
    return any(find_field(cells, role) for role in needed) or bool(concordance.columns(cells))


def no_header(name: str, start: str, needed: Sequence[str]) -> WsdmetaError:
    return WsdmetaError(
        f"no column is headed {quoted(needed[0])}; the file starts {quoted(start)}.",
        "Add a header row, or name the column of texts with --text-column.",
        where(name, 1),
    )


def read_table(
    name: str,
    header: Record,
    records: Iterable[Record],
    layout: Layout,
    needed: Sequence[str],
    replacing: bool,
) -> Document:
    """`layout` says how the file is written, and gets its columns here."""
    previous = _our_columns(header.cells)
    own = [cell for i, cell in enumerate(header.cells) if i not in previous]
    # Beside the user's own senses, our last answers are only in the way.
    replaced = previous if replacing and find_field(own, "sense") else range(0)
    positions = _name_columns(header, replaced, name, needed)
    kwic = concordance.columns(list(positions)) if needed[0] == "text" else None
    if layout.preamble and not kwic:
        message = f"{where(name, header.line)}: skipped the lines above this header."
        warnings.warn(message, WsdmetaWarning, stacklevel=1)
    layout = replace(
        layout,
        columns={column: header.cells[i] for column, i in positions.items()},
        positions=positions,
        header_line=header.line,
        width=len(header.cells),
        ours_at=replaced[0] if replaced else None,
        holds_answers=bool(previous and not replaced),
        preamble=layout.preamble if kwic else (),
    )
    finish: Callable[[Row], Row] = kwic.join if kwic else lambda row: row
    return Document((finish(_row(record, layout)) for record in records), layout)


def _our_columns(headings: Sequence[str]) -> range:
    """Where the columns of an earlier `annotate` are, if the table has them."""
    names = tuple(plain_name(heading.replace(PREFIX, "")) for heading in headings)
    spans = (
        range(i, i + len(ours))
        for ours in (tuple(map(plain_name, (*f, "error"))) for f in (OUTPUT_FIELDS, WORDNET_FIELDS))
        for i in range(len(names))
        if names[i : i + len(ours)] == ours
    )
    return max(spans, key=lambda span: span.start, default=range(0))


def _name_columns(
    header: Record, skipped: range, file: str, needed: Sequence[str]
) -> dict[str, int]:
    positions: dict[str, int] = {}
    for i, heading in enumerate(header.cells):
        name = heading if heading.strip() else f"column_{i + 1}"
        if i in skipped:
            continue
        if name in positions and any(find_field([name], role) for role in (*needed, *SYNONYMS)):
            cause = f"two columns are headed {quoted(name)}."
            raise WsdmetaError(cause, "Rename one of them.", where(file, header.line))
        while name in positions:
            name = f"{name}_{i + 1}"
        positions[name] = i
    return positions


def _row(record: Record, layout: Layout) -> Row:
    width, error = layout.width, record.error
    cells = record.cells + [""] * (width - len(record.cells))
    surplus = cells[width:] if any(cell.strip() for cell in cells[width:]) else []
    if surplus and not error:
        error = WsdmetaError(
            f"this row has {len(cells)} cells, but the header has {width}.",
            f"Give every column a heading, and quote any cell that contains {layout.delimiter!r}.",
        )
    fields = {name: cells[i] for name, i in layout.positions.items()}
    return Row(record.line, fields, error, surplus=surplus)
