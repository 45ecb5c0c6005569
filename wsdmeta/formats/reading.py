"""From the paths that a user names to rows, whatever their formats."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from wsdmeta.arguments import wrong_type
from wsdmeta.errors import WsdmetaError, warn
from wsdmeta.formats import catalog
from wsdmeta.formats.builtin import jsonl, text
from wsdmeta.formats.document import Document
from wsdmeta.formats.folders import companions, list_files
from wsdmeta.formats.format import Format, InputFile, Reading
from wsdmeta.formats.frames import Frame, FrameFile
from wsdmeta.formats.loose_rows import with_roles
from wsdmeta.formats.opening import STANDARD_INPUT, extension
from wsdmeta.formats.pipe import Pipe
from wsdmeta.formats.rows import Row, file_field
from wsdmeta.formats.source import Text
from wsdmeta.system.files import AnyPath

__all__ = [
    "Corpus",
    "Opened",
    "Reading",
    "Source",
    "Sources",
    "failed_file",
    "files_in",
    "name_file",
    "open_document",
    "path_list",
]

Source = AnyPath | Frame
"""What rows are read from: a file, a folder, a DataFrame or a Series."""
Sources = Source | Sequence[AnyPath]

# Unless a format has one of these, it is refused: as plain text it would give misleading results.
NOT_TEXT = (".xls", ".xlsm", ".ods", ".zip", ".doc", ".odt", ".bz2", ".xz")


@dataclass(frozen=True)
class Opened:
    """A document that is being read, with its format, and its `source` if it is read as text."""

    format: Format
    document: Document
    source: Text | None = None


@contextmanager
def open_document(path: str, how: Reading) -> Iterator[Opened]:
    """Open one file, in the format that the user, its name or its content says."""
    if isinstance(path, FrameFile):
        yield Opened(jsonl.FORMAT, Document(with_roles(path.rows(), path, how)))
        return
    format = _format_by_name(path, how)
    with ExitStack() as stack:
        # Telling paragraphs takes looking ahead, which a pipe does not allow.
        file = InputFile(path, how, stack, streaming=format.streams and not how.by_paragraph)
        # Any file is also plain text, so a user who asks for that gets it.
        if not (how.kind and format is text.FORMAT):
            format = _format_by_content(file, format)
        assert format.read
        document = format.read(file)
        if document.layout is None:
            name = file.source.name if file.source else path
            document = replace(document, rows=with_roles(document.rows, name, how))
        yield Opened(format, document, file.source)


def _format_by_name(path: str, how: Reading) -> Format:
    if how.kind:
        return catalog.by_name(how.kind, catalog.readable())
    if format := catalog.by_extension(path, catalog.readable()):
        return format if _is_wanted(format, how) else text.FORMAT
    if extension(path) in NOT_TEXT:
        remedy = "Save it as plain text, .docx, .xlsx, .csv, .tsv, .json, .jsonl or .conllu."
        raise WsdmetaError(f"{extension(path)} files cannot be read.", remedy, path)
    return text.FORMAT


def _format_by_content(file: InputFile, named: Format) -> Format:
    if named.xml_roots and os.path.isfile(file.path):
        return catalog.by_xml_root(file.binary()) or named
    for format in catalog.readable():
        if format.recognises and format.mistaken_for == named.name and _is_wanted(format, file.how):
            source = file.text()
            can_read = format.streams or not isinstance(source, Pipe)
            if can_read and format.recognises(source):
                return format
    return named


def _is_wanted(format: Format, how: Reading) -> bool:
    return how.by_paragraph or not format.marked_up


def path_list(source: Sources) -> list[str]:
    """One path or several, or what stands for a path, as a list of strings."""
    if isinstance(source, Frame):
        return [FrameFile.of(source)]
    paths = [source] if isinstance(source, str | os.PathLike) else list(source)
    for path in paths:
        if not isinstance(path, str | os.PathLike):
            raise wrong_type("one of the files", path, ["paths", "one DataFrame"])
    return [os.fspath(path) for path in paths]


def files_in(path: str) -> list[str]:
    """A folder's files, other than documents, in order. Anything else stands for itself."""
    return list_files([path], documents=False).files


def failed_file(file: str, error: WsdmetaError) -> Row:
    """A row that stands for a file, or for the rest of one, that could not be read."""
    return Row(1, {}, error.at(file), file=file)


def name_file(row: Row, file: str) -> None:
    """Add a field that says which file the row came from."""
    row.add(file_field(row.fields), file)


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


class Corpus:
    """Files and folders as one stream of rows. Making one warns of all that it will skip.

    Attributes:
        several: whether it is more than one named file, so that each row names its own.
        size: in bytes; 0 for a pipe.
    """

    def __init__(self, paths: Sequence[str], how: Reading) -> None:
        self.paths = paths
        self.how = how
        listing = list_files(paths, documents=how.by_paragraph)
        if notice := listing.notice():
            warn(notice)
        self.files = listing.files
        self.several = len(paths) > 1 or self.files != list(paths)
        if not self.files or (self.several and STANDARD_INPUT in self.files):
            raise WsdmetaError("name some files, or - alone for standard input.")
        self.size = sum(map(_size, self.files))
        self._finished_bytes = 0
        self._source: Text | None = None

    @property
    def companions(self) -> list[str]:
        """The files that are read along with `files`, such as brat's texts."""
        return list(companions(self.files, self.how.kind))

    @property
    def position(self) -> int:
        """How many of the `size` bytes have been read."""
        return self._finished_bytes + (self._source.position if self._source else 0)

    @property
    def waiting(self) -> bool:
        """Whether asking for another row might block."""
        return isinstance(self._source, Pipe) and self._source.waiting

    def may_fail(self, file: str) -> bool:
        """Whether a fault in this file fails one row, and not the whole run.

        A folder of documents often has a scan, or a table with no texts, among them.
        """
        return self.how.by_paragraph and file not in self.paths

    def rows(self) -> Iterator[Row]:
        """Every file's rows as they are, for a caller that does not write them back."""
        self._finished_bytes = 0
        for file in self.files:
            try:
                with open_document(file, self.how) as opened:
                    yield from self._rows(opened, file)
            except WsdmetaError as error:
                if not self.may_fail(file):
                    raise
                self._source = None
                yield failed_file(file, error)

    @contextmanager
    def open(self) -> Iterator[Opened]:
        if self.several:
            yield self._combined()
            return
        with open_document(self.files[0], self.how) as opened:
            rows = self._rows(opened, self.files[0])
            yield replace(opened, document=replace(opened.document, rows=rows))

    def _combined(self) -> Opened:
        """The files as one document, which counts as JSONL if their formats differ."""
        formats = set()
        documents = []
        for file in self.files:
            try:
                with open_document(file, self.how) as opened:
                    formats.add(opened.format)
                    documents.append(replace(opened.document, rows=iter(())))
            except WsdmetaError:
                if not self.may_fail(file):
                    raise
                formats.add(jsonl.FORMAT)  # which has room for the row that reports it
        format = formats.pop() if len(formats) == 1 else jsonl.FORMAT
        if format.combine:
            return Opened(format, format.combine(self._all_rows(), documents))
        return Opened(format, Document(self._all_rows()))

    def _all_rows(self) -> Iterator[Row]:
        for row in self.rows():
            name_file(row, row.file)
            yield row

    def _rows(self, opened: Opened, file: str) -> Iterator[Row]:
        self._source = opened.source
        for row in opened.document.rows:
            row.file = opened.source.name if opened.source else file
            yield row
        self._source = None
        self._finished_bytes += _size(file)
