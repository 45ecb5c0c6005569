"""What an editor of examples files is given, and the cells that it writes in a table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.formats.examples.notation import with_brackets
from wsdmeta.formats.format import Layout
from wsdmeta.formats.roles import find_field
from wsdmeta.formats.tables.kwic import find_kwic

DEFINITION = "definition"
EXAMPLE_ROLES = ("word", "sense", "text", DEFINITION, "start", "end")
NAME_ANOTHER_FILE = (
    "Name a .txt, .csv, .tsv, .xlsx or .jsonl file for them last; it need not exist yet."
)


@dataclass(frozen=True)
class NewExample:
    """An example to save, whose label is its sense.

    Attributes:
        line: the file's own row that this is, if any. Only its sense and definition are written.
        definition: of the sense.
        match_case: whether a use of the word must have its capitals.
        more: further cells, by heading.
    """

    word: str
    example: Example
    line: int | None = None
    definition: str = ""
    match_case: bool = False
    more: Mapping[str, float] = field(default_factory=dict)

    @property
    def parts(self) -> tuple[str, str, str]:
        """The text before the target, the target, and the text after it."""
        text = self.example.text
        start, end = self.example.span or (0, 0)
        return text[:start], text[start:end], text[end:]

    @property
    def marked(self) -> str:
        """The text with its target in [brackets], or as it is if the example has no span."""
        if self.example.span is None:
            return self.example.text
        return with_brackets(*self.parts)


@dataclass(frozen=True)
class Template:
    """How a new table starts. `byte_order_mark` is for a CSV, and `sheet` for a workbook."""

    headings: tuple[str, ...]
    byte_order_mark: bool
    sheet: str

    @property
    def layout(self) -> Layout:
        positions = {heading: i for i, heading in enumerate(self.headings)}
        return Layout(positions=positions, width=len(positions), header_line=1)


@dataclass(frozen=True)
class ExamplesFile:
    """An examples file as it was when it was opened.

    Attributes:
        template: how it starts if it is new.
        layout: if it is an existing table.
        lines: if it is an existing file of text, each with its ending.
    """

    path: Path
    template: Template
    text_heading: str = "text"
    layout: Layout | None = None
    lines: Sequence[str] = ()
    encoding: str = "utf-8"


class UnmovableRows(WsdmetaError):
    """The rows of a file cannot be put in another order."""


Placed = Mapping[int, NewExample | None]
"""What is to stand on some of a file's own lines. None removes the example that is there."""


class Editor(Protocol):
    def contents(self, added: Sequence[NewExample], placed: Placed) -> bytes:
        """The file as it was when it was opened, with these changes.

        A row whose example is removed stays, without its sense, if it holds anything else.
        """


def holds_more(fields: Mapping[str, object]) -> bool:
    """Whether a row has more than an example, such as a note or a word's rules."""
    ours = {find_field(fields, role) for role in EXAMPLE_ROLES}
    return any(value not in ("", None) for name, value in fields.items() if name not in ours)


def with_definitions(layout: Layout, examples: Iterable[NewExample | None]) -> Layout:
    """The layout with a further column for these examples' definitions, if they need one."""
    if column_of(layout, DEFINITION) is not None or not any(x and x.definition for x in examples):
        return layout
    positions = {**layout.positions, DEFINITION: layout.width}
    return replace(layout, positions=positions, width=layout.width + 1)


def own_cells(cells: Sequence[object], new: NewExample | None, layout: Layout) -> dict[int, str]:
    """What changes in one of a table's own rows, by column."""
    if new is None and not holds_more({name: cells[i] for name, i in layout.positions.items()}):
        return dict.fromkeys(range(len(cells)), "")
    changed = {sense_column(layout): new.example.label or "" if new else ""}
    if (column := column_of(layout, DEFINITION)) is not None:
        changed[column] = new.definition if new else ""
    return {column: value for column, value in changed.items() if value != (cells[column] or "")}


def column_of(layout: Layout, role: str) -> int | None:
    name = find_field(layout.positions, role, layout.named)
    return None if name is None else layout.positions[name]


def sense_column(layout: Layout) -> int:
    column = column_of(layout, "sense")
    assert column is not None  # a table without one is refused when it is opened
    return column


def new_cells(new: NewExample, file: ExamplesFile, layout: Layout) -> list[object]:
    """The cells of a new row, for whichever columns the table has."""
    values: dict[str, object] = {
        "word": new.word,
        "sense": new.example.label,
        "definition": new.definition,
        "match_case": "true" if new.match_case else "",
        **new.more,
    }
    cells: list[object] = [""] * layout.width
    for role, value in values.items():
        column = column_of(layout, role)
        if column is not None:
            cells[column] = value
    for name, text in _text_values(new, file, layout).items():
        cells[layout.positions[name]] = text
    return cells


def _text_values(new: NewExample, file: ExamplesFile, layout: Layout) -> dict[str, str]:
    """The example's text, under one heading or under those of a concordance."""
    if kwic := find_kwic(list(layout.positions), layout.named):
        left, hit, right = new.parts
        if kwic.right is None:
            return {kwic.left: left, kwic.hit: hit + right}
        return {kwic.left: left, kwic.hit: hit, kwic.right: right}
    for role in (file.text_heading, "text"):
        if name := find_field(layout.positions, role):
            return {name: new.marked}
    raise WsdmetaError("this table has no column of texts.", NAME_ANOTHER_FILE, file.path)
