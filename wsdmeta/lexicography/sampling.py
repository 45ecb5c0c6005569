"""The uses of some words in a whole corpus, and even samples of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Generic, TypeVar

import numpy as np

from wsdmeta.example import Example
from wsdmeta.inference.model import Model
from wsdmeta.inference.scoring import Floats, unit_vectors
from wsdmeta.lexicon.sources import Target
from wsdmeta.matching.excerpts import excerpt
from wsdmeta.progress import Report
from wsdmeta.tagging.passages import Citation, Passage

BATCH_EXAMPLES = 256
T = TypeVar("T")


@dataclass(frozen=True, slots=True, eq=False)
class SampledUse:
    """A target that is kept while the rest of the corpus goes by.

    Attributes:
        target: with no more of its text than a model reads.
        citation: where a reader is told that it is from.
        file, line: where it was read, which may be a concordance of that source.
        stands_alone: as in `Row`.
        can_label_row: whether it is its row's only target, and the row has no sense yet.
    """

    target: Target
    citation: Citation
    file: str
    line: int
    stands_alone: bool
    can_label_row: bool


def uses_in(passages: Iterable[Passage[Target]]) -> Iterator[SampledUse]:
    for passage in passages:
        row = passage.row
        can_label_row = len(passage.uses) == 1 and not str(row.get("sense") or "").strip()
        for target in passage.uses:
            short, span = excerpt(target.text, target.span)
            start = target.span[0]
            yield SampledUse(
                replace(target, text=short, span=span),
                passage.cite(start),
                row.file,
                row.line_at(start),
                row.stands_alone,
                can_label_row,
            )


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
