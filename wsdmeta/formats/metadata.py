"""A table that describes a corpus's files: their authors, dates and so on."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath
from unicodedata import normalize

from wsdmeta.errors import WsdmetaError, errors_at, quoted, warn
from wsdmeta.formats.format import Document
from wsdmeta.formats.options import Purpose, Reading
from wsdmeta.formats.reading import open_document
from wsdmeta.formats.roles import find_field
from wsdmeta.formats.rows import Row

FORM = "It must be a table with a column headed file, of names or relative paths."
HOW = Reading(Purpose(roles=(), labelled=True, form=FORM), named=(("text", "file"),))
MOST_NAMED = 3
Parts = tuple[str, ...]


class Metadata:
    """A row is for the files whose paths end as its `file` does, with or without the extension."""

    def __init__(self, path: str, encoding: str | None) -> None:
        self.path = path
        self._rows: dict[Parts, dict[str, str]] = {}
        self._names: dict[Parts, str] = {}
        self._found: dict[str, Parts | None] = {}
        with open_document(path, replace(HOW, encoding=encoding)) as opened:
            for row in opened.document.rows:
                with errors_at(row.place):
                    self._add(row)
        if not self._rows:
            raise WsdmetaError("this names no file.", FORM, path)
        self.columns = list(dict.fromkeys(name for row in self._rows.values() for name in row))

    def _add(self, row: Row) -> None:
        if row.error:
            raise row.error
        heading = find_field(row.fields, "file")
        if heading is None:
            raise WsdmetaError("this has no column of files.", FORM)
        cells = {name: "" if x is None else row.unguarded(str(x)) for name, x in row.fields.items()}
        if name := cells.pop(heading).strip():
            if self._rows.setdefault(_parts(name), cells) != cells:
                raise WsdmetaError(f"{quoted(name)} has an earlier row too.", "Keep one of them.")
            self._names[_parts(name)] = name

    def _row_for(self, file: str) -> Parts | None:
        """That which names most of the file's path."""
        if file not in self._found:
            whole = _parts(os.path.abspath(file))
            bare = (*whole[:-1], PurePosixPath(whole[-1]).stem)
            endings = (parts[first:] for first in range(len(whole)) for parts in (whole, bare))
            self._found[file] = next((parts for parts in endings if parts in self._rows), None)
        return self._found[file]

    def join(self, row: Row, file: str) -> None:
        """Give a row of `file` our columns. One of its own with the same name stays."""
        parts = self._row_for(file)
        cells = self._rows[parts] if parts else {}
        for name in self.columns:
            if not find_field(row.fields, name):
                row.add(name, cells.get(name, ""))

    def widen(self, document: Document) -> Document:
        """The document with room for what `join` will add to its rows."""
        if layout := document.layout:
            added = {name: name for name in self.columns if not find_field(layout.columns, name)}
            layout = replace(layout, columns={**layout.columns, **added}, sheet=None)
            return replace(document, layout=layout)
        if (schema := document.schema) is not None:
            import pyarrow

            for name in (name for name in self.columns if not find_field(schema.names, name)):
                schema = schema.append(pyarrow.field(name, pyarrow.string()))
        return replace(document, schema=schema)

    def warn_of_gaps(self, files: Iterable[str]) -> None:
        """Once the corpus is read. `files` are its own, and some may have had no rows."""
        if lacking := [file for file, parts in self._found.items() if parts is None]:
            warn(f"{self.path} has no row for {_some(lacking)}.")
        files_of = defaultdict(list)
        for file in {*self._found, *files}:
            files_of[self._row_for(file)].append(file)
        if unused := [name for parts, name in self._names.items() if parts not in files_of]:
            warn(f"{self.path}: the corpus has no file {_some(unused)}.")
        for parts, own in files_of.items():
            if parts and len(own) > 1:
                cause = f"the row for {self._names[parts]} fits {_some(sorted(own))}"
                warn(f"{self.path}: {cause}.\n  If they differ, give each a row with its folder.")


def _parts(path: str) -> Parts:
    """The same whichever system spelled the path."""
    parts = PurePosixPath(normalize("NFC", path).replace("\\", "/")).parts
    return tuple(part for part in parts if part != "..")


def _some(names: list[str]) -> str:
    listed = ", ".join(names[:MOST_NAMED])
    return f"{listed} and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else listed
