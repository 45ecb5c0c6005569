"""The uses of some words in a whole corpus, and even samples of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Generic, TypeVar

import numpy as np

from wsdmeta.errors import warn, where
from wsdmeta.example import Example
from wsdmeta.formats.reading import Corpus
from wsdmeta.inference.model import Model
from wsdmeta.inference.scoring import Floats, unit_vectors
from wsdmeta.lexicography.excerpts import excerpt
from wsdmeta.lexicon.sources import Target
from wsdmeta.lexicon.targets import TargetFinder, no_text_error, targets_of
from wsdmeta.progress import Report

ROWS_BETWEEN_REPORTS = 500
BATCH_EXAMPLES = 256
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Use:
    """A target, and where it is.

    Attributes:
        target: with no more of its text than a model reads.
        place: its file and line, or page, as a reader is told them.
        can_label_row: whether it is its row's only target, and the row has no sense yet.
    """

    target: Target
    file: str
    line: int
    place: str
    can_label_row: bool


def uses_in(corpus: Corpus, finder: TargetFinder, report: Report) -> Iterator[Use]:
    """Find the uses in every row. A bad row gets a warning."""
    rows = 0
    had_text = False
    for row in corpus.rows():
        if corpus.size and rows % ROWS_BETWEEN_REPORTS == 0:
            report("Reading", min(corpus.position, corpus.size), corpus.size)
        rows += 1
        text, targets = targets_of(row, corpus.how, finder)
        had_text |= text is not None
        if row.error:
            warn(str(row.error.at(row.place)))
        can_label_row = len(targets) == 1 and not str(row.get("sense") or "").strip()
        for target in targets:
            short, span = excerpt(target.text, target.span)
            line = row.line_at(target.span[0])
            place = where(row.file, line, row.line_label)
            yield Use(replace(target, text=short, span=span), row.file, line, place, can_label_row)
    if rows and not had_text:
        raise no_text_error(corpus)


def embed_sample(examples: Sequence[Example], model: Model, report: Report) -> Floats:
    """Return the examples' unit vectors: (examples, width)."""
    batches = []
    for first in range(0, len(examples), BATCH_EXAMPLES):
        report("Encoding", first, len(examples))
        batches.append(model.embed(examples[first : first + BATCH_EXAMPLES]))
    return unit_vectors(np.concatenate(batches), model.scoring)


class Reservoir(Generic[T]):
    """An even sample of a stream, and the same one each time."""

    def __init__(self, size: int, seed: int = 0) -> None:
        self.items: list[T] = []
        self._size = size
        self._seen = 0
        self._rng = Random(seed)

    def next_slot(self) -> int | None:
        """Count one more item, and return where to `put` it. None if it is not to be kept."""
        self._seen += 1
        slot = self._seen - 1 if self._seen <= self._size else self._rng.randrange(self._seen)
        return slot if slot < self._size else None

    def put(self, slot: int, item: T) -> None:
        if slot == len(self.items):
            self.items.append(item)
        else:
            self.items[slot] = item

    def add(self, item: T) -> None:
        slot = self.next_slot()
        if slot is not None:
            self.put(slot, item)


def even_sample(items: Iterable[T], size: int, seed: int = 0) -> list[T]:
    reservoir = Reservoir[T](size, seed)
    for item in items:
        reservoir.add(item)
    return reservoir.items
