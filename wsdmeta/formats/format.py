"""The record that describes a format, and what its reader and its writer are given."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.formats.document import Document
from wsdmeta.formats.examples.editor import Editor, ExamplesFile
from wsdmeta.formats.opening import open_bytes, open_source
from wsdmeta.formats.results import AnswerShape, FlatRow, Result
from wsdmeta.formats.roles import CORPUS_ROLES, ROLES, Named, named_columns
from wsdmeta.formats.rows import Row
from wsdmeta.formats.source import Text


@dataclass(frozen=True)
class Reading:
    """How to read a file.

    Attributes:
        kind: the name of its format, which overrides its extension.
        headings: besides the column of texts, those that mark a table's header.
        replacing: whether to leave out an earlier `annotate`'s columns beside a user's own senses.
        unit: whether a row of prose is a line or a paragraph.
        sheets: the names of those to choose from, in a workbook.
        for_examples: whether its senses or labels are wanted.
        roles: those whose columns may be read, such as text and sense.
        named: the columns to which the user gave a role. `with_columns` sets it.
    """

    encoding: str | None = None
    text_column: str | None = None
    kind: str | None = None
    headings: tuple[str, ...] = ()
    replacing: bool = True
    unit: str = "line"
    sheets: tuple[str, ...] = ()
    for_examples: bool = False
    roles: tuple[str, ...] = CORPUS_ROLES
    named: Named = ()

    def __post_init__(self) -> None:
        if self.unit not in ("line", "paragraph"):
            raise WsdmetaError(f"there is no unit {quoted(self.unit)}.", "Use line or paragraph.")

    def with_columns(self, columns: Mapping[str, str] | None) -> "Reading":
        """The same, with a column for each of some roles."""
        named = named_columns(columns, ROLES, text=self.text_column)
        return replace(self, text_column=named.get("text"), named=tuple(named.items()))

    @property
    def by_paragraph(self) -> bool:
        return self.unit == "paragraph"

    @property
    def needed(self) -> tuple[str, ...]:
        """The headings of which a table must have one."""
        return self.text_column or "text", *self.headings


class InputFile:
    """A file for a format to read. What is opened through it is closed with the document.

    Attributes:
        source: its text, once that has been asked for.
    """

    def __init__(self, path: str, how: Reading, stack: ExitStack, *, streaming: bool) -> None:
        self.path = path
        self.how = how
        self.stack = stack
        self.source: Text | None = None
        self._streaming = streaming

    def text(self) -> Text:
        """The file as lines of text, out of any gzip and decoded."""
        if self.source is None:
            opening = open_source(self.path, self.how.encoding, streaming=self._streaming)
            self.source = self.stack.enter_context(opening)
        return self.source

    def binary(self) -> IO[bytes]:
        """A new seekable handle on the file's bytes, out of any gzip."""
        return self.stack.enter_context(open_bytes(self.path))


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
class Format:
    """All that the rest of the program knows about a format. Most need only the first few fields.

    Attributes:
        name: as `--from` and `--to` take it.
        extensions: in lower case, each with its dot.
        read: None if it is only written.
        write: None if it is only read. It is given an open file, which it must not close.
        write_flat: writes flat rows that have no input to follow, such as a concordance's.
            It is also given the columns that every row has.
        binary: whether `write` is given a file of bytes rather than of text.
        companions: the other files that belong with one of this format, such as brat's .txt.

        in_folders: whether a folder is searched for its extensions.
        is_document: whether a folder is searched for it only when reading by paragraph.
        marked_up: whether it is plain text when reading by line, unless the user names it.
        xml_roots: the outermost elements that tell it from other kinds of .xml file.
        streams: whether `read` goes through the lines once, so that a pipe is answered row by row.
        recognises: tells it by its content, in a file that is named as `mistaken_for` is.
        mistaken_for: the name of that other format. A file of unknown extension counts as text.
        combine: gives the rows of several documents whatever layout or schema they share.
        labels_in_lines: whether it has no fields, so that an example is written `label: text`.

        default_output: whether it stays as it is when nothing names the output's format.
        claims_output: given an output's path and the name of the input's format, whether this
            format is meant although the extension is another's.
        spans_only: whether it has no place for a label of a whole row.
        only_from: set if it cannot be written from every format.
        one_document: whether several files of it cannot be written as one.
        edit_examples: None if examples cannot be saved in it.
    """

    name: str
    extensions: tuple[str, ...] = ()
    read: Callable[[InputFile], Document] | None = None
    write: Callable[[IO[Any], Iterable[Result], Writing], None] | None = None
    write_flat: Callable[[IO[Any], Iterable[FlatRow], Sequence[str]], None] | None = None
    binary: bool = False
    companions: Callable[[Path], list[Path]] | None = None

    in_folders: bool = True
    is_document: bool = False
    marked_up: bool = False
    xml_roots: tuple[str, ...] = ()
    streams: bool = False
    recognises: Callable[[Text], bool] | None = None
    mistaken_for: str = "text"
    combine: Callable[[Iterator[Row], Sequence[Document]], Document] | None = None
    labels_in_lines: bool = False

    default_output: bool = False
    claims_output: Callable[[Path, str], bool] | None = None
    spans_only: bool = False
    only_from: OnlyFrom | None = None
    one_document: bool = False
    edit_examples: Callable[[ExamplesFile], Editor] | None = None
