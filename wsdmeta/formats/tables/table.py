"""From a header and records of cells to rows, for CSV, TSV and XLSX alike."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import ClassVar

from wsdmeta.errors import WsdmetaError, quoted, warn, where
from wsdmeta.example import Span
from wsdmeta.formats.annotated.offsets import likeliest
from wsdmeta.formats.annotated.tagged_words import universal_tag
from wsdmeta.formats.format import Document, Layout
from wsdmeta.formats.options import Reading
from wsdmeta.formats.roles import (
    SYNONYMS,
    Named,
    find_field,
    plain_name,
    warn_of_absent,
    warn_of_guesses,
)
from wsdmeta.formats.rows import OURS, Markup, Row, file_field
from wsdmeta.formats.tables import headerless
from wsdmeta.formats.tables.formulas import has_guard, without_guard
from wsdmeta.formats.tables.kwic import WHOLE_LINE, Kwic, find_kwic, is_ours, with_marked_hit
from wsdmeta.prediction import FIRST_FIELDS, ORIGINAL_SENSE, PROBABILITIES, WORDNET_FIELDS

# How far down a file its header is looked for.
HEADER_LINES = 50
# A number, a date or a sentence.
NO_HEADING = re.compile(r"\d[\d.,:/-]*|\S+(?:\s+\S+){2,}(?<=[.!])|\S+(?:\s+\S+){5,}")
# DWUG's tables of uses keep each target's offsets in one cell, as `75:79`.
DWUG_TARGET = "indexes_target_token"
DWUG_SENTENCE = "indexes_target_sentence"
OFFSETS = re.compile(r"(\d{1,9}):(\d{1,9})")
PART_OF_SPEECH = re.compile(r"_(?:nn|vb|jj|rb)$")  # as in the lemma bank_nn


@dataclass(frozen=True)
class Record:
    """The cells of one row of a table, before they have names."""

    line: int
    cells: list[str]
    error: WsdmetaError | None = None


@dataclass
class TableRow(Row):
    """A row under a header.

    Attributes:
        beyond_header: its cells that have no column.
        earlier_answers: by field, the cells of ours that were left out to make way for new ones.
    """

    stands_alone: ClassVar[bool] = True

    beyond_header: Sequence[str] = ()
    earlier_answers: Mapping[str, str] = field(default_factory=dict)

    @property
    def surplus(self) -> Sequence[str]:
        return self.beyond_header


class DelimitedRow(TableRow):
    """A row of CSV or TSV, where an apostrophe may keep a spreadsheet from running a cell."""

    def unguarded(self, value: str) -> str:
        return without_guard(value)

    def _located(self, text: str, offsets: Span) -> Span:
        """The offsets leave out a guard that we added, but count one that the input had."""
        if not has_guard(text):
            return offsets
        options = [(offsets[0] + 1, offsets[1] + 1), offsets]
        word = (self.name("word") or "").casefold()
        spelling_it = [x for x in options if word and text[slice(*x)].casefold() == word]
        return likeliest(text, spelling_it or options)


def is_header(cells: Sequence[str], how: Reading, above: Sequence[Sequence[str]] = ()) -> bool:
    """Whether the cells have one of the headings needed, or those of a concordance.

    A row of data may have such a word in a cell too. `above` are the rows before this one.
    """
    chosen = [name for role, name in how.named if role in how.needed]
    is_named = any(find_field(cells, name) for name in (*how.needed, *chosen))
    if not is_named and not find_kwic(cells, how.named):
        return False
    has_context = any(len(cell.split()) > 2 for cell in cells)
    is_concordance_line = has_context and headerless.headings_for([cells])
    return not is_concordance_line and not _goes_on_a_table(cells, above)


def _goes_on_a_table(cells: Sequence[str], above: Sequence[Sequence[str]]) -> bool:
    """Whether the rows above are as full as this one, which a table's titles seldom are."""
    width = _filled(cells)
    filled = [row for row in above if _filled(row)]
    alike = list(takewhile(lambda row: _filled(row) >= width, reversed(filled)))
    if width < 2 or not alike:
        return False
    has_data = any(NO_HEADING.fullmatch(cell.strip()) for cell in cells)
    return has_data or (width > 2 and sum(len(row) == len(cells) for row in alike) > 1)


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def no_header(file: str, start: str, how: Reading) -> WsdmetaError:
    return WsdmetaError(
        f"no column is headed {quoted(how.needed[0])}; the file starts {quoted(start)}.",
        how.purpose.form
        or "Add a header row, or name the column of texts with --text-column. For a concordance, "
        "use --column left=NAME --column hit=NAME --column right=NAME.",
        where(file, 1),
    )


def read_table(
    file: str, header: Record, records: Iterable[Record], layout: Layout, how: Reading
) -> Document:
    """Name the cells of each record. `layout` is completed with what the header says."""
    earlier = _earlier_answers(header.cells)
    # Beside the user's own senses, our last answers are only in the way.
    is_replaced = how.purpose.replacing and _has_own_senses(
        header.cells, earlier.values(), how.named
    )
    replaced = list(earlier.values()) if is_replaced else []
    positions = _name_columns(header, replaced, file, how)
    names = list(positions)
    kwic = find_kwic(names, how.named) if how.needed[0] == "text" else None
    if layout.preamble and not kwic:
        warn(f"{where(file, header.line)}: skipped the lines above this header.")
    warn_of_absent(names, how.purpose.roles, how.named, file)
    warn_of_guesses(names, roles_to_guess(names, kwic, how), how.named, file)
    layout = replace(
        layout,
        columns={name: header.cells[i] for name, i in positions.items()},
        positions=positions,
        header_line=header.line,
        width=len(header.cells),
        answers_at=replaced[0] if replaced else None,
        holds_answers=bool(earlier and not replaced) or _is_tagged_concordance(header.cells),
        answer_names={} if replaced else {name: names[i] for name, i in earlier.items()},
        named=how.named,
        preamble=layout.preamble if kwic else (),
    )
    rows = (_row(record, layout, earlier if is_replaced else {}) for record in records)
    if kwic:
        return Document(map(kwic.join, rows), layout)
    if find_field(names, "text", how.named) == WHOLE_LINE:
        return Document(map(with_marked_hit, rows), layout)
    if find_field(names, DWUG_TARGET) and "start" not in dict(how.named):
        return Document(map(_with_dwug_target, rows), layout)
    return Document(rows, layout)


def roles_to_guess(names: Sequence[str], kwic: Kwic | None, how: Reading) -> list[str]:
    """The roles that will be read from a row with these fields."""
    unread = {"text", "start", "end", "hit"} if kwic else {"left", "hit", "right"}
    if not how.purpose.labelled and not find_field(names, "start", how.named):
        unread |= {"word", "end"}
    return [role for role in how.purpose.roles if role not in unread]


def _has_own_senses(headings: Sequence[str], answers: Collection[int], named: Named) -> bool:
    """Whether the senses are in a column that is not one of those with our answers."""
    if any(headings[i] == dict(named).get("sense") for i in answers):
        return False
    own = [heading for i, heading in enumerate(headings) if i not in answers]
    return find_field(own, "sense", named) is not None


def combine_tables(rows: Iterator[Row], tables: Sequence[Document]) -> Document:
    """Tables that have the same columns stay one table, with a further column for the file."""
    first = tables[0].layout
    columns = {tuple(table.layout.columns) for table in tables if table.layout}
    if first is None or len(columns) > 1:
        return Document(rows)
    name = file_field(first.columns)
    layout = replace(first, columns={**first.columns, name: name}, preamble=(), sheet=None)
    return Document(rows, layout)


def _earlier_answers(headings: Sequence[str]) -> dict[str, int]:
    """The column of each field that the last `annotate` added, if the table has any."""
    ours = (*WORDNET_FIELDS, PROBABILITIES, ORIGINAL_SENSE, "error")
    field_of = {plain_name(name): name for name in ours}
    fields = [field_of.get(plain_name(heading.replace(OURS, ""))) for heading in headings]
    for start in reversed(range(len(fields))):
        if tuple(fields[start : start + len(FIRST_FIELDS)]) == FIRST_FIELDS:
            run = list(takewhile(bool, fields[start:]))
            if "error" in run:
                added = run[: run.index("error") + 1]
                return {str(name): column for column, name in enumerate(added, start)}
    return {}


def _is_tagged_concordance(headings: Sequence[str]) -> bool:
    return is_ours(headings) and set(headings).issuperset(FIRST_FIELDS)


def _name_columns(header: Record, skipped: list[int], file: str, how: Reading) -> dict[str, int]:
    """Each column's position, under a unique name."""
    wanted = (*how.needed, *SYNONYMS, *dict(how.named).values())
    positions: dict[str, int] = {}
    for i, heading in enumerate(header.cells):
        if i in skipped:
            continue
        name = heading if heading.strip() else f"column_{i + 1}"
        if name in positions and any(find_field([name], role) for role in wanted):
            cause = f"two columns are headed {quoted(name)}."
            raise WsdmetaError(cause, "Rename one of them.", where(file, header.line))
        while name in positions:
            name = f"{name}_{i + 1}"
        positions[name] = i
    return positions


def _row(record: Record, layout: Layout, replaced: Mapping[str, int]) -> Row:
    cells = record.cells + [""] * (layout.width - len(record.cells))
    fields = {name: cells[i] for name, i in layout.positions.items()}
    kind = DelimitedRow if layout.delimited else TableRow
    row = kind(record.line, fields, record.error, named=layout.named)
    row.earlier_answers = {name: cells[i] for name, i in replaced.items()}
    if any(cell.strip() for cell in cells[layout.width :]):
        row.beyond_header = cells[layout.width :]
    # In a workbook they are notes in the margin, since no delimiter can have shifted a cell.
    if row.surplus and layout.delimited:
        row.error = row.error or WsdmetaError(
            f"this row has {len(cells)} cells, but the header has {layout.width}.",
            f"Give every column a heading, and quote any cell that contains {layout.delimiter!r}.",
        )
    return row


def _with_dwug_target(row: Row) -> Row:
    """Give a row of DWUG's the word, the span and the sentence that its cells stand for."""
    start, _, end = str(row.get(DWUG_TARGET)).strip().partition(":")
    roles = {"start": start, "end": end, "pos": universal_tag(row.name("pos") or "")}
    if lemma := row.name("lemma") or row.name("word"):
        roles["word"] = PART_OF_SPEECH.sub("", lemma)
    offsets = OFFSETS.fullmatch(row.name(DWUG_SENTENCE) or "")
    sentence = (int(offsets[1]), int(offsets[2])) if offsets else None
    row.markup = Markup(sentence=sentence, roles=roles)
    return row
