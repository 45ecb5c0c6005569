"""Put new examples into a user's examples file, and leave the rest of it as it is."""

import csv
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Example
from wsdmeta.formats import concordance, xlsx
from wsdmeta.formats.jsonl import safe_json
from wsdmeta.formats.names import DELIMITERS, EXTENSIONS, extension
from wsdmeta.formats.reading import Reading, open_document
from wsdmeta.formats.rows import Layout, find_field
from wsdmeta.formats.table_writer import as_text, delimited_line
from wsdmeta.system.files import atomic_file

KINDS = ("text", "jsonl", "csv", "tsv", "xlsx")
HEADER = ["word", "sense", "text"]
REMEDY = "Name a .txt, .csv, .tsv, .xlsx or .jsonl file for them last; it need not exist yet."


@dataclass(frozen=True)
class Answer:
    """`line` is of the file's own row that this labels, if it has one that waits for a sense."""

    word: str
    example: Example
    line: int | None = None

    @property
    def parts(self) -> tuple[str, str, str]:
        text, (start, end) = self.example.text, self.example.span or (0, 0)
        return text[:start], text[start:end], text[end:]

    @property
    def marked(self) -> str:
        return "{}[{}]{}".format(*self.parts)


class AnswerFile:
    """Each `save` writes the file as it was when opened, plus the answers. So undoing is exact."""

    def __init__(self, path: Path, how: Reading, *, fresh: bool = False) -> None:
        self.path, self._text_column = path, how.text_column or "text"
        self.kind, self._encoding = EXTENSIONS.get(extension(path), ""), "utf-8"
        self._layout: Layout | None = None
        self._lines: list[str] = []
        self._book: Any = None
        self._touched: dict[tuple[int, int], object] = {}
        if self.kind not in KINDS or path.suffix.lower() == ".gz":
            raise WsdmetaError("examples cannot be saved in this format.", REMEDY, path)
        self._stamp = self._stat()
        if not fresh and self._stamp and self._stamp[0]:
            self._read(how)
        elif self.kind in ("csv", "tsv", "xlsx"):
            positions = {name: i for i, name in enumerate(HEADER)}
            self._layout = Layout(positions=positions, width=len(HEADER), header_line=1)
            if self.kind == "xlsx":
                import openpyxl

                self._book = openpyxl.Workbook()
                self._book.active.append(HEADER)
            else:
                self._delimiter = DELIMITERS[self.kind]
                self._encoding = "utf-8-sig" if self.kind == "csv" else "utf-8"  # for Excel
                self._lines = [delimited_line(HEADER, self._delimiter, None)]
        if self._book:
            title = self._layout.sheet[1] if self._layout and self._layout.sheet else None
            self._sheet = self._book[title] if title else self._book.active
            filled = (c.row for row in self._sheet.iter_rows() for c in row if c.value is not None)
            self._last_row = max(filled)

    def _read(self, how: Reading) -> None:
        with open_document(str(self.path), how) as opened:
            self.kind, self._layout = opened.kind, opened.document.layout
            if opened.source:
                self._encoding = opened.source.encoding
                self._lines = [line for _, line in opened.source.lines()]
        if layout := self._layout:
            if not layout.header_line or not find_field(layout.positions, "sense"):
                raise WsdmetaError("this table has no column headed sense.", REMEDY, self.path)
            self._delimiter = layout.delimiter
        if self.kind == "xlsx" and xlsx.would_lose_parts(str(self.path)):
            cause = "saving answers in this workbook could harm its charts, pictures or the like."
            raise WsdmetaError(cause, REMEDY, self.path)
        self._book = xlsx.load_whole(str(self.path)) if self.kind == "xlsx" else None

    def _stat(self) -> tuple[int, int] | None:
        status = self.path.stat() if self.path.exists() else None
        return (status.st_size, status.st_mtime_ns) if status else None

    def save(self, answers: Sequence[Answer]) -> None:
        if self._stat() != self._stamp:
            remedy = (
                "Start again: your earlier answers are in it, unless that program dropped them."
            )
            raise WsdmetaError("another program has changed this file.", remedy, self.path)
        with atomic_file(self.path) as scratch:
            if self._book:
                self._fill_sheet(answers)
                self._book.save(scratch)
            else:
                scratch.write_bytes(self._encoded(answers))
        self._stamp = self._stat()

    def _encoded(self, answers: Sequence[Answer]) -> bytes:
        lines, added = list(self._lines), []
        ending = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
        for answer in answers:
            if answer.line and self._layout:
                self._label(lines, answer.line - 1, answer, self._layout, ending)
            else:
                added.append(self._new_line(answer).rstrip("\r\n") + ending)
        text = "".join(lines)
        text += ending * bool(added and text and not text.endswith(("\n", "\r"))) + "".join(added)
        try:
            return text.encode(self._encoding, "surrogateescape")
        except UnicodeEncodeError as error:
            cause = (
                f"{quoted(text[error.start : error.end])} cannot be written in {self._encoding}."
            )
            raise WsdmetaError(cause, "Save the file as UTF-8.", self.path) from error

    def _label(self, lines: list[str], at: int, answer: Answer, layout: Layout, end: str) -> None:
        quoting: Any = csv.QUOTE_MINIMAL if layout.quoted else csv.QUOTE_NONE
        rest = (lines[i] for i in range(at, len(lines)))
        reader = csv.reader(rest, delimiter=self._delimiter, quoting=quoting)
        cells: list[object] = [*next(reader)]
        cells += [""] * (layout.width - len(cells))
        cells[self._column("sense")] = answer.example.label
        line = delimited_line(cells, self._delimiter, layout).rstrip("\r\n") + end
        lines[at : at + reader.line_num] = [line] + [""] * (reader.line_num - 1)

    def _new_line(self, answer: Answer) -> str:
        sense, (start, end) = str(answer.example.label), answer.example.span or (0, 0)
        if self._layout:
            return delimited_line(self._cells(answer, self._layout), self._delimiter, self._layout)
        if self.kind == "jsonl":
            row = {"word": answer.word, "sense": sense, "text": answer.example.text}
            return safe_json(json.dumps(row | {"start": start, "end": end}, ensure_ascii=False))
        if ": " in sense or sense.startswith("#"):
            cause = f"{quoted(sense)} cannot name a sense in a text file."
            raise WsdmetaError(cause, 'Leave out ": ", and do not start with "#".', self.path)
        return f"{sense}: {' '.join(answer.marked.split())}"

    def _cells(self, answer: Answer, layout: Layout) -> list[object]:
        names, (left, hit, right) = list(layout.positions), answer.parts
        values: dict[str | None, object] = {"word": answer.word, "sense": answer.example.label}
        if kwic := concordance.columns(names):
            values |= {kwic.left: left, kwic.hit: hit if kwic.right else hit + right}
            values |= {kwic.right: right} if kwic.right else {}
        else:
            column = self._text_column if find_field(names, self._text_column) else "text"
            if not find_field(names, column):
                raise WsdmetaError("this table has no column of texts.", REMEDY, self.path)
            values[column] = answer.marked
        cells: list[object] = [""] * layout.width
        for role, value in values.items():
            if role and find_field(names, role):
                guard = not self._book and role not in HEADER[:2]
                cells[self._column(role)] = as_text(value) if guard else value
        return cells

    def _column(self, role: str) -> int:
        assert self._layout
        return self._layout.positions[str(find_field(self._layout.positions, role))]

    def _fill_sheet(self, answers: Sequence[Answer]) -> None:
        assert self._layout
        for place, value in self._touched.items():
            self._sheet.cell(*place).value = value
        last = self._last_row
        for answer in answers:
            cells: dict[int, object] = {self._column("sense"): answer.example.label}
            if not answer.line:
                cells, last = dict(enumerate(self._cells(answer, self._layout))), last + 1
            for column, value in cells.items():
                cell = self._sheet.cell(answer.line or last, column + 1)
                self._touched.setdefault((cell.row, cell.column), cell.value)
                xlsx.put(cell, value)
