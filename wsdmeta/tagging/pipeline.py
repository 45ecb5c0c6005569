"""The way that every row goes: read, find, embed, judge, write.

`annotate`, `classify` and each Ray worker all call `tag_rows`, with a `Job` for the steps.
"""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from wsdmeta.formats.reading import Corpus, Opened
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Row
from wsdmeta.inference.model import Embedding, Model, Vectors, Workers
from wsdmeta.tagging.batches import Batch, Found, Reader, in_batches

T = TypeVar("T")
Answer = TypeVar("Answer")


class Job(Protocol[T, Answer]):
    """What to look for in a row, and how to answer it. `batch_rows` is the most in a batch."""

    model: Model
    batch_rows: int

    def find(self, row: Row) -> Found[T]:
        """A fault becomes the row's `error`."""

    def embed(self, targets: Sequence[T], workers: Workers) -> Embedding: ...

    def judge(self, targets: Sequence[T], vectors: Vectors, workers: Workers) -> list[Answer]: ...

    def result(self, found: Found[T], answers: list[Answer]) -> Result: ...


@dataclass(frozen=True)
class Tagged:
    """A batch of results. `position` is how many bytes of the corpus had been read at its end."""

    results: list[Result]
    had_text: bool
    position: int


def tag_rows(
    rows: Iterable[Row], reader: Reader, job: Job[T, Answer]
) -> Generator[Tagged, None, None]:
    """Yield the rows' results in order, for the caller to write. Closing it stops the workers."""
    answers: deque[Answer] = deque()
    with job.model.workers() as workers:
        batches = in_batches(map(job.find, rows), reader, job.batch_rows)
        started = ((batch, job.embed(batch.targets, workers)) for batch in batches)
        for batch, embedding in _one_ahead(started):
            answers += job.judge(batch.targets, embedding.result(), workers)
            results = [
                job.result(found, [answers.popleft() for _ in found.targets])
                for found in batch.rows
            ]
            had_text = any(found.text is not None for found in batch.rows)
            yield Tagged(results, had_text, batch.position)


def _one_ahead(
    started: Iterable[tuple[Batch[T], Embedding]],
) -> Iterator[tuple[Batch[T], Embedding]]:
    """Hold each batch until the next has started, so that the workers never run out of work.

    Nothing is held while a pipe is silent, since its writer may be waiting for the answers.
    """
    held = None
    for batch, embedding in started:
        if held:
            yield held
        held = batch, embedding
        if batch.waiting:
            yield held
            held = None
    if held:
        yield held


class Engine(Protocol):
    """Where the tagging is done: in this process, or on Ray."""

    def tag(self, corpus: Corpus) -> AbstractContextManager[tuple[Opened, Iterator[Tagged]]]:
        """Open the corpus, and give its format and its results, which come as they are read."""


@dataclass(frozen=True)
class LocalEngine:
    job: Job[Any, Any]

    @contextmanager
    def tag(self, corpus: Corpus) -> Iterator[tuple[Opened, Iterator[Tagged]]]:
        with corpus.open() as opened:
            tagged = tag_rows(opened.document.rows, corpus, self.job)
            with closing(tagged):
                yield opened, tagged
