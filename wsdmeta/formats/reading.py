"""From the paths that a user names to rows, whatever their formats."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats import catalog
from wsdmeta.formats.builtin import jsonl, text
from wsdmeta.formats.document import Document
from wsdmeta.formats.format import Format, InputFile, Reading
from wsdmeta.formats.opening import STANDARD_INPUT, extension
from wsdmeta.formats.pipe import Pipe
from wsdmeta.formats.rows import Row, file_field
from wsdmeta.formats.source import Text
from wsdmeta.system.files import AnyPath

__all__ = ["Corpus", "Opened", "Reading", "files_in", "name_file", "open_document", "path_list"]

# Unless a format has one of these, it is refused: as plain text it would give misleading results.
NOT_TEXT = (".xls", ".xlsm", ".ods", ".zip", ".docx", ".pdf", ".bz2", ".xz")
# Hidden files, and the lock files of Microsoft Office.
SKIPPED_PREFIXES = (".", "~$")


@dataclass(frozen=True)
class Opened:
    """A document that is being read, with its format, and its `source` if it is read as text."""

    format: Format
    document: Document
    source: Text | None = None


@contextmanager
def open_document(path: str, how: Reading) -> Iterator[Opened]:
    """Open one file, in the format that the user, its name or its content says."""
    format = _format_by_name(path, how)
    with ExitStack() as stack:
        file = InputFile(path, how, stack, streaming=format.streams)
        # Any file is also plain text, so a user who asks for that gets it.
        if not (how.kind and format is text.FORMAT):
            format = _format_by_content(file, format)
        assert format.read
        document = format.read(file)
        yield Opened(format, document, file.source)


def _format_by_name(path: str, how: Reading) -> Format:
    if how.kind:
        return catalog.by_name(how.kind, catalog.readable())
    if format := catalog.by_extension(path, catalog.readable()):
        return format
    if extension(path) in NOT_TEXT:
        remedy = "Save it as plain text, .xlsx, .csv, .tsv, .json, .jsonl or .conllu."
        raise WsdmetaError(f"{extension(path)} files cannot be read.", remedy, path)
    return text.FORMAT


def _format_by_content(file: InputFile, named: Format) -> Format:
    for format in catalog.readable():
        if format.recognises and format.mistaken_for == named.name:
            source = file.text()
            can_read = format.streams or not isinstance(source, Pipe)
            if can_read and format.recognises(source):
                return format
    return named


def path_list(source: AnyPath | Sequence[AnyPath]) -> list[str]:
    """One path or several, as a list of strings."""
    if isinstance(source, str) or not isinstance(source, Sequence):
        return [os.fspath(source)]
    return [os.fspath(path) for path in source]


def files_in(path: str) -> list[str]:
    """A folder's files of every format that we read, in order. Anything else stands for itself."""
    if path == STANDARD_INPUT or not os.path.isdir(path):
        return [path]
    extensions = catalog.usual_extensions(catalog.readable())
    files = [
        str(file)
        for file in sorted(Path(path).rglob("*"))
        if extension(file) in extensions and file.is_file()
        if not any(part.startswith(SKIPPED_PREFIXES) for part in file.relative_to(path).parts)
    ]
    if not files:
        remedy = f"Its files must end in one of {', '.join(extensions)}."
        raise WsdmetaError("this folder has nothing to read.", remedy, path)
    companions = set(_companions(files, None))
    return [file for file in files if file not in companions]


def _companions(files: Sequence[str], kind: str | None) -> Iterator[str]:
    formats = catalog.readable()
    for file in files:
        format = catalog.by_name(kind, formats) if kind else catalog.by_extension(file, formats)
        if format and format.companions:
            yield from map(str, format.companions(Path(file)))


def name_file(row: Row, file: str) -> None:
    """Add a field that says which file the row came from."""
    row.add(file_field(row.fields), file)


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


class Corpus:
    """Files and folders as one stream of rows.

    Attributes:
        several: whether it is more than one named file, so that each row names its own.
        size: in bytes; 0 for a pipe.
    """

    def __init__(self, paths: Sequence[str], how: Reading) -> None:
        self.paths = paths
        self.how = how
        self.files = [file for path in paths for file in files_in(path)]
        self.several = self.files != list(paths[:1])
        if not self.files or (self.several and STANDARD_INPUT in self.files):
            raise WsdmetaError("name some files, or - alone for standard input.")
        self.size = sum(map(_size, self.files))
        self._finished_bytes = 0
        self._source: Text | None = None

    @property
    def companions(self) -> list[str]:
        """The files that are read along with `files`, such as brat's texts."""
        return list(_companions(self.files, self.how.kind))

    @property
    def position(self) -> int:
        """How many of the `size` bytes have been read."""
        return self._finished_bytes + (self._source.position if self._source else 0)

    @property
    def waiting(self) -> bool:
        """Whether asking for another row might block."""
        return isinstance(self._source, Pipe) and self._source.waiting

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
            with open_document(file, self.how) as opened:
                formats.add(opened.format)
                documents.append(replace(opened.document, rows=iter(())))
        format = formats.pop() if len(formats) == 1 else jsonl.FORMAT
        if format.combine:
            return Opened(format, format.combine(self._all_rows(), documents))
        return Opened(format, Document(self._all_rows()))

    def _all_rows(self) -> Iterator[Row]:
        for file in self.files:
            with open_document(file, self.how) as opened:
                for row in self._rows(opened, file):
                    name_file(row, file)
                    yield row

    def _rows(self, opened: Opened, file: str) -> Iterator[Row]:
        self._source = opened.source
        for row in opened.document.rows:
            row.file = opened.source.name if opened.source else file
            yield row
        self._source = None
        self._finished_bytes += _size(file)
