"""A corpus: what to read and how, and the one stream of rows that it makes."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Unpack

from wsdmeta.arguments import checked, wrong_type
from wsdmeta.errors import WsdmetaError, warn
from wsdmeta.formats.folders import companions, list_files
from wsdmeta.formats.format import Document
from wsdmeta.formats.frames import Frame, FrameInput
from wsdmeta.formats.json import jsonl
from wsdmeta.formats.metadata import Metadata
from wsdmeta.formats.options import FOR_USES, Purpose, Reading, ReadingOptions
from wsdmeta.formats.own_files import has_other_labels, is_own_file
from wsdmeta.formats.reading import Input, Opened, open_document
from wsdmeta.formats.rows import Row, file_field
from wsdmeta.formats.streams.pipe import Pipe
from wsdmeta.formats.streams.protection import ProtectedFiles
from wsdmeta.formats.streams.text import TextStream
from wsdmeta.system.files import STANDARD_INPUT, AnyPath

FileOrFrame = AnyPath | Frame


class Corpus:
    """Some texts, and how to read them. It goes wherever a function takes a `source`.

    `source` is a path, a list of paths, "-" for standard input, a DataFrame or a Series. It may
    also be another `Corpus`, whose options hold unless they are given again.
    """

    @checked
    def __init__(self, source: "AnyCorpus", **reading: Unpack[ReadingOptions]) -> None:
        self.inputs: Sequence[Input]
        self.options: ReadingOptions = reading
        if isinstance(source, Corpus):
            self.inputs = source.inputs
            self.options = source.options | reading
        else:
            self.inputs = _inputs(source)

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        return f"Corpus({list(map(str, self.inputs))}{options})"


AnyCorpus = Corpus | FileOrFrame | Sequence[AnyPath]


def _inputs(source: object) -> list[Input]:
    if isinstance(source, Frame):
        return [FrameInput(source)]
    paths = source if isinstance(source, Iterable) and not isinstance(source, str) else [source]
    return list(map(_path, paths))


def _path(path: object) -> str:
    if not isinstance(path, str | os.PathLike):
        raise wrong_type("one of the files", path, ["paths", "one DataFrame"])
    return os.fspath(path)


def read_corpus(
    source: AnyCorpus,
    options: ReadingOptions,
    purpose: Purpose = FOR_USES,
    taught: Sequence[str] = (),
) -> "CorpusReader":
    """The reader for what a public function was given. `taught` are the files of examples."""
    corpus = Corpus(source, **options)
    how = Reading.of(corpus.options, purpose)
    sheet = None if purpose.labelled else corpus.options.get("metadata")
    metadata = None if sheet is None else Metadata(os.fspath(sheet), how.encoding)
    return CorpusReader(corpus.inputs, how, taught, metadata)


class CorpusReader:
    """Files and folders, or a frame, as one stream of rows. Making one warns of all it will skip.

    Attributes:
        named: the inputs as the user gave them.
        paths: those of them that are not a frame.
        files: the paths, with each folder's files in its place.
        several: whether it is more than one named file, so that each row names its own.
        size: in bytes; 0 for a pipe or a frame.
        taught: the files of examples that go with it.
    """

    def __init__(
        self,
        named: Sequence[Input],
        how: Reading,
        taught: Sequence[str] = (),
        metadata: Metadata | None = None,
    ) -> None:
        self.named = named
        self.how = how
        self.taught = list(filter(os.path.isfile, taught))
        self.metadata = metadata
        self.paths = [given for given in named if isinstance(given, str)]
        listing = list_files(self.paths, self._is_own, documents=not how.by_line)
        if notice := listing.notice():
            warn(notice)
        self.files = listing.files
        self.inputs: Sequence[Input] = self.files or named
        self.several = len(self.paths) > 1 or self.files != self.paths
        if not named or (self.several and STANDARD_INPUT in self.files):
            raise WsdmetaError("name some files, or - alone for standard input.")
        self.size = sum(map(_size, self.files))
        self._finished_bytes = 0
        self._stream: TextStream | None = None

    def _is_own(self, file: str) -> bool:
        if self.how.purpose.labelled:
            return False
        if self.metadata and os.path.samefile(file, self.metadata.path):
            return True
        was_taught = any(os.path.samefile(file, taught) for taught in self.taught)
        return is_own_file(file, self.how, was_taught=was_taught)

    def part(self, file: str) -> "CorpusReader":
        """The reader of one of its files."""
        return CorpusReader([file], self.how, self.taught, self.metadata)

    @property
    def name(self) -> str:
        """What a message calls the whole."""
        return "standard input" if self.is_standard_input else str(self.named[0])

    @property
    def is_standard_input(self) -> bool:
        return self.files == [STANDARD_INPUT]

    @property
    def stored_files(self) -> list[str]:
        """The absolute paths of those of its files that are on a disk."""
        return [os.path.abspath(file) for file in self.files if os.path.exists(file)]

    def protected(self, others: Iterable[str] = (), *, force: bool = False) -> ProtectedFiles:
        """All that is read for it, and any `others`, as files that no output may replace.

        Without `force`, nor may a file be replaced whose labels are nowhere else.
        """
        files = [*self.files, *companions(self.files, self.how.input_format), *self.taught, *others]
        if self.metadata:
            files.append(self.metadata.path)
        frames = (given for given in self.named if isinstance(given, FrameInput))
        inputs: list[Input] = [*frames, *filter(os.path.isfile, files)]
        has_labels = partial(has_other_labels, inputs=inputs, how=self.how)
        return ProtectedFiles(files, None if force else has_labels)

    @property
    def position(self) -> int:
        """How many of the `size` bytes have been read."""
        return self._finished_bytes + (self._stream.position if self._stream else 0)

    @property
    def waiting(self) -> bool:
        """Whether asking for another row might block."""
        return isinstance(self._stream, Pipe) and self._stream.waiting

    def may_fail(self, given: Input) -> bool:
        """Whether a fault in this input fails one row, and not the whole run.

        A folder of documents often has a scan, or a table with no texts, among them.
        """
        return self.several and given not in self.paths and not self.how.purpose.labelled

    def rows(self) -> Iterator[Row]:
        """Every input's rows as they are, for a caller that does not write them back."""
        self._finished_bytes = 0
        for given in self.inputs:
            try:
                with open_document(given, self.how) as opened:
                    yield from self._rows(opened, given)
            except WsdmetaError as error:
                if not self.may_fail(given):
                    raise
                self._stream = None
                yield failed_file(str(given), error)

    @contextmanager
    def open(self) -> Iterator[Opened]:
        """The corpus as one document, for a caller that writes its rows back."""
        with self._open() as opened:
            document = opened.document
            yield replace(
                opened, document=self.metadata.widen(document) if self.metadata else document
            )

    @contextmanager
    def _open(self) -> Iterator[Opened]:
        if self.several:
            yield self._combined()
            return
        (given,) = self.inputs
        with open_document(given, self.how) as opened:
            rows = self._rows(opened, given)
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
                formats.add(jsonl.INPUT)  # which has room for the row that reports it
        format = formats.pop() if len(formats) == 1 else jsonl.INPUT
        if format.combine:
            return Opened(format, format.combine(self._all_rows(), documents))
        return Opened(format, Document(self._all_rows()))

    def _all_rows(self) -> Iterator[Row]:
        for row in self.rows():
            name_file(row, row.file)
            yield row

    def _rows(self, opened: Opened, given: Input) -> Iterator[Row]:
        self._stream = opened.stream
        yield from opened.document.rows
        self._stream = None
        self._finished_bytes += _size(given)


def failed_file(file: str, error: WsdmetaError) -> Row:
    """A row that stands for a file, or for the rest of one, that could not be read."""
    return Row(1, {}, error.at(file), file=file)


def name_file(row: Row, file: str) -> None:
    """Add a field that says which file the row came from."""
    row.add(file_field(row.fields), file)


def _size(given: Input) -> int:
    return os.path.getsize(given) if isinstance(given, str) and os.path.isfile(given) else 0
