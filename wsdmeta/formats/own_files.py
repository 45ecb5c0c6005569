"""Know wsdmeta's own files by their content, and find the labels that a file holds."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import islice

from wsdmeta.errors import WsdmetaError, without_warnings
from wsdmeta.formats.examples.notation import holds_example
from wsdmeta.formats.options import Reading
from wsdmeta.formats.reading import Input, open_document
from wsdmeta.formats.roles import plain_name
from wsdmeta.formats.row_labels import labels_in
from wsdmeta.formats.rows import OURS, Row
from wsdmeta.formats.streams.opening import extension, open_bytes
from wsdmeta.formats.tables.kwic import OUR_COLUMNS
from wsdmeta.formats.tables.table import TableRow

TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet")
START_BYTES = 4096
# A report, a concordance in TSV, or the figures of `stats`.
OUR_START = re.compile(
    rb'<meta name="generator" content="wsdmeta">|\Afile\tline\tword\tleft\thit\t'
    rb'|\A\{\s*"words": \d+,\s*"uses": \d+,\s*"failed"'
)
EXAMPLE_LINE = re.compile(r"[^\[\]]{1,60}:\s.*\[[^\[\]]+\].*")
FEWEST_EXAMPLES = 3  # a line or two of a play may look like examples
LISTS_OF_LINES = ({"place", "predicted", "confidence"}, {"sense", "share", "per_million"})
"""Some fields of the mistakes that `evaluate` lists, and of the workbook of `stats`."""
OUR_FIELDS = (
    set(OUR_COLUMNS),
    {"runner_up", "confidence", "flag"},
    {"first_sense", "second_sense"},
    {"sense", "weight", "drawn_from"},
    *LISTS_OF_LINES,
)
EXAMPLES_HEADINGS = {"word", "sense", "text", "definition", "start", "end", "matchcase"}
Label = tuple[str, str]
"""A row's letters, and a sense that somebody gave it."""


def is_own_file(path: str, how: Reading, *, was_taught: bool) -> bool:
    """Whether it is an output or a file of examples, which is no part of its folder's corpus."""
    if extension(path) not in (*TABLES, ".txt", ".html", ".htm"):
        return False
    start = _start_of(path)
    if OUR_START.search(start):
        return True
    if extension(path) not in TABLES:
        return was_taught or _example_lines(start) >= FEWEST_EXAMPLES
    with _rows(path, how) as rows:
        for first in islice(rows, 1):
            fields = {name.removeprefix(OURS) for name in first.fields}
            fields.update(first.earlier_answers if isinstance(first, TableRow) else ())
            if isinstance(first.fields.get("senses"), list) or any(x <= fields for x in OUR_FIELDS):
                return True
            if {"sense"} <= set(map(plain_name, fields)) <= EXAMPLES_HEADINGS:
                return True
            if was_taught:  # a sheet that has rows yet to label is a corpus too
                return _is_taught(first) and all(map(_is_taught, rows))
    return False


def _is_taught(row: Row) -> bool:
    return bool(row.get("sense")) or not row.get("text")


def has_other_labels(path: str, inputs: Iterable[Input], how: Reading) -> bool:
    """Whether the file has labels that none of the `inputs` has, and so must not be replaced."""
    if extension(path) == ".txt" and _example_lines(_start_of(path)):
        return True
    labels = _labels(path, how)
    for given in inputs:
        if labels:
            labels -= _labels(given, how)
    return bool(labels)


def _labels(given: Input, how: Reading) -> set[Label]:
    labels: set[Label] = set()
    if isinstance(given, str) and extension(given) not in (*TABLES, ".txt"):
        return labels
    with _rows(given, how) as rows:
        for row in rows:
            if any(fields <= row.fields.keys() for fields in LISTS_OF_LINES):
                break
            if isinstance(row, TableRow) and row.get("sense") is None:  # so no row has one
                break
            for label in (x for x in labels_in(row) if not x.is_copy):
                letters = re.sub(r"\W", "", row.markup.text or str(row.get("text")))
                labels.add((letters, label.sense))
    return labels


@contextmanager
def _rows(given: Input, how: Reading) -> Iterator[Iterator[Row]]:
    """As many as can be read. Whoever reads the file in earnest reports its faults."""
    with without_warnings(), suppress(WsdmetaError), ExitStack() as stack:
        rows: Iterator[Row] = iter(())
        with suppress(WsdmetaError):
            examples = replace(how.for_examples(), sheets=())
            rows = stack.enter_context(open_document(given, examples)).document.rows
        yield rows


def _start_of(path: str) -> bytes:
    with suppress(WsdmetaError, OSError, EOFError), open_bytes(path) as file:
        return file.read(START_BYTES)
    return b""


def _example_lines(start: bytes) -> int:
    """How many whole lines start a text file, if each is `sense: a [marked] example`. Else 0."""
    lines = start.decode("utf-8-sig", "replace").splitlines()
    whole = lines[:-1] if len(start) == START_BYTES else lines
    examples = list(filter(holds_example, whole))
    return len(examples) if all(map(EXAMPLE_LINE.fullmatch, examples)) else 0
