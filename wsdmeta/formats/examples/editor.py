"""What an editor of examples files is given, and the cells that it writes in a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.formats.examples.notation import with_brackets
from wsdmeta.formats.format import Layout
from wsdmeta.formats.roles import find_field
from wsdmeta.formats.tables.kwic import find_kwic

NAME_ANOTHER_FILE = (
    "Name a .txt, .csv, .tsv, .xlsx or .jsonl file for them last; it need not exist yet."
)


@dataclass(frozen=True)
class NewExample:
    """An example to save, whose label is its sense.

    Attributes:
        line: the file's own row that this labels, if it has one that waits for a sense.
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


class Editor(Protocol):
    def contents(self, examples: Sequence[NewExample]) -> bytes:
        """The file as it was when it was opened, plus these answers."""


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
