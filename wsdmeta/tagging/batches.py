"""From rows to results in bounded memory, reading and writing while the encoder works."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from wsdmeta.formats.reading import Corpus, Reading
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Row
from wsdmeta.inference.model import Spread
from wsdmeta.lexicon.lexicon import Target
from wsdmeta.prediction import Prediction
from wsdmeta.progress import Report
from wsdmeta.tagging.journal import Journal
from wsdmeta.tagging.tagger import Tagger

# A batch has many windows of each length, yet is small enough to move the progress bar.
BATCH_TARGETS, BATCH_ROWS, BATCH_CHARACTERS = 512, 4000, 2_000_000


@dataclass(frozen=True)
class Batch:
    """`position` is how many bytes of the corpus had been read at its end."""

    results: list[Result]
    had_text: bool
    position: int


@dataclass
class Pending:
    """Rows whose targets have been found."""

    rows: list[tuple[Row, str | None, int]] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)

    def add(self, row: Row, tagger: Tagger, how: Reading) -> None:
        text, targets = tagger.targets_of(row, how)
        self.rows.append((row, text, len(targets)))
        self.targets += targets

    def parts(self) -> Iterator[Sequence[Target]]:
        """One long row may have any number of targets."""
        step = 2 * BATCH_TARGETS
        return (self.targets[i : i + step] for i in range(0, len(self.targets) or 1, step))

    def batch(self, predictions: Iterable[Prediction], position: int) -> Batch:
        rest = iter(predictions)
        results = [
            Result(row, text or "", list(islice(rest, count)), row.error)
            for row, text, count in self.rows
        ]
        return Batch(results, any(text is not None for _, text, _ in self.rows), position)


def size_of(row: Row) -> int:
    return len(row.source or "") or sum(len(str(value)) for value in row.fields.values())


@dataclass(frozen=True)
class LocalEngine:
    tagger: Tagger
    journal: Journal
    spread: Spread
    report: Report

    def __call__(self, rows: Iterable[Row], corpus: Corpus) -> Iterator[Batch]:
        """A batch is finished only once the next has begun, unless a pipe has no more for now."""
        earlier: list[Callable[[], Batch]] = []
        for pending, last in self._pending(rows, corpus):
            *many, final = pending.parts()
            if many:  # the journal must get its answers in order
                yield from [finish() for finish in earlier]
                earlier = []
            done = [found for part in many for found in self._start(part)()]
            now = partial(_finish, pending, done, self._start(final), corpus.position)
            yield from (finish() for finish in earlier)
            earlier = [] if last else [now]
            if last:
                yield now()
                sys.stdout.flush()

    def _start(self, targets: Sequence[Target]) -> Callable[[], list[Prediction]]:
        return self.journal.start(
            targets, partial(self.tagger.start, spread=self.spread, report=self.report)
        )

    def _pending(self, rows: Iterable[Row], corpus: Corpus) -> Iterator[tuple[Pending, bool]]:
        """With whether it is the last for now."""
        pending, size = Pending(), 0
        for row in rows:
            pending.add(row, self.tagger, corpus.how)
            size += size_of(row)
            full = len(pending.targets) >= BATCH_TARGETS or len(pending.rows) >= BATCH_ROWS
            if (waiting := corpus.waiting) or full or size >= BATCH_CHARACTERS:
                yield pending, waiting
                pending, size = Pending(), 0
        yield pending, True


def _finish(
    pending: Pending, done: list[Prediction], rest: Callable[[], list[Prediction]], position: int
) -> Batch:
    return pending.batch(done + rest(), position)
