"""What a row asks to have tagged, and samples of that over a whole corpus."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic, Protocol, TypeVar

from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted
from wsdmeta.example import Example, Span
from wsdmeta.formats.reading import Corpus, Reading
from wsdmeta.formats.rows import Row
from wsdmeta.lexicon.lexicon import Target
from wsdmeta.progress import Report
from wsdmeta.tokens import Token

SAMPLE = 2000
# More than any model reads on each side of a target.
KEPT_CONTEXT = 800
T = TypeVar("T")


class Words(Protocol):
    def find(self, text: str, tokens: Sequence[Token] | None = None) -> list[Target]: ...

    def at(self, word: str, text: str, span: Span, pos: str | None = None) -> list[Target]:
        """Exactly that span. Raises if the word should have been taught, and was not."""


def targets_of(row: Row, how: Reading, words: Words) -> tuple[str | None, list[Target]]:
    """The row's text, if it has one, and its targets. A fault becomes the row's `error`."""
    text, column = None, how.text_column or "text"
    try:
        if row.error:
            return row.text(column), []
        if (text := row.text(column)) is None:
            remedy = "Add it, or name the field of texts with --text-column."
            raise WsdmetaError(f"this row has no {quoted(column)}.", remedy)
        if row.hit:
            start, end = row.hit
            return text, [t for t in words.find(text) if t.span[0] < end and start < t.span[1]]
        # Without a word, `start` and `end` may be anything: a subtitle's times, say.
        if row.get("start") is not None and (word := row.name("word")) and (span := row.span(text)):
            return text, words.at(word, text, span, str(row.get("pos") or ""))
        return text, words.find(text, row.tokens)
    except WsdmetaError as error:
        row.error = row.error or error
        return text, []


def no_text(corpus: Corpus) -> WsdmetaError:
    remedy = "Check its format, or name the field of texts with --text-column."
    name = "standard input" if corpus.files == ["-"] else corpus.files[0]
    return WsdmetaError("no row of this file has a text to tag.", remedy, name)


@dataclass(frozen=True, slots=True)
class Use:
    """`alone` says that it is its row's only target, and that the row has no sense yet."""

    word: str
    example: Example
    file: str
    line: int
    alone: bool

    @property
    def target(self) -> Target:
        return Target(self.word, self.example.text, self.example.span or (0, 0))


def uses_in(corpus: Corpus, words: Words, report: Report) -> Iterator[Use]:
    """Each with no more of its text than a model reads. A bad row gets a warning."""
    rows = texts = 0
    with corpus.open() as opened:
        for rows, row in enumerate(opened.document.rows, 1):
            if corpus.size and rows % 500 == 1:
                report("Reading", min(corpus.position, corpus.size), corpus.size)
            text, targets = targets_of(row, corpus.how, words)
            texts += text is not None
            if row.error:
                warnings.warn(str(row.error.at(row.place)), WsdmetaWarning, stacklevel=1)
            alone = len(targets) == 1 and not str(row.get("sense") or "").strip()
            yield from (Use(t.word, excerpt(t), row.file, row.line, alone) for t in targets)
    if rows and not texts:
        raise no_text(corpus)


def excerpt(target: Target) -> Example:
    (start, end), cut = target.span, max(0, target.span[0] - KEPT_CONTEXT)
    return Example(target.text[cut : end + KEPT_CONTEXT], (start - cut, end - cut))


class Reservoir(Generic[T]):
    """An even sample of a stream, and the same one each time."""

    def __init__(self, size: int, seed: int = 0) -> None:
        self.size, self.seen, self._rng = size, 0, Random(seed)
        self.items: list[T] = []

    def place(self) -> int | None:
        """Where the next item goes, if it is kept."""
        self.seen += 1
        slot = self.seen - 1 if self.seen <= self.size else self._rng.randrange(self.seen)
        return slot if slot < self.size else None

    def put(self, slot: int, item: T) -> None:
        self.items[slot : slot + 1] = [item]

    def extend(self, items: Iterable[T]) -> "Reservoir[T]":
        for item in items:
            if (slot := self.place()) is not None:
                self.put(slot, item)
        return self
