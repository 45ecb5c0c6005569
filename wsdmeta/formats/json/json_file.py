"""JSON: a list of rows, or objects one after another."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from wsdmeta.errors import WsdmetaError, where
from wsdmeta.formats.format import Document, InputFile, InputFormat, OutputFormat, Writing
from wsdmeta.formats.json.json_rows import (
    MAX_DEPTH,
    as_json,
    invalid_json,
    json_row,
    write_list,
    write_objects,
)
from wsdmeta.formats.results import FlatRow, Result
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.text import MAX_ROW_CHARACTERS, TextStream, too_long

NOT_SPACE = re.compile(r"\S")
LINE_BREAK = re.compile(r"\n[ \t\n]*")
LIST_OF_OBJECTS = re.compile(r"\s*\[\s*(\{|$)")
REMEDY = 'The file must be a list of objects, such as [{"text": "..."}].'
# It only finds where values end, so it keeps integers as strings, which are never too long.
DECODER = json.JSONDecoder(parse_int=str)


def read(file: InputFile) -> Document:
    source = file.text()
    text = source.whole().replace("\r\n", "\n").replace("\r", "\n")
    return Document(_rows(text, source))


def _rows(text: str, source: TextStream) -> Iterator[Row]:
    """A row for each item, which keeps its spelling and its line number. A string is a text."""
    line = 1
    counted_to = 0
    try:
        for start, end in _item_spans(text):
            line += text.count("\n", counted_to, start)
            counted_to = start
            if end - start > MAX_ROW_CHARACTERS:
                raise too_long(where(source.name, line))
            item = LINE_BREAK.sub(" ", text[start:end])
            if item.startswith('"'):
                item = '{"text": ' + item + "}"
            yield json_row(line, item, source)
    except json.JSONDecodeError as error:
        place = where(source.name, error.lineno)
        raise WsdmetaError(invalid_json(error), REMEDY, place) from error
    except RecursionError as error:
        cause = f"the row after this one nests more than {MAX_DEPTH} deep."
        raise WsdmetaError(cause, "Flatten it.", where(source.name, line)) from error


def _item_spans(text: str) -> Iterator[tuple[int, int]]:
    start = _skip_space(text, 0)
    if text.startswith("[", start):
        yield from _spans_in_list(text, _skip_space(text, start + 1))
        return
    while start < len(text):
        _, end = DECODER.raw_decode(text, start)
        yield start, end
        start = _skip_space(text, end)


def _spans_in_list(text: str, position: int) -> Iterator[tuple[int, int]]:
    while position < len(text) and text[position] != "]":
        _, end = DECODER.raw_decode(text, position)
        yield position, end
        position = _skip_space(text, end)
        if text.startswith(",", position):
            position = _skip_space(text, position + 1)
        elif not text.startswith("]", position):
            raise json.JSONDecodeError("Expecting ',' or ']'", text, position)
    if text[position:].rstrip() != "]":
        raise json.JSONDecodeError("Expecting one ']' to end the file", text, position)


def _skip_space(text: str, position: int) -> int:
    found = NOT_SPACE.search(text, position)
    return found.start() if found else len(text)


def write(file: IO[str], results: Iterable[Result], how: Writing) -> None:
    write_list(file, results)


def _write_flat(file: IO[str], rows: Iterable[FlatRow], columns: Sequence[str]) -> None:
    write_objects(file, map(as_json, rows))


def _starts_with_list(source: TextStream) -> bool:
    return bool(LIST_OF_OBJECTS.match(source.first_line()))


INPUT = InputFormat(
    name="json",
    extensions=(".json",),
    read=read,
    recognises=_starts_with_list,
    mistaken_for="jsonl",
)
OUTPUT = OutputFormat(name="json", extensions=(".json",), write=write, write_flat=_write_flat)
