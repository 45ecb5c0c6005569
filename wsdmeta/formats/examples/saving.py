"""Save examples in a new examples file, or among those that a user's file already has."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from wsdmeta.errors import ConflictError, WsdmetaError
from wsdmeta.formats import catalog
from wsdmeta.formats.examples.editor import (
    NAME_ANOTHER_FILE,
    Editor,
    ExamplesFile,
    NewExample,
    Placed,
    Template,
    column_of,
)
from wsdmeta.formats.examples.text_editors import (
    DelimitedEditor,
    LineEditor,
    changed_json,
    changed_text,
    json_example,
    text_example,
)
from wsdmeta.formats.excel.sheet_editing import WorkbookEditor
from wsdmeta.formats.format import InputFormat
from wsdmeta.formats.options import Reading
from wsdmeta.formats.reading import open_document
from wsdmeta.formats.streams.opening import binary_output
from wsdmeta.system.files import require_writable

EXAMPLES = Template(("word", "sense", "text"), byte_order_mark=True, sheet="Sheet")
DEFINED = replace(EXAMPLES, headings=("word", "sense", "text", "definition"))
GLOSSARY = Template(("word", "sense", "definition", "text"), byte_order_mark=False, sheet="senses")
TERMS = replace(GLOSSARY, headings=(*GLOSSARY.headings, "match_case"))
WEIGHT = "weight"
DRAWN_FROM = "drawn_from"
AUDIT = replace(EXAMPLES, headings=(*EXAMPLES.headings, WEIGHT, DRAWN_FROM))
EDITORS: dict[str, Callable[[ExamplesFile], Editor]] = {
    "text": partial(LineEditor, new_line=text_example, own_line=changed_text),
    "jsonl": partial(LineEditor, new_line=json_example, own_line=changed_json),
    "csv": partial(DelimitedEditor, delimiter=","),
    "tsv": partial(DelimitedEditor, delimiter="\t"),
    "xlsx": WorkbookEditor,
}
"""The formats in which examples can be saved."""


class EditedExamples:
    """An examples file that can be saved again and again, with more answers or fewer.

    Each `save` writes the file as it was when it was opened, plus the answers, so undoing is exact.
    With `fresh`, whatever the file held is dropped.
    """

    def __init__(
        self, path: Path, how: Reading, *, fresh: bool = False, template: Template = EXAMPLES
    ) -> None:
        self.path = path
        format = catalog.by_extension(path, catalog.INPUTS)
        if format is None or format.name not in EDITORS or path.suffix.lower() == ".gz":
            raise WsdmetaError("examples cannot be saved in this format.", NAME_ANOTHER_FILE, path)
        require_writable(path)
        self._stamp = _size_and_time(path)
        file = ExamplesFile(path, template, how.text_heading)
        if not fresh and path.exists() and path.stat().st_size:
            format, file = _read(file, how)
        self._editor = _editor(format, file)
        self._sheet = file.layout.sheet if file.layout else None
        self._is_text = format.name == "text"
        self._layout = file.layout or template.layout

    def has_columns(self, *headings: str) -> bool:
        """Whether an answer's further cells of these names would be saved."""
        return not self._is_text and all(column_of(self._layout, x) is not None for x in headings)

    def has_rows_of(self, file: str, how: Reading) -> bool:
        """Whether a corpus's file is this one, and in a workbook, is read from the same sheet."""
        if not (self.path.exists() and os.path.exists(file) and self.path.samefile(file)):
            return False
        if self._sheet is None:
            return True
        with open_document(str(self.path), how) as opened:
            layout = opened.document.layout
            return layout is not None and layout.sheet == self._sheet

    @property
    def is_stale(self) -> bool:
        """Whether another program has changed the file."""
        return _size_and_time(self.path) != self._stamp

    def save(self, examples: Sequence[NewExample]) -> None:
        """Each goes into its own row, if it has one."""
        self.rewrite([x for x in examples if not x.line], {x.line: x for x in examples if x.line})

    def rewrite(self, added: Sequence[NewExample], placed: Placed) -> None:
        if self.is_stale:
            raise ConflictError(
                "another program has changed this file.",
                "Start again: your earlier answers are in it, unless that program dropped them.",
                self.path,
            )
        _write(self.path, self._editor.contents(added, placed))
        self._stamp = _size_and_time(self.path)


def save_glossary(
    path: Path, examples: Sequence[NewExample], *, force: bool, template: Template = GLOSSARY
) -> None:
    """Write a new examples file that has a column of definitions. `force` replaces an old one."""
    format = check_glossary(path, force=force)
    _write(path, _editor(format, ExamplesFile(path, template)).contents(examples, {}))


def check_glossary(path: Path, *, force: bool) -> InputFormat:
    """Raise if `save_glossary` would refuse the path, and else return its format."""
    format = catalog.by_extension(path, catalog.INPUTS)
    if format is None or format.name not in EDITORS or format.name == "text":
        remedy = "End its name in .csv, .tsv, .xlsx or .jsonl."
        raise WsdmetaError("definitions cannot be saved in this format.", remedy, path)
    if path.exists() and not force:
        raise WsdmetaError("this already exists.", "Name a new file, or add --force.", path)
    return format


def _read(file: ExamplesFile, how: Reading) -> tuple[InputFormat, ExamplesFile]:
    """The format that an existing file turns out to have, and what the file holds."""
    with open_document(str(file.path), how) as opened:
        layout = opened.document.layout
        if layout and (not layout.header_line or column_of(layout, "sense") is None):
            cause = "this table has no column headed sense."
            raise WsdmetaError(cause, NAME_ANOTHER_FILE, file.path)
        if opened.stream:
            lines = [line for _, line in opened.stream.lines()]
            file = replace(file, lines=lines, encoding=opened.stream.encoding)
        return opened.format, replace(file, layout=layout)


def _editor(format: InputFormat, file: ExamplesFile) -> Editor:
    if format.name not in EDITORS:
        cause = f"examples cannot be saved in this format, which is read as {format.name}."
        raise WsdmetaError(cause, NAME_ANOTHER_FILE, file.path)
    return EDITORS[format.name](file)


def _write(path: Path, contents: bytes) -> None:
    with binary_output(path) as file:
        file.write(contents)


def _size_and_time(path: Path) -> tuple[int, int] | None:
    if not path.exists():
        return None
    status = path.stat()
    return status.st_size, status.st_mtime_ns
