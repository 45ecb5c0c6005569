"""Gather rows into batches of bounded size."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from wsdmeta.formats.rows import Row

# A batch has many windows of each length, yet is small enough to move the progress bar.
BATCH_TARGETS = 512
BATCH_ROWS = 4000
BATCH_CHARACTERS = 2_000_000
T = TypeVar("T")


class Reader(Protocol):
    """Where rows are coming from."""

    @property
    def position(self) -> int:
        """How many bytes have been read."""

    @property
    def waiting(self) -> bool:
        """Whether asking for another row might block, as a pipe may."""


@dataclass(frozen=True, slots=True)
class Found(Generic[T]):
    """A row, its text if it has one, and what is to be judged in it."""

    row: Row
    text: str | None = None
    targets: Sequence[T] = ()


@dataclass(frozen=True)
class Batch(Generic[T]):
    """Targets to judge together, and the rows that have all their answers after that.

    `position` and `waiting` are the reader's, at the end of the batch.
    """

    targets: Sequence[T]
    rows: Sequence[Found[T]]
    position: int
    waiting: bool


def in_batches(
    rows: Iterable[Found[T]], reader: Reader, most_rows: int = BATCH_ROWS
) -> Iterator[Batch[T]]:
    """A batch ends when it is full, or when the reader has no more rows for now."""
    gathered: list[Found[T]] = []
    targets: list[T] = []
    characters = 0
    for found in rows:
        gathered.append(found)
        targets += found.targets
        characters += _characters(found.row)
        if (
            reader.waiting
            or len(targets) >= BATCH_TARGETS
            or len(gathered) >= most_rows
            or characters >= BATCH_CHARACTERS
        ):
            yield from _split(targets, gathered, reader)
            gathered = []
            targets = []
            characters = 0
    if gathered:
        yield from _split(targets, gathered, reader)


def _split(targets: list[T], rows: list[Found[T]], reader: Reader) -> Iterator[Batch[T]]:
    """One long row may have any number of targets. The rows then go with the last of them."""
    most = 2 * BATCH_TARGETS
    first = 0
    while len(targets) - first > most:
        yield Batch(targets[first : first + most], [], reader.position, waiting=False)
        first += most
    yield Batch(targets[first:], rows, reader.position, reader.waiting)


def _characters(row: Row) -> int:
    return len(row.source or "") or sum(len(str(value)) for value in row.fields.values())
