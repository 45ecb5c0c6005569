"""What the rest of wsdmeta asks of a model, whichever engine runs it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice, repeat
from typing import Any, TypeVar

import numpy as np

from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.inference.recent import Recent
from wsdmeta.inference.vector_cache import VectorCache, open_cache
from wsdmeta.inference.vector_cache import Vectors as Vectors
from wsdmeta.spec.pieces import Pieces
from wsdmeta.spec.settings import Scoring

Workers = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
"""Called as `map` is. It may begin the work at once, on other threads."""
Encoded = Iterator[tuple[Pieces, Vectors]]
"""Windows with their vectors, each (width,), in any order."""

RECENT_WINDOWS = 4096
BATCH_USES = 512
"""So many have plenty of windows of each length, yet are few enough to move a progress bar."""
T = TypeVar("T")


class Model(ABC):
    """Turns examples into vectors. A vector never depends on the examples embedded with it.

    Attributes:
        name: what opens it.
        identity: a checksum that changes if its vectors do.
        weights: a checksum that changes if its vectors `in_full` do, other than by rounding.
        engine: what computes them, since another engine may round differently.
        adapts: whether it learns each support in its own way, and so gives `own_logits`.
        recent: the vectors that it computed last.
        cache: keeps vectors from one run to the next.
    """

    name = ""
    identity = ""
    weights = ""
    engine = ""
    adapts = False
    cache: VectorCache | None = None

    def __init__(self, cut: Callable[[Example], Pieces], scoring: Scoring, threads: int) -> None:
        self.cut = cut
        self.scoring = scoring
        self.threads = threads
        self.recent = Recent[Pieces, Vectors](RECENT_WINDOWS)

    def cached(self, wanted: bool) -> "Model":
        """Switch the cache on disk on or off, and return this model."""
        self.cache = open_cache(f"{self.identity} {self.engine}") if wanted else None
        return self

    @contextmanager
    def workers(self) -> Iterator[Workers]:
        """Start the threads. Leaving drops the work that has not begun, so Ctrl-C is prompt."""
        pool = ThreadPoolExecutor(self.threads)
        try:
            yield pool.map if self.threads > 1 else map
        finally:
            pool.shutdown(cancel_futures=True)

    def embed(self, examples: Sequence[Example], *, in_full: bool = False) -> Vectors:
        """Return the examples' vectors: (examples, width). `in_full` turns narrowing off."""
        with self.workers() as workers:
            return self.start_embedding(examples, workers, repeat(in_full)).result()

    def start_embedding(
        self, examples: Sequence[Example], workers: Workers, in_full: Iterable[bool] | None = None
    ) -> "Embedding":
        """Hand the workers those windows that are neither recent nor cached.

        `in_full` says of each example whether to read it without narrowing.
        """
        pairs = zip(map(self.cut, examples), in_full or repeat(False), strict=False)
        windows = [replace(window, in_full=True) if full else window for window, full in pairs]
        known = self._known(windows)
        new = dict.fromkeys(window for window in windows if window not in known)
        return Embedding(self, windows, known, self.encode(list(new), workers))

    def _known(self, windows: Sequence[Pieces]) -> dict[Pieces, Vectors]:
        recent = ((window, self.recent.get(window)) for window in windows)
        known = {window: vector for window, vector in recent if vector is not None}
        if self.cache:
            known |= self.cache.get(window for window in windows if window not in known)
        return known

    def finite(self, values: Vectors) -> Vectors:
        """Return what the model has computed, unless that would make an answer NaN."""
        if np.isfinite(values).all():
            return values
        cause = "this model gives values that are not numbers; its training may have diverged."
        raise WsdmetaError(cause, "Use another, or train it with lower learning rates.", self.name)

    @abstractmethod
    def encode(self, windows: Sequence[Pieces], workers: Workers) -> Encoded:
        """Run the encoder on every window."""

    def scoring_of(self, weights: str) -> Scoring | None:
        """That of the model with these `weights`, if each of our vectors ends in one of its."""
        return self.scoring if weights == self.weights else None

    def own_logits(self, support: Sequence[Example], use: Example) -> Vectors | None:
        """If the model adapts, its logits for the support's labels, in alphabetical order."""
        return None


@dataclass(frozen=True)
class Embedding:
    """Vectors that the workers may still be computing."""

    model: Model
    windows: Sequence[Pieces]
    known: dict[Pieces, Vectors]
    encoding: Encoded

    def result(self) -> Vectors:
        """Wait for the vectors, which are (examples, width). Call this once."""
        new = {window: self.model.finite(vector) for window, vector in self.encoding}
        if self.model.cache:
            self.model.cache.put(new)
        vectors = self.known | new
        for window, vector in vectors.items():
            self.model.recent.put(window, vector)
        if not self.windows:
            return np.empty((0, 0), np.float32)
        return np.stack([vectors[window] for window in self.windows])


def batched(items: Iterable[T], size: int = BATCH_USES) -> Iterator[list[T]]:
    """The items in lists of `size`, but for the last."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
