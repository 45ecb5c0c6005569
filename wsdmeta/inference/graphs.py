"""How windows are put to each kind of exported graph.

A batch has windows of one length. Nothing is padded, so each gets the sums that it would alone.
"""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from threading import Lock

import numpy as np
from onnxruntime import InferenceSession

from wsdmeta.inference.model import Encoded, Vectors, Workers, batched
from wsdmeta.spec.pieces import Pieces
from wsdmeta.spec.settings import Budgets

Inputs = dict[str, np.ndarray]
CAPITAL_FACTOR = 2
"""A name or an acronym draws on more of its context, so its budgets are so many times larger."""


class Graph(ABC):
    """Its session is opened when it is first needed. A batch has about `batch_pieces` pieces."""

    def __init__(self, open_session: Callable[[], InferenceSession], batch_pieces: int) -> None:
        self._open_session: Callable[[], InferenceSession] | None = open_session
        self._batch_pieces = batch_pieces
        self._opening = Lock()

    def session(self) -> InferenceSession:
        with self._opening:
            if self._open_session:
                self._session = self._open_session()
                self._open_session = None  # it may hold a copy of the weights
        return self._session

    def encode(self, windows: Sequence[Pieces], workers: Workers) -> Encoded:
        # The longest come first, so that the threads end together.
        batches = list(self._batches(sorted(windows, key=lambda window: -len(window.tokens))))
        vectors = chain.from_iterable(workers(self._run, batches))
        return zip(chain.from_iterable(batches), vectors, strict=True)

    def _room(self, window: Pieces) -> int:
        """How many texts as long as this one fill a batch."""
        return max(1, self._batch_pieces // len(window.tokens))

    @abstractmethod
    def _batches(self, windows: Sequence[Pieces]) -> Iterator[list[Pieces]]: ...

    @abstractmethod
    def _run(self, batch: Sequence[Pieces]) -> Vectors: ...


class PlainGraph(Graph):
    """Runs every layer in full. Given one row of `ids`, it reads that once for many targets."""

    def _batches(self, windows: Sequence[Pieces]) -> Iterator[list[Pieces]]:
        apart = []
        for targets in _by_text(windows):
            if len(targets) > 1 and self._broadcasts:
                yield targets
            else:
                apart += targets
        for alike in _grouped(apart, lambda window: len(window.tokens)):
            yield from batched(alike, self._room(alike[0]))

    def _run(self, batch: Sequence[Pieces]) -> Vectors:
        inputs = plain_inputs(batch)
        if len(batch) > 1 and len(_by_text(batch)) == 1 and self._broadcasts:
            inputs["ids"] = inputs["ids"][:1]
        vectors: Vectors = self.session().run(None, inputs)[0]
        return vectors

    @cached_property
    def _broadcasts(self) -> bool:
        """Whether the graph takes one row of `ids` for many targets. Not every export does."""
        session = self.session()
        inputs = plain_inputs([Pieces((5, 6, 7), 0, 1), Pieces((5, 6, 7), 1, 3)])
        try:
            shared = session.run(None, inputs | {"ids": inputs["ids"][:1]})[0]
        except Exception:  # ONNX Runtime's errors have no common base
            return False
        return np.array_equal(shared, session.run(None, inputs)[0])


class NarrowedGraph(Graph):
    """Takes its budgets as an input, so the same weights also read a window in full.

    A text's targets share the full layers, and if they are read in full, all the layers.
    """

    def __init__(
        self, open_session: Callable[[], InferenceSession], batch_pieces: int, budgets: Budgets
    ) -> None:
        super().__init__(open_session, batch_pieces)
        self._budgets = budgets

    def _batches(self, windows: Sequence[Pieces]) -> Iterator[list[Pieces]]:
        for alike in _grouped(windows, _shape):
            room = self._room(alike[0])
            if alike[0].in_full:
                yield from (list(chain(*texts)) for texts in batched(_by_text(alike), room))
            else:
                yield from _in_even_parts(list(chain(*_by_text(alike))), room)

    def _run(self, batch: Sequence[Pieces]) -> Vectors:
        vectors: Vectors = self.session().run(None, narrowed_inputs(batch, self._budgets))[0]
        if not batch[0].in_full:
            return vectors[:, 0]
        texts = zip(vectors, _by_text(batch), strict=True)
        return np.concatenate([rows[: len(targets)] for rows, targets in texts])


def plain_inputs(batch: Sequence[Pieces]) -> Inputs:
    """`ids`, and `target`, the weights of a mean over each target's pieces: (windows, pieces)."""
    ids = np.array([window.tokens for window in batch], np.int64)
    return {"ids": ids, "target": _mean_weights(batch)}


def narrowed_inputs(batch: Sequence[Pieces], budgets: Budgets) -> Inputs:
    """For windows of one `_shape`, with each text's side by side. The exporter describes them."""
    texts = _by_text(batch)
    ids = np.array([targets[0].tokens for targets in texts], np.int64)
    pieces = ids.shape[1]
    if batch[0].in_full:
        owners = np.arange(len(texts))
        focus = np.zeros(ids.shape, np.float32)  # so the pieces keep their order
        # At least two rows, since a product with one is rounded differently.
        targets = np.zeros((len(texts), max(2, *map(len, texts)), pieces), np.float32)
        for rows, own in zip(targets, texts, strict=True):
            rows[: len(own)] = _mean_weights(own)
        counts = np.full((len(budgets), 2), pieces)
    else:
        owners = np.repeat(np.arange(len(texts)), [len(own) for own in texts])
        focus = _mean_weights(batch)
        targets = focus[:, None]
        counts = piece_counts(budgets, batch[0])
    return {"ids": ids, "owners": owners, "focus": focus, "targets": targets, "budgets": counts}


def piece_counts(budgets: Budgets, window: Pieces) -> np.ndarray:
    """How many pieces each narrowed layer updates and reads: (layers, 2).

    A budget counts the target as one. No layer reads more pieces than the one below it.
    """
    factor = CAPITAL_FACTOR if window.has_capital else 1
    updated, read = factor * np.array(budgets, np.int64).T + (window.last - window.first - 1)
    read = np.minimum.accumulate(read.clip(max=len(window.tokens)))
    return np.stack([np.minimum(updated, read), read], 1)


def _mean_weights(batch: Sequence[Pieces]) -> Vectors:
    weights = np.zeros((len(batch), len(batch[0].tokens)), np.float32)
    for row, window in zip(weights, batch, strict=True):
        row[window.first : window.last] = 1 / (window.last - window.first)
    return weights


def _shape(window: Pieces) -> tuple[int, ...]:
    """Its length, and whatever else its budgets depend on."""
    if window.in_full:
        return (len(window.tokens),)
    return len(window.tokens), window.last - window.first, window.has_capital


def _by_text(windows: Iterable[Pieces]) -> list[list[Pieces]]:
    return _grouped(windows, lambda window: window.tokens)


def _grouped(windows: Iterable[Pieces], key: Callable[[Pieces], Hashable]) -> list[list[Pieces]]:
    groups = defaultdict(list)
    for window in windows:
        groups[key(window)].append(window)
    return list(groups.values())


def _in_even_parts(windows: list[Pieces], most: int) -> Iterator[list[Pieces]]:
    """No small batch is left over, since a batch of any size must read all the weights."""
    parts = math.ceil(len(windows) / most)
    return batched(windows, math.ceil(len(windows) / parts))
