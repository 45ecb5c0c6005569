"""Add examples to a file of text, and leave its other lines and its encoding as they are."""

import csv
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from wsdmeta.errors import WsdmetaError, errors_at, quoted
from wsdmeta.formats.examples.editor import (
    ExamplesFile,
    NewExample,
    new_cells,
    sense_column,
)
from wsdmeta.formats.examples.notation import sense_line
from wsdmeta.formats.format import Layout
from wsdmeta.formats.json.json_rows import safe_json
from wsdmeta.formats.tables.formulas import as_text
from wsdmeta.formats.tables.table_writer import delimited_line


@dataclass(frozen=True)
class LineEditor:
    """Adds a line for each answer, as `line_for` writes it."""

    file: ExamplesFile
    line_for: Callable[[NewExample], str]

    def contents(self, examples: Sequence[NewExample]) -> bytes:
        with errors_at(self.file.path):
            added = [self.line_for(new) for new in examples]
        return _encode(self.file, self.file.lines, added)


class DelimitedEditor:
    """Fills in the sense of a CSV's or TSV's own row, or else adds a row."""

    def __init__(self, file: ExamplesFile, delimiter: str) -> None:
        self._layout: Layout = file.layout or replace(file.template.layout, delimiter=delimiter)
        self._file = file
        if file.layout is None:
            # Excel opens a CSV by itself, and needs the mark to see that it is UTF-8.
            marked = file.template.byte_order_mark and delimiter == ","
            header = delimited_line(file.template.headings, delimiter, None)
            self._file = replace(file, lines=[header], encoding="utf-8-sig" if marked else "utf-8")

    def contents(self, examples: Sequence[NewExample]) -> bytes:
        lines = list(self._file.lines)
        added = []
        for new in examples:
            if new.line:
                self._fill_in(lines, new.line - 1, new.example.label)
            else:
                cells = new_cells(new, self._file, self._layout)
                added.append(self._line(list(map(as_text, cells))))
        return _encode(self._file, lines, added)

    def _fill_in(self, lines: list[str], first: int, sense: str | None) -> None:
        """Put a sense into the row that starts at `lines[first]`."""
        layout = self._layout
        reader = csv.reader(
            islice(lines, first, None),
            delimiter=layout.delimiter,
            quoting=csv.QUOTE_MINIMAL if layout.quoted else csv.QUOTE_NONE,
        )
        cells: list[object] = [*next(reader)]
        cells += [""] * (layout.width - len(cells))
        cells[sense_column(layout)] = as_text(sense)
        # A row of several lines leaves empty strings behind, so that later rows keep their places.
        lines[first : first + reader.line_num] = [""] * reader.line_num
        lines[first] = self._line(cells) + _line_ending(self._file)

    def _line(self, cells: Sequence[object]) -> str:
        return delimited_line(cells, self._layout.delimiter, self._layout).rstrip("\r\n")


def _line_ending(file: ExamplesFile) -> str:
    return "\r\n" if file.lines and file.lines[0].endswith("\r\n") else "\n"


def _encode(file: ExamplesFile, lines: Sequence[str], added: Sequence[str]) -> bytes:
    """The lines and then those `added`, which have no endings yet, in the file's encoding."""
    ending = _line_ending(file)
    text = "".join(lines)
    if added and text and not text.endswith(("\n", "\r")):
        text += ending
    text += "".join(line + ending for line in added)
    try:
        return text.encode(file.encoding, "surrogateescape")
    except UnicodeEncodeError as error:
        cause = f"{quoted(text[error.start : error.end])} cannot be written in {file.encoding}."
        raise WsdmetaError(cause, "Save the file as UTF-8.", file.path) from error


def json_example(new: NewExample) -> str:
    row: dict[str, object] = {"word": new.word, "sense": str(new.example.label)}
    if new.definition:
        row["definition"] = new.definition
    if new.example.text:
        row["text"] = new.example.text
    if new.example.span:
        row["start"], row["end"] = new.example.span
    if new.match_case:
        row["match_case"] = True
    return safe_json(json.dumps({**row, **new.more}, ensure_ascii=False))


def text_example(new: NewExample) -> str:
    return sense_line(str(new.example.label), new.marked)
