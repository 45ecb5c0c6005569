"""The row that every format is read into."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from wsdmeta.errors import WsdmetaError, quoted, where
from wsdmeta.example import Example, Span
from wsdmeta.formats.roles import Named, find_field, plain_name
from wsdmeta.tokens import Token

# A spreadsheet may write 7 as 7.0 or 7,0, and 70 as 7.0E+01.
NUMBER = re.compile(r"-?\d{1,12}(?:[.,]\d+)?(?:[eE]\+?0?\d)?")
OURS = "wsd_"
"""Goes before the name of a field that we add, if the user's row has that name already."""
THEIRS = "input_"
"""Goes before the user's field instead, where programs must find ours under its own name."""


@dataclass(frozen=True, slots=True)
class Mark:
    """A span that somebody labelled. `line` is given if it is not the row's."""

    span: Span
    sense: str
    word: str | None = None
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Markup:
    """What a row's format says about its text, beyond the row's fields.

    Attributes:
        text: the text, where that is put together from several fields or lines.
        hit: the only part of it to tag.
        sentence: where the sentence of the row's one use is.
        marks: the labelled spans, in a format that has its own notation for them.
        tokens: its words, in a format that divides it into those.
        instances: the only tokens to tag.
        roles: the values of roles that no field holds by itself.
    """

    text: str | None = None
    hit: Span | None = None
    sentence: Span | None = None
    marks: Sequence[Mark] | None = None
    tokens: Sequence[Token] | None = None
    instances: Sequence[Token] | None = None
    roles: Mapping[str, str] = field(default_factory=dict)


NO_MARKUP = Markup()


@dataclass(frozen=True, slots=True)
class Defined:
    """A file's definition of a short form.

    Attributes:
        use: the one that is defined, labelled by its long form.
        cohesion: from 0 to 1, how far the file's rows repeat each other's words.
    """

    use: Example
    cohesion: float


@dataclass
class Row:
    """One record of a file, or one line, sentence or paragraph of it.

    A format that needs more in order to write the row back has a subclass of its own.

    Attributes:
        stands_alone: whether such a row is a document by itself, and not a part of its file's.
        error: why the row could not be read.
        line_starts: if its text spans lines, where each starts in the text, and its number.
        line_label: what a reader is told before such a number: "page" in a PDF, for example.
        named: the columns to which the user gave a role.
        defined: the short forms that its file's other rows define, as tagging has noted them.
    """

    stands_alone: ClassVar[bool] = False

    line: int
    fields: dict[str, Any]
    error: WsdmetaError | None = None
    markup: Markup = NO_MARKUP
    file: str = ""
    line_starts: Sequence[tuple[int, int]] = ()
    line_label: str = "line"
    named: Named = ()
    defined: Mapping[str, Defined] | None = None

    @property
    def place(self) -> str:
        return where(self.file, self.line, self.line_label)

    @property
    def characters(self) -> int:
        """About how large it is."""
        return sum(map(len, map(str, self.fields.values())))

    @property
    def surplus(self) -> Sequence[str]:
        """The values that it has besides its fields, for want of a name."""
        return ()

    def line_at(self, offset: int) -> int:
        """The line of the file on which this character of the text is."""
        index = bisect_right(self.line_starts, offset, key=lambda start: start[0])
        return self.line_starts[index - 1][1] if index else self.line

    def add(self, name: str, value: str) -> None:
        self.fields[name] = value

    def get(self, role: str) -> Any:
        """The value of the field that plays `role`, or None."""
        if role in self.markup.roles:
            return self.markup.roles[role]
        name = find_field(self.fields, role, self.named)
        return None if name is None else self.fields[name]

    def unguarded(self, value: str) -> str:
        """One of its values, without anything that its format adds to keep it from being run."""
        return value

    def text(self, heading: str = "text") -> str | None:
        """The text exactly as given, or None if the row has no such field."""
        value = self._text_field(heading) if self.markup.text is None else self.markup.text
        if value is None or isinstance(value, str):
            return value
        raise WsdmetaError(f"{heading} is not a string.", "Put the text in double quotes.")

    def _text_field(self, heading: str) -> object:
        name = find_field(self.fields, heading, self.named if heading == "text" else ())
        return None if name is None else self.fields[name]

    def name(self, role: str) -> str | None:
        """A word or a sense, which may be written as a number; None if it is blank."""
        value = self.get(role)
        if isinstance(value, list | dict):
            raise WsdmetaError(f"{role} holds several values.", "Give a single string.")
        if value is None:
            return None
        return (value if role in self.markup.roles else self.unguarded(str(value))).strip() or None

    def span(self, text: str) -> Span | None:
        """`start` and `end`, checked against the text; None if both are blank."""
        start, end = self.name("start"), self.name("end")
        if start is None and end is None:
            return None
        if start and "|" in start:  # a cell that we wrote for several occurrences
            return None
        span = self._located(text, (offset("start", start), offset("end", end)))
        check_span(text, span)
        return span

    def _located(self, text: str, offsets: Span) -> Span:
        return offsets

    def context(self, text: str, span: Span) -> Span:
        """The part of the text by which a span is judged."""
        first, last = self.markup.sentence or (0, 0)
        return (first, last) if first <= span[0] and span[1] <= last else (0, len(text))


def lacks_text(heading: str) -> WsdmetaError:
    remedy = "Add it, or name the field of texts with --text-column."
    return WsdmetaError(f"this row has no {quoted(heading)}.", remedy)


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
    return unused_name("file", taken, OURS)
