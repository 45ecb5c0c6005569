"""The way that every row goes: find, embed, judge, in batches of bounded size.

Each command that gives answers, and each Ray worker, calls `tag_rows` with a `Job` for the steps.
"""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from wsdmeta.formats.rows import Row
from wsdmeta.inference.model import BATCH_USES, Embedding, Model, Vectors, Workers
from wsdmeta.tagging.passages import Passage

BATCH_ROWS = 4000
BATCH_CHARACTERS = 2_000_000
T = TypeVar("T")
Answer = TypeVar("Answer")
Answer_co = TypeVar("Answer_co", covariant=True)


class ReadingState(Protocol):
    """Where rows are coming from."""

    @property
    def position(self) -> int:
        """How many bytes have been read."""

    @property
    def waiting(self) -> bool:
        """Whether asking for another row might block, as a pipe may."""


@dataclass(frozen=True)
class Batch(Generic[T]):
    """Uses to judge together, and the passages that have all their answers after that.

    `position` and `waiting` are the reading's, at the end of the batch.
    """

    uses: Sequence[T]
    passages: Sequence[Passage[T]]
    position: int
    waiting: bool


class Job(Protocol[T, Answer_co]):
    """What to look for in a row, and how to answer it. `batch_rows` is the most in a batch."""

    model: Model
    batch_rows: int

    def find(self, row: Row) -> Passage[T]:
        """A fault becomes the row's `error`."""

    def embed(self, targets: Sequence[T], workers: Workers) -> Embedding: ...

    def judge(
        self, targets: Sequence[T], vectors: Vectors, workers: Workers
    ) -> Sequence[Answer_co | None]:
        """None is for a target that turns out to be no use."""


def tag_rows(
    rows: Iterable[Row], state: ReadingState, job: Job[T, Answer]
) -> Generator[Batch[Answer], None, None]:
    """Yield the rows in order, with answers for their uses. Closing it stops the workers."""
    unclaimed: deque[Answer | None] = deque()
    with job.model.workers() as workers:
        batches = in_batches(map(job.find, rows), state, job.batch_rows)
        started = ((batch, job.embed(batch.uses, workers)) for batch in batches)
        for batch, embedding in _one_ahead(started):
            answers = job.judge(batch.uses, embedding.result(), workers)
            unclaimed += answers
            passages = [
                Passage(x.row, x.text, _given(unclaimed.popleft() for _ in x.uses), x.has_text)
                for x in batch.passages
            ]
            yield Batch(_given(answers), passages, batch.position, batch.waiting)


def _given(answers: Iterable[Answer | None]) -> list[Answer]:
    return [answer for answer in answers if answer is not None]


def in_batches(
    passages: Iterable[Passage[T]], state: ReadingState, most_rows: int = BATCH_ROWS
) -> Iterator[Batch[T]]:
    """A batch ends when it is full, or when there are no more rows for now."""
    gathered: list[Passage[T]] = []
    uses: list[T] = []
    characters = 0
    for passage in passages:
        gathered.append(passage)
        uses += passage.uses
        characters += passage.row.characters
        if (
            state.waiting
            or len(uses) >= BATCH_USES
            or len(gathered) >= most_rows
            or characters >= BATCH_CHARACTERS
        ):
            yield from _split(uses, gathered, state)
            gathered = []
            uses = []
            characters = 0
    if gathered:
        yield from _split(uses, gathered, state)


def _split(uses: list[T], passages: list[Passage[T]], state: ReadingState) -> Iterator[Batch[T]]:
    """One long row may have any number of uses. The passages then go with the last of them."""
    most = 2 * BATCH_USES
    first = 0
    while len(uses) - first > most:
        yield Batch(uses[first : first + most], [], state.position, waiting=False)
        first += most
    yield Batch(uses[first:], passages, state.position, state.waiting)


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
