"""What describes a format, what its reader is given and returns, and what its writer is given."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from wsdmeta.formats.options import Reading
from wsdmeta.formats.results import AnswerShape, FlatRow, Result
from wsdmeta.formats.roles import Named
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.opening import Streams, open_bytes, open_text
from wsdmeta.formats.streams.text import TextFile, TextStream


@dataclass(frozen=True)
class Layout:
    """How a table was written.

    Attributes:
        columns: from each field's unique name to its heading, which may be blank or repeated.
        positions: each field's column in the file, from 0.
        width: the number of columns in the file.
        header_line: 0 if the file has no header, and the headings are ours.
        answers_at: the first column of earlier answers, if new ones replace them.
        holds_answers: whether its only senses are our earlier answers.
        answer_names: if so, and a row may have several, the name of each field's column.
        named: the columns to which the user gave a role.
        preamble: the rows above a concordance's header.
        delimited: whether it is CSV or TSV.
        quoted: whether a quote wraps a cell, rather than being part of its text.
        byte_order_mark: whether to write one, without which Excel does not read UTF-8.
        sheet: the workbook's path and the sheet's title, if it is a sheet.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    positions: Mapping[str, int] = field(default_factory=dict)
    width: int = 0
    header_line: int = 0
    answers_at: int | None = None
    holds_answers: bool = False
    answer_names: Mapping[str, str] = field(default_factory=dict)
    named: Named = ()
    preamble: Sequence[Sequence[str]] = ()
    delimited: bool = False
    delimiter: str = ","
    quoted: bool = True
    byte_order_mark: bool = False
    sheet: tuple[str, str] | None = None


@dataclass(frozen=True)
class Document:
    """Rows, with the `layout` of a table or the Arrow `schema` of a Parquet file."""

    rows: Iterator[Row]
    layout: Layout | None = None
    schema: Any = None


class InputFile:
    """A file for a format to read. What is opened through it is closed with the document.

    Args:
        streams: is shown the start of a pipe, and says whether to read it as it arrives.

    Attributes:
        stream: its text, once that has been asked for.
    """

    def __init__(
        self, path: str, how: Reading, stack: ExitStack, streams: Streams | None = None
    ) -> None:
        self.path = path
        self.how = how
        self.stack = stack
        self.stream: TextStream | None = None
        self._streams = streams

    @property
    def name(self) -> str:
        """What messages call it."""
        return self.stream.name if self.stream else self.path

    def text(self) -> TextStream:
        """The file as lines of text, out of any gzip and decoded."""
        if self.stream is None:
            opening = open_text(self.path, self.how.encoding, self._streams)
            self.stream = self.stack.enter_context(opening)
        return self.stream

    def binary(self) -> IO[bytes]:
        """The file's bytes from the top, out of any gzip."""
        if isinstance(self.stream, TextFile):  # a pipe cannot be opened twice
            return self.stream.binary()
        return self.stack.enter_context(open_bytes(self.path))


@dataclass(frozen=True)
class InputFormat:
    """A format that can be read. Most need only the first three fields.

    Attributes:
        name: as `--from` takes it.
        extensions: in lower case, each with its dot.
        recognises: tells it by its content, in a file that is named as `mistaken_for` is.
        mistaken_for: the name of that other format. A file of unknown extension counts as text.
        xml_roots: the outermost elements that tell it from other kinds of .xml file.
        is_document: whether a folder is searched for it only when not reading by line.
        marked_up: whether it is plain text when reading by line, unless the user names it.
        row_a_line: given the start of a pipe, whether each line can be answered as it arrives.
        companions: the other files that are read with one of this format, such as brat's .txt.
        combine: gives the rows of several documents whatever layout or schema they share.
    """

    name: str
    extensions: tuple[str, ...]
    read: Callable[[InputFile], Document]
    recognises: Callable[[TextStream], bool] | None = None
    mistaken_for: str = "text"
    xml_roots: tuple[str, ...] = ()
    is_document: bool = False
    marked_up: bool = False
    row_a_line: Callable[[TextStream, Reading], bool] | None = None
    companions: Callable[[Path], list[Path]] | None = None
    combine: Callable[[Iterator[Row], Sequence[Document]], Document] | None = None


@dataclass(frozen=True)
class Writing:
    """What a writer may need to know besides the results.

    Attributes:
        path: None for standard output.
        document: the input, for its layout or schema.
        same_format: whether the input is in the format that is being written.
    """

    path: Path | None
    shape: AnswerShape
    document: Document
    same_format: bool


@dataclass(frozen=True)
class OnlyFrom:
    """The name of the one format that another can be written from, and the error for the rest."""

    name: str
    cause: str


@dataclass(frozen=True)
class OutputFormat:
    """A format that can be written. Most need only the first three fields.

    Attributes:
        name: as `--to` takes it, and that of the same format as an input.
        write: is given an open file, which it must not close.
        write_flat: writes flat rows that have no input to follow, such as a concordance's.
            It is also given the columns that every row has.
        binary: whether it is written to a file of bytes rather than of text.
        companions: the other files that are written with it. They make it one document.
        is_kept: whether input of this format stays in it, when nothing names the output's.
        claims: given an output's path and the name of the input's format, whether this
            format is meant although the extension is another's.
        spans_only: whether it has no place for a label of a whole row.
        only_from: set if it cannot be written from every format.
    """

    name: str
    extensions: tuple[str, ...]
    write: Callable[[IO[Any], Iterable[Result], Writing], None]
    write_flat: Callable[[IO[Any], Iterable[FlatRow], Sequence[str]], None] | None = None
    binary: bool = False
    companions: Callable[[Path], list[Path]] | None = None
    is_kept: bool = False
    claims: Callable[[Path, str], bool] | None = None
    spans_only: bool = False
    only_from: OnlyFrom | None = None
