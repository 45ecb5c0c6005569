"""From the paths that a user names to rows, whatever their formats."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats import brat, concordance, conllu, xlsx
from wsdmeta.formats.delimited import read_delimited
from wsdmeta.formats.json_file import read_json
from wsdmeta.formats.jsonl import read_jsonl
from wsdmeta.formats.names import DELIMITERS, EXTENSIONS, READ, UNREAD, XML, checked, extension
from wsdmeta.formats.opening import STANDARD_INPUT, open_source
from wsdmeta.formats.parquet import read_parquet, with_text_column
from wsdmeta.formats.pipe import Pipe
from wsdmeta.formats.rows import Document, Row, unused_name
from wsdmeta.formats.source import Source
from wsdmeta.formats.text import read_text
from wsdmeta.formats.unified import read_unified
from wsdmeta.system.files import AnyPath

READERS = {"text": read_text, "jsonl": read_jsonl, "json": read_json, "conllu": conllu.read_conllu}


@dataclass(frozen=True)
class Reading:
    """How to read a file. `kind` overrides its extension, and `headings` mark a table's header.

    `replacing` leaves out the columns of an earlier `annotate`, beside a user's own senses.
    """

    encoding: str | None = None
    text_column: str | None = None
    kind: str | None = None
    headings: tuple[str, ...] = ()
    replacing: bool = True

    @property
    def needed(self) -> tuple[str, ...]:
        return self.text_column or "text", *self.headings


@dataclass(frozen=True)
class Opened:
    kind: str
    document: Document
    source: Source | Pipe | None = None


@contextmanager
def open_document(path: str, how: Reading) -> Iterator[Opened]:
    kind = checked(how.kind, READ) if how.kind else _kind_by_name(path)
    if kind == "xlsx":
        with xlsx.read_xlsx(path, how.needed, how.replacing) as document:
            yield Opened(kind, document)
    elif kind == "parquet":
        with read_parquet(path) as document:
            yield Opened(kind, document)
    elif kind == "xml":
        yield Opened(kind, read_unified(path))
    elif kind == "brat":
        yield Opened(kind, brat.read_brat(path, how.encoding))
    else:
        with open_source(path, how.encoding, streaming=kind in (None, "text", "jsonl")) as source:
            kind = kind or _kind_by_content(source)
            if kind == "jsonl" and isinstance(source, Source) and _is_list(source):
                kind = "json"
            if kind in DELIMITERS:
                assert isinstance(source, Source)
                table = read_delimited(source, DELIMITERS[kind], how.needed, how.replacing)
                yield Opened(kind, table, source)
            else:
                yield Opened(kind, READERS[kind](source), source)


def _kind_by_name(path: str) -> str | None:
    if (ending := extension(path)) in UNREAD:  # as plain text, it would give misleading results
        remedy = "Save it as plain text, .xlsx, .csv, .tsv, .json, .jsonl or .conllu."
        raise WsdmetaError(f"{ending} files cannot be read.", remedy, path)
    return (EXTENSIONS | {XML: "xml", ".txt": None}).get(ending)


def _kind_by_content(source: Source | Pipe) -> str:
    """AntConc saves as .txt. With no extension, as on a pipe, a file may also be JSONL."""
    if isinstance(source, Pipe):
        first = source.first_line().strip()
    else:
        lines = list(islice((line for _, line in source.lines() if line.strip()), 50))
        if concordance.is_tabbed([line.rstrip("\r\n").split("\t") for line in lines]):
            return "tsv"
        first = "".join(lines[:1]).strip()
    is_object = first.startswith("{") and first.endswith("}")
    return "jsonl" if is_object and not extension(source.name) else "text"


def _is_list(source: Source) -> bool:
    first = next((line for _, line in source.lines() if line.strip()), "")
    return bool(re.match(r"\s*\[\s*(\{|$)", first))


def path_list(source: AnyPath | Sequence[AnyPath]) -> list[str]:
    paths = source if isinstance(source, Sequence) and not isinstance(source, str) else [source]
    return [os.fspath(path) for path in paths]


def files_in(path: str) -> list[str]:
    """A folder's files of every format that we read, in order. Anything else stands for itself."""
    if path == STANDARD_INPUT or not os.path.isdir(path):
        return [path]
    files = [
        str(file)
        for file in sorted(Path(path).rglob("*"))
        if extension(file) in EXTENSIONS and file.is_file()
        if not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        if not (file.suffix == ".txt" and file.with_suffix(".ann").exists())
    ]
    if not files:
        remedy = f"Its files must end in one of {', '.join(EXTENSIONS)}."
        raise WsdmetaError("this folder has nothing to read.", remedy, path)
    return files


def name_file(row: Row, file: str) -> None:
    row.add(unused_name("file", row.fields, "source_"), file)


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


class Corpus:
    """Files and folders as one stream of rows. If there are several, each row names its file."""

    def __init__(self, paths: Sequence[str], how: Reading) -> None:
        self.paths = paths
        self.files, self.how = [file for path in paths for file in files_in(path)], how
        self.several = self.files != list(paths[:1])
        if not self.files or (self.several and STANDARD_INPUT in self.files):
            raise WsdmetaError("name some files, or - alone for standard input.")
        self.size = sum(map(_size, self.files))
        self._before = 0
        self._source: Source | Pipe | None = None

    @property
    def position(self) -> int:
        return self._before + (self._source.position if self._source else 0)

    @property
    def waiting(self) -> bool:
        """Whether asking for another row might block."""
        return isinstance(self._source, Pipe) and self._source.waiting

    @contextmanager
    def open(self) -> Iterator[Opened]:
        if self.several:
            yield self._as_one()
            return
        with open_document(self.files[0], self.how) as opened:
            rows = self._placed(opened, self.files[0])
            yield replace(opened, document=replace(opened.document, rows=rows))

    def _as_one(self) -> Opened:
        """Tables that have the same columns stay one table."""
        kinds, layouts, schemas = set(), [], []
        for file in self.files:
            with open_document(file, self.how) as opened:
                kinds.add(opened.kind)
                layouts.append(opened.document.layout)
                schemas.append(opened.document.schema)
        whole, layout, schema = Document(self._all_rows()), layouts[0], schemas[0]
        if len(kinds) > 1:
            return Opened("jsonl", whole)
        if layout and len({other and tuple(other.columns) for other in layouts}) == 1:
            name = unused_name("file", layout.columns, "source_")
            layout = replace(
                layout, columns={**layout.columns, name: name}, preamble=(), sheet=None
            )
            whole = replace(whole, layout=layout)
        if schema is not None and all(map(schema.equals, schemas)):
            name = unused_name("file", schema.names, "source_")
            whole = replace(whole, schema=with_text_column(schema, name))
        return Opened(kinds.pop(), whole)

    def _all_rows(self) -> Iterator[Row]:
        for file in self.files:
            with open_document(file, self.how) as opened:
                for row in self._placed(opened, file):
                    name_file(row, file)
                    yield row

    def _placed(self, opened: Opened, file: str) -> Iterator[Row]:
        self._source = opened.source
        for row in opened.document.rows:
            row.file = opened.source.name if opened.source else file
            yield row
        self._source, self._before = None, self._before + _size(file)
