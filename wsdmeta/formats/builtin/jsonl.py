"""JSON Lines: one object a line."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import IO

from wsdmeta.formats.document import Document
from wsdmeta.formats.examples.editor import Answer
from wsdmeta.formats.examples.text_editors import LineEditor
from wsdmeta.formats.flat_rows import as_json
from wsdmeta.formats.format import Format, InputFile, Writing
from wsdmeta.formats.json_rows import json_row, safe_json, write_lines
from wsdmeta.formats.opening import extension
from wsdmeta.formats.results import FlatRow, Result
from wsdmeta.formats.rows import Row
from wsdmeta.formats.source import Text


def read(file: InputFile) -> Document:
    return Document(_rows(file.text()))


def _rows(source: Text) -> Iterator[Row]:
    for number, line in source.lines():
        # Files that were joined end to end may each bring a byte order mark.
        if content := line.strip().removeprefix("\ufeff"):
            yield json_row(number, content, source)


def write(file: IO[str], results: Iterable[Result], how: Writing) -> None:
    write_lines(file, results)


def _write_flat(file: IO[str], rows: Iterable[FlatRow], columns: Sequence[str]) -> None:
    file.writelines(f"{as_json(row)}\n" for row in rows)


def _starts_with_object(source: Text) -> bool:
    """Whether a pipe, or a file with no extension, has an object on its first line."""
    first = source.first_line().strip()
    return first.startswith("{") and first.endswith("}") and not extension(source.name)


def _example_line(answer: Answer) -> str:
    row: dict[str, object] = {"word": answer.word, "sense": str(answer.example.label)}
    if answer.definition:
        row["definition"] = answer.definition
    if answer.example.text:
        row["text"] = answer.example.text
    if answer.example.span:
        row["start"], row["end"] = answer.example.span
    if answer.match_case:
        row["match_case"] = True
    return safe_json(json.dumps(row, ensure_ascii=False))


FORMAT = Format(
    name="jsonl",
    extensions=(".jsonl", ".ndjson"),
    read=read,
    write=write,
    write_flat=_write_flat,
    streams=True,
    recognises=_starts_with_object,
    edit_examples=partial(LineEditor, line_for=_example_line),
)
