"""What every format is read into."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from wsdmeta.errors import WsdmetaError, quoted, where
from wsdmeta.example import Span
from wsdmeta.tokens import Token

# The names under which each field is recognised, best first.
SYNONYMS = {
    "text": ("text", "sentence", "context", "example", "content", "sentences"),
    "word": ("word", "lemma", "term", "headword"),
    "sense": ("sense", "label", "meaning", "class"),
    "definition": ("definition", "gloss"),
    "start": ("start", "begin", "startchar", "charstart", "startoffset"),
    "end": ("end", "endchar", "charend", "endoffset"),
    "left": ("left", "leftcontext", "contextleft", "pre"),
    "hit": ("kwic", "hit", "node", "keyword", "match"),
    "right": ("right", "rightcontext", "contextright", "post"),
}
WHOLE_NUMBER = re.compile(r"-?\d{1,12}(?:[.,]0+)?")


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff]", "", name).casefold()


def find_field(names: Iterable[str], role: str) -> str | None:
    """The one of `names` that plays `role`, whatever its case and spacing."""
    names = tuple(names)
    return role if role in names else _by_synonym(names, role)


@lru_cache(maxsize=256)
def _by_synonym(names: tuple[str, ...], role: str) -> str | None:
    plain = {plain_name(name): name for name in reversed(names)}
    return next(
        (plain[name] for name in SYNONYMS.get(role, (plain_name(role),)) if name in plain), None
    )


@dataclass(frozen=True, slots=True)
class Mark:
    """A span that somebody labelled. `line` is given if it is not the row's."""

    span: Span
    sense: str
    word: str | None = None
    line: int | None = None


@dataclass(slots=True)
class Row:
    """One record of a file.

    Attributes:
        error: why the row could not be read.
        source: a JSON row as written, which is written back so that no number is respelled.
        surplus: the cells of a table row that have no column.
        passage: its text, where that is put together from several fields.
        hit: the only part of the passage to tag.
        marks: the labelled spans, in a format that has its own notation for them.
        lines: such a row as written.
        tokens: in a format that has them.
        instances: the only tokens to tag, in a format that names those.
        origin: a Parquet row's batch, and its place there.
    """

    line: int
    fields: dict[str, Any]
    error: WsdmetaError | None = None
    source: str | None = None
    surplus: list[str] = field(default_factory=list)
    passage: str | None = None
    hit: Span | None = None
    marks: Sequence[Mark] | None = None
    lines: Sequence[str] = ()
    tokens: Sequence[Token] | None = None
    instances: Sequence[Token] | None = None
    origin: tuple[Any, int] = (None, 0)
    file: str = ""

    @property
    def place(self) -> str:
        return where(self.file, self.line)

    def add(self, name: str, value: str) -> None:
        if self.source and self.fields:
            self.source = f"{self.source[:-1]}, {json.dumps({name: value})[1:]}"
        self.fields[name] = value

    def get(self, role: str) -> Any:
        name = find_field(self.fields, role)
        return None if name is None else self.fields[name]

    def text(self, role: str = "text") -> str | None:
        """Exactly as given; None if the row has no such field."""
        value = self.get(role) if self.passage is None else self.passage
        if value is None and isinstance(data := self.fields.get("data"), dict):  # Label Studio
            value = data.get(find_field(data, role))
        if value is None or isinstance(value, str):
            return value
        raise WsdmetaError(f"{role} is not a string.", "Put the text in double quotes.")

    def name(self, role: str) -> str | None:
        """A word or a sense, which may be written as a number; None if it is blank."""
        value = self.get(role)
        if isinstance(value, list | dict):
            raise WsdmetaError(f"{role} holds several values.", "Give a single string.")
        return None if value is None else str(value).strip() or None

    def span(self, text: str) -> Span | None:
        """`start` and `end`, checked against the text; None if both are blank."""
        start, end = self.name("start"), self.name("end")
        if (start is None and end is None) or "|" in (start or ""):  # our own, for several uses
            return None
        span = offset("start", start), offset("end", end)
        check_span(text, span)
        return span


def offset(role: str, value: str | None) -> int:
    if value is None or not WHOLE_NUMBER.fullmatch(value):
        cause = f"{role} is {'missing' if value is None else quoted(value)}."
        raise WsdmetaError(cause, "Give both start and end as whole numbers, or neither.")
    return int(re.split("[.,]", value)[0])


def check_span(text: str, span: Span) -> None:
    start, end = span
    remedy = "Count code points from 0, so that text[start:end] is the word."
    if not 0 <= start < end <= len(text):
        cause = f"{start} to {end} is not a span of this text, which has {len(text)} characters."
        raise WsdmetaError(cause, remedy)
    if text[start:end].isspace():
        raise WsdmetaError(f"the span {start} to {end} is blank.", remedy)


@dataclass(frozen=True)
class Layout:
    """How a table was written, so that it can be written back alike.

    Attributes:
        columns: from each field's unique name to its heading, which may be blank or repeated.
        positions: each field's column in the file, which has `width` in all.
        header_line: 0 if the headings are ours, because the file has none.
        ours_at: the first column of earlier answers, which new ones replace.
        holds_answers: whether its only senses are our earlier answers.
        preamble: the rows above a concordance's header.
        marked: whether it needs a byte order mark, without which Excel does not read UTF-8.
        sheet: the workbook and the sheet, if it is one.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    positions: Mapping[str, int] = field(default_factory=dict)
    width: int = 0
    header_line: int = 0
    ours_at: int | None = None
    holds_answers: bool = False
    preamble: Sequence[Sequence[str]] = ()
    delimited: bool = False
    delimiter: str = ","
    quoted: bool = True
    marked: bool = False
    sheet: tuple[str, str] | None = None


@dataclass(frozen=True)
class Document:
    """`schema` is a Parquet file's."""

    rows: Iterator[Row]
    layout: Layout | None = None
    schema: Any = None


def unused_name(name: str, taken: Iterable[str], prefix: str) -> str:
    plain = set(map(plain_name, taken))
    while plain_name(name) in plain:
        name = prefix + name
    return name
