"""Change the examples in a file of text, and leave its other lines and its encoding as they are."""

import csv
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from wsdmeta.errors import WsdmetaError, errors_at, quoted, where
from wsdmeta.formats.examples.editor import (
    DEFINITION,
    ExamplesFile,
    NewExample,
    Placed,
    holds_more,
    new_cells,
    own_cells,
    with_definitions,
)
from wsdmeta.formats.examples.notation import parse_sense_line, sense_line
from wsdmeta.formats.format import Layout
from wsdmeta.formats.json.json_rows import as_json, from_json, safe_json
from wsdmeta.formats.roles import find_field
from wsdmeta.formats.tables.formulas import as_text
from wsdmeta.formats.tables.table_writer import delimited_line


@dataclass(frozen=True)
class LineEditor:
    """For a format that has an example a line.

    Attributes:
        new_line: writes an example.
        own_line: changes one of the file's lines to agree with an example, or with none.
    """

    file: ExamplesFile
    new_line: Callable[[NewExample], str]
    own_line: Callable[[str, NewExample | None], str]

    def contents(self, added: Sequence[NewExample], placed: Placed) -> bytes:
        lines = list(self.file.lines)
        for number, new in placed.items():
            line = self._line(new, number)
            lines[number - 1] = line and line + _line_ending(self.file)
        return _encode(self.file, lines, [self._line(new, None) for new in added])

    def _line(self, new: NewExample | None, place: int | None) -> str:
        own = new.line if new else place
        with errors_at(where(self.file.path, own)):
            if own:
                return self.own_line(self.file.lines[own - 1].strip(), new)
            return self.new_line(new) if new else ""


class DelimitedEditor:
    """For CSV and TSV."""

    def __init__(self, file: ExamplesFile, delimiter: str) -> None:
        self._layout: Layout = file.layout or replace(file.template.layout, delimiter=delimiter)
        self._file = file
        if file.layout is None:
            # Excel opens a CSV by itself, and needs the mark to see that it is UTF-8.
            marked = file.template.byte_order_mark and delimiter == ","
            header = delimited_line(file.template.headings, delimiter, None)
            self._file = replace(file, lines=[header], encoding="utf-8-sig" if marked else "utf-8")

    def contents(self, added: Sequence[NewExample], placed: Placed) -> bytes:
        layout = with_definitions(self._layout, [*added, *placed.values()])
        rows = {number: self._cells(new, number, layout) for number, new in placed.items()}
        if layout is not self._layout:
            rows[layout.header_line] = [*self._own(layout.header_line)[0], DEFINITION]
        lines = list(self._file.lines)
        for number, cells in rows.items():
            # A row of several lines leaves empty strings behind, so that later rows stay in place.
            _, count = self._own(number)
            line = self._line(cells) + _line_ending(self._file) if any(cells) else ""
            lines[number - 1 : number - 1 + count] = [line] + [""] * (count - 1)
        return _encode(self._file, lines, [self._line(self._cells(x, 0, layout)) for x in added])

    def _cells(self, new: NewExample | None, place: int, layout: Layout) -> list[object]:
        if new and not new.line:
            return list(map(as_text, new_cells(new, self._file, layout)))
        cells, _ = self._own(new.line if new and new.line else place)
        cells += [""] * (layout.width - len(cells))
        for column, value in own_cells(cells, new, layout).items():
            cells[column] = as_text(value)
        return cells

    def _own(self, number: int) -> tuple[list[object], int]:
        """The cells of the row that starts on this line, and how many lines it has."""
        reader = csv.reader(
            islice(self._file.lines, number - 1, None),
            delimiter=self._layout.delimiter,
            quoting=csv.QUOTE_MINIMAL if self._layout.quoted else csv.QUOTE_NONE,
        )
        return [*next(reader)], reader.line_num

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


def changed_json(line: str, new: NewExample | None) -> str:
    row = from_json(line)
    sense = find_field(row, "sense")
    if sense is None or isinstance(row[sense], list | dict):
        raise WsdmetaError("this row's labels cannot be changed here.", "Edit the file itself.")
    if new is None and not holds_more(row):
        return ""
    row[sense] = new.example.label if new else ""
    definition = find_field(row, DEFINITION) or DEFINITION
    if new and new.definition:
        row[definition] = new.definition
    else:
        row.pop(definition, None)
    return as_json(row)


def text_example(new: NewExample) -> str:
    return _text_line(new, new.marked)


def changed_text(line: str, new: NewExample | None) -> str:
    return _text_line(new, parse_sense_line(line).text) if new and new.example.label else ""


def _text_line(new: NewExample, text: str) -> str:
    if new.definition:
        remedy = "Keep your examples in a .csv file."
        raise WsdmetaError("a text file has no place for definitions.", remedy)
    return sense_line(str(new.example.label), text)
