"""What the runtime asks of a model, whichever engine runs it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np

from wsdmeta.example import Example
from wsdmeta.inference.vector_cache import VectorCache, open_cache
from wsdmeta.inference.vector_cache import Vectors as Vectors
from wsdmeta.spec.pieces import Pieces
from wsdmeta.spec.settings import Scoring

Spread = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
"""As `map`, but it may begin at once, on other threads."""
REMEMBERED = 4096


class Model(ABC):
    """An example's vector never depends on the examples that it is embedded with.

    Attributes:
        name: what opens it.
        identity: a checksum that changes if its vectors do.
        engine: what computes them, since another may round differently.
        cache: keeps vectors from one run to the next.
    """

    name = identity = engine = ""
    cache: VectorCache | None = None

    def __init__(self, cut: Callable[[Example], Pieces], scoring: Scoring, threads: int) -> None:
        self.cut, self.scoring, self.threads = cut, scoring, threads
        self._recent: dict[Pieces, Vectors] = {}

    def cached(self, wanted: bool) -> "Model":
        self.cache = open_cache(f"{self.identity} {self.engine}") if wanted else None
        return self

    def embed(self, examples: Sequence[Example]) -> Vectors:
        """(examples, width). A window that was met lately, or is cached, is not encoded again."""
        with self.workers() as spread:
            return self.start(examples, spread)()

    @contextmanager
    def workers(self) -> Iterator[Spread]:
        """Leaving drops the work that has not begun, so an interruption is prompt."""
        pool = ThreadPoolExecutor(self.threads)
        try:
            yield pool.map if self.threads > 1 else map
        finally:
            pool.shutdown(cancel_futures=True)

    def start(
        self,
        examples: Sequence[Example],
        spread: Spread,
        neighbours: Callable[[Example], Iterable[Example]] | None = None,
    ) -> Callable[[], Vectors]:
        """Begin to embed. The function returned waits for the vectors.

        Args:
            neighbours: other targets in an example's text, to cache if they cost nothing more.
        """
        windows = [self.cut(example) for example in examples]
        known = {w: vector for w in windows if (vector := self._recent.get(w)) is not None}
        if self.cache:
            known |= self.cache.get(w for w in windows if w not in known)
        new = {w: x for w, x in zip(windows, examples, strict=True) if w not in known}
        if self.cache and neighbours:
            for window, example in list(new.items()):
                others = ((self.cut(other), other) for other in neighbours(example))
                new |= {w: other for w, other in others if w.tokens == window.tokens}
        encoding = self.encode(list(new), spread)

        def finish() -> Vectors:
            fresh = dict(encoding)
            if self.cache:
                self.cache.put(fresh)
            self._remember(vectors := known | fresh)
            rows = [vectors[window] for window in windows]
            return np.stack(rows) if rows else np.empty((0, 0), np.float32)

        return finish

    def _remember(self, vectors: dict[Pieces, Vectors]) -> None:
        recent = self._recent
        recent |= vectors
        if len(recent) > REMEMBERED:
            self._recent = dict(islice(recent.copy().items(), len(recent) - REMEMBERED // 2, None))

    @abstractmethod
    def encode(self, windows: Sequence[Pieces], spread: Spread) -> Iterator[tuple[Pieces, Vectors]]:
        """Each window with its vector, (width,), in any order."""

    def own_logits(self, support: Sequence[Example], use: Example) -> Vectors | None:
        """For the support's labels in alphabetical order. None leaves the vectors to decide."""
        return None
