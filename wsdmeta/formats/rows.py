"""The row that every format is read into."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from wsdmeta.errors import WsdmetaError, quoted, where
from wsdmeta.example import Span
from wsdmeta.formats.formulas import has_guard, without_guard
from wsdmeta.formats.offsets import likeliest
from wsdmeta.formats.roles import Named, find_field, plain_name
from wsdmeta.tokens import Token

# A spreadsheet may write 7 as 7.0 or 7,0, and 70 as 7.0E+01.
NUMBER = re.compile(r"-?\d{1,12}(?:[.,]\d+)?(?:[eE]\+?0?\d)?")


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
        sentence: where the sentence of its one use is in its text, in a format that says so.
        marks: the labelled spans, in a format that has its own notation for them.
        lines: the row as written, in such a format.
        tokens: in a format that has them.
        instances: the only tokens to tag, in a format that names those.
        batch, index_in_batch: where a Parquet row's Arrow data is.
        line_starts: if its text spans lines, where each starts in the text, and its number.
        line_label: what a reader is told before such a number: "page" in a PDF, for example.
        named: the columns to which the user gave a role.
        implied: the values of roles that no field holds by itself.
        delimited: whether it is a row of CSV or TSV, whose cells may be guarded against formulas.
    """

    line: int
    fields: dict[str, Any]
    error: WsdmetaError | None = None
    source: str | None = None
    surplus: list[str] = field(default_factory=list)
    passage: str | None = None
    hit: Span | None = None
    sentence: Span | None = None
    marks: Sequence[Mark] | None = None
    lines: Sequence[str] = ()
    tokens: Sequence[Token] | None = None
    instances: Sequence[Token] | None = None
    batch: Any = None
    index_in_batch: int = 0
    file: str = ""
    line_starts: Sequence[tuple[int, int]] = ()
    line_label: str = "line"
    named: Named = ()
    implied: dict[str, str] | None = None
    delimited: bool = False

    @property
    def place(self) -> str:
        return where(self.file, self.line, self.line_label)

    def line_at(self, offset: int) -> int:
        """The line of the file on which this character of the text is."""
        index = bisect_right(self.line_starts, offset, key=lambda start: start[0])
        return self.line_starts[index - 1][1] if index else self.line

    def add(self, name: str, value: str) -> None:
        """Add a field, to the JSON as written too."""
        if self.source and self.fields:
            self.source = extend_object(self.source, json.dumps({name: value}))
        self.fields[name] = value

    def get(self, role: str) -> Any:
        """The value of the field that plays `role`, or None."""
        if self.implied and role in self.implied:
            return self.implied[role]
        name = find_field(self.fields, role, self.named)
        return None if name is None else self.fields[name]

    def unguarded(self, cell: str) -> str:
        """One of its cells, without any apostrophe that keeps a spreadsheet from running it."""
        return without_guard(cell) if self.delimited else cell

    def text(self, role: str = "text") -> str | None:
        """The text exactly as given, or None if the row has no such field."""
        value: Any = self.passage
        if value is None:
            name = find_field(self.fields, role, self.named if role == "text" else ())
            value = None if name is None else self.fields[name]
        data = self.fields.get("data")  # where Label Studio keeps a task's fields
        if value is None and isinstance(data, dict):
            value = data.get(find_field(data, role))
        if value is None or isinstance(value, str):
            return value
        raise WsdmetaError(f"{role} is not a string.", "Put the text in double quotes.")

    def name(self, role: str) -> str | None:
        """A word or a sense, which may be written as a number; None if it is blank."""
        value = self.get(role)
        if isinstance(value, list | dict):
            raise WsdmetaError(f"{role} holds several values.", "Give a single string.")
        if value is None:
            return None
        is_a_cell = not self.implied or role not in self.implied
        return (self.unguarded(str(value)) if is_a_cell else value).strip() or None

    def span(self, text: str) -> Span | None:
        """`start` and `end`, checked against the text; None if both are blank."""
        start, end = self.name("start"), self.name("end")
        if start is None and end is None:
            return None
        if start and "|" in start:  # a cell that we wrote for several occurrences
            return None
        span = offset("start", start), offset("end", end)
        if self.delimited and has_guard(text):
            span = self._beside_a_guard(text, span)
        check_span(text, span)
        return span

    def context(self, text: str, span: Span) -> Span:
        """The part of the text by which a span is judged."""
        first, last = self.sentence or (0, 0)
        return (first, last) if first <= span[0] and span[1] <= last else (0, len(text))

    def _beside_a_guard(self, text: str, span: Span) -> Span:
        """The offsets leave out a guard that we added, but count one that the input had."""
        options = [(span[0] + 1, span[1] + 1), span]
        word = (self.name("word") or "").casefold()
        spelling_it = [x for x in options if word and text[slice(*x)].casefold() == word]
        return likeliest(text, spelling_it or options)


def extend_object(first: str, second: str) -> str:
    """Two JSON objects, neither of them empty, as one. Nothing in them is respelled."""
    return f"{first.removesuffix('}')}, {second.removeprefix('{')}"


def offset(role: str, value: str | None) -> int:
    """A `start` or an `end` as a number."""
    number = float(value.replace(",", ".")) if value and NUMBER.fullmatch(value) else None
    if number is None or not number.is_integer():
        cause = f"{role} is missing." if value is None else f"{role} is {quoted(value)}."
        raise WsdmetaError(cause, "Give both start and end as whole numbers, or neither.")
    return int(number)


def check_span(text: str, span: Span) -> None:
    """Raise unless the span lies within the text and holds more than spaces."""
    start, end = span
    remedy = "Count code points from 0, so that text[start:end] is the word."
    if not 0 <= start < end <= len(text):
        cause = f"{start} to {end} is not a span of this text, which has {len(text)} characters."
        raise WsdmetaError(cause, remedy)
    if text[start:end].isspace():
        raise WsdmetaError(f"the span {start} to {end} is blank.", remedy)


def unused_name(name: str, taken: Iterable[str], prefix: str) -> str:
    """`name`, with `prefix` before it as often as is needed to differ from those taken."""
    plain = set(map(plain_name, taken))
    while plain_name(name) in plain:
        name = prefix + name
    return name


def file_field(taken: Iterable[str]) -> str:
    """The name of the field that says which of several files a row came from."""
    return unused_name("file", taken, "source_")
