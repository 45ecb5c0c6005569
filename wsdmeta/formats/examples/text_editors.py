"""Add examples to a file of text, and leave its other lines and its encoding as they are."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.formats.document import Layout
from wsdmeta.formats.examples.editor import (
    Answer,
    ExamplesFile,
    new_cells,
    sense_column,
)
from wsdmeta.formats.formulas import as_text
from wsdmeta.formats.table_writer import delimited_line


@dataclass(frozen=True)
class LineEditor:
    """Adds a line for each answer, as `line_for` writes it."""

    file: ExamplesFile
    line_for: Callable[[Answer], str]

    def contents(self, answers: Sequence[Answer]) -> bytes:
        try:
            added = [self.line_for(answer) for answer in answers]
        except WsdmetaError as error:
            raise error.at(self.file.path) from None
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

    def contents(self, answers: Sequence[Answer]) -> bytes:
        lines = list(self._file.lines)
        added = []
        for answer in answers:
            if answer.line:
                self._fill_in(lines, answer.line - 1, answer.example.label)
            else:
                cells = new_cells(answer, self._file, self._layout)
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
