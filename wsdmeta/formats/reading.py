"""From one file, pipe or DataFrame to rows, whatever its format."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

from wsdmeta.errors import where
from wsdmeta.formats import catalog, foreign
from wsdmeta.formats.annotated import all_words, vertical
from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.frames import FrameInput
from wsdmeta.formats.json import jsonl
from wsdmeta.formats.options import Reading
from wsdmeta.formats.prose import plain_text
from wsdmeta.formats.prose.parsing import CHUNK_BYTES
from wsdmeta.formats.roles import find_field, warn_of_guesses
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.opening import open_text
from wsdmeta.formats.streams.pipe import Pipe
from wsdmeta.formats.streams.protection import ProtectedFiles
from wsdmeta.formats.streams.text import TextStream
from wsdmeta.formats.tables.kwic import Kwic, find_kwic, is_ours
from wsdmeta.formats.tables.table import roles_to_guess
from wsdmeta.system.files import STANDARD_INPUT

Input = str | FrameInput
"""A path as the user wrote it, "-" for standard input, or a DataFrame."""

SHAPES_KEPT = 64


@dataclass(frozen=True)
class Opened:
    """A document that is being read, with its format, and its `stream` if it is read as text."""

    format: InputFormat
    document: Document
    stream: TextStream | None = None


@contextmanager
def open_document(given: Input, how: Reading) -> Iterator[Opened]:
    """Open one input, in the format that the user, its name or its content says."""
    if isinstance(given, FrameInput):
        with_index = not (how.purpose.labelled or how.purpose.writes_back)
        document = Document(given.rows(with_index=with_index))
        yield Opened(jsonl.INPUT, _placed(document, str(given), how))
        return
    named = _format_by_name(given, how)

    def streams(start: TextStream) -> bool:
        format = _format_by_content(lambda: start, named, how)
        return bool(format.row_a_line and format.row_a_line(start, how))

    with ExitStack() as stack:
        may_stream = how.purpose.writes_back and named.row_a_line
        file = InputFile(given, how, stack, streams if may_stream else None)
        if named is all_words.INPUT and os.path.isfile(given):
            format = _format_of_xml(file)
        else:
            format = _format_by_content(file.text, named, how)
        yield Opened(format, _placed(format.read(file), file.name, how), file.stream)


def _format_by_name(path: str, how: Reading) -> InputFormat:
    if how.input_format:
        return catalog.by_name(how.input_format, catalog.INPUTS)
    if format := catalog.by_extension(path, catalog.INPUTS):
        return format if _is_wanted(format, how) else plain_text.INPUT
    foreign.refuse_by_name(path)
    return plain_text.INPUT


def _format_of_xml(file: InputFile) -> InputFormat:
    """A vertical file is XML too, with any root. The all-words reader refuses all other kinds."""
    format = catalog.by_xml_root(file.binary().read(CHUNK_BYTES))
    if format and format.is_document:
        return format
    return vertical.INPUT if vertical.is_vertical(file.text()) else all_words.INPUT


def _format_by_content(
    text: Callable[[], TextStream], named: InputFormat, how: Reading
) -> InputFormat:
    """`text` is called only if the named format may be mistaken, since some are not text."""
    if how.input_format and named is plain_text.INPUT:
        return named  # any file is also plain text, so a user who asks for that gets it
    may_have_markup = named is plain_text.INPUT and not how.by_line
    opening = text().opening() if may_have_markup else ""
    xml = catalog.by_xml_root(opening) if opening.lstrip().startswith("<") else None
    if xml and xml.is_document:
        return xml
    for format in catalog.INPUTS:
        if format.recognises and format.mistaken_for == named.name and _is_wanted(format, how):
            can_read = format.row_a_line or not isinstance(text(), Pipe)
            if can_read and format.recognises(text()):
                return format
    if opening.lstrip().startswith("<?xml"):
        return all_words.INPUT
    if opening:
        foreign.refuse_by_content(opening, text().name)
    return named


def _is_wanted(format: InputFormat, how: Reading) -> bool:
    return not (format.marked_up and how.by_line)


def _placed(document: Document, file: str, how: Reading) -> Document:
    """The document, with rows that know their file and the roles of their fields."""

    def named(rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            row.file = file
            yield row

    rows = document.rows if document.layout else _with_roles(document.rows, file, how)
    return replace(document, rows=named(rows))


def _with_roles(rows: Iterable[Row], file: str, how: Reading) -> Iterator[Row]:
    """Rows that have no header to go by, as in JSON, are each judged by their own fields."""

    @lru_cache(SHAPES_KEPT)
    def look_at(names: tuple[str, ...]) -> Kwic | None:
        kwic = None
        has_no_text = not find_field(names, "text", how.named)
        if how.text_heading == "text" and (has_no_text or is_ours(names)):
            kwic = find_kwic(names, how.named)
        warn_of_guesses(names, roles_to_guess(names, kwic, how), how.named, file)
        return kwic

    for row in rows:
        row.named = how.named
        kwic = look_at(tuple(row.fields)) if row.markup.text is None else None
        yield kwic.join(row) if kwic else row


def piped_lines(*, encoding: str | None = None) -> Iterator[str]:
    """Yield each line of standard input as it arrives, decoded as any text file is."""
    ProtectedFiles([STANDARD_INPUT]).check(None)
    with open_text(STANDARD_INPUT, encoding, streams=lambda start: True) as stream:
        for number, line in stream.lines():
            if error := stream.fault(line):
                raise error.at(where(stream.name, number))
            yield line.rstrip("\r\n")
