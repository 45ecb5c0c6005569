"""JSON Lines: one object a line."""

from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from wsdmeta.formats.format import Document, InputFile, InputFormat, OutputFormat, Writing
from wsdmeta.formats.json.json_rows import as_json, json_row, write_lines
from wsdmeta.formats.results import FlatRow, Result
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.opening import extension
from wsdmeta.formats.streams.text import TextStream


def read(file: InputFile) -> Document:
    return Document(_rows(file.text()))


def _rows(source: TextStream) -> Iterator[Row]:
    for number, line in source.lines():
        # Files that were joined end to end may each bring a byte order mark.
        if content := line.strip().removeprefix("\ufeff"):
            yield json_row(number, content, source)


def write(file: IO[str], results: Iterable[Result], how: Writing) -> None:
    write_lines(file, results)


def _write_flat(file: IO[str], rows: Iterable[FlatRow], columns: Sequence[str]) -> None:
    file.writelines(f"{as_json(row)}\n" for row in rows)


def _starts_with_object(source: TextStream) -> bool:
    """Whether a pipe, or a file with no extension, has an object on its first line."""
    first = source.first_line().strip()
    return first.startswith("{") and first.endswith("}") and not extension(source.name)


INPUT = InputFormat(
    name="jsonl",
    extensions=(".jsonl", ".ndjson"),
    read=read,
    recognises=_starts_with_object,
    row_a_line=lambda start, how: True,
)
OUTPUT = OutputFormat(
    name="jsonl", extensions=(".jsonl", ".ndjson"), write=write, write_flat=_write_flat
)
