"""The one loop over a corpus. Every command reads through it, so they all get the same passages.

For example:
    loop = CorpusLoop(read_corpus(paths, {}))
    for passage in loop.with_senses(tagger):
        for use in passage.uses:
            print(passage.cite(use.start), use.sense)
"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Never, TypeVar

from wsdmeta.errors import OnError, WsdmetaError, warn
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.formats.rows import Row
from wsdmeta.lexicon.sources import Target
from wsdmeta.matching.finder import Occurrence
from wsdmeta.prediction import Prediction
from wsdmeta.progress import Report, silent
from wsdmeta.tagging.file_definitions import FileDefinitions
from wsdmeta.tagging.passages import Passage
from wsdmeta.tagging.pipeline import Batch, in_batches, tag_rows
from wsdmeta.tagging.sense_job import SenseJob
from wsdmeta.tagging.tagger import Tagger
from wsdmeta.tagging.targets import UseFinder, find_uses, passage_of

T = TypeVar("T")
Found = TypeVar("Found", bound=Target | Occurrence)
UNJUDGED_ROWS = 100
"""A batch that no model reads is small, since rows that are kept slow the garbage collector."""


@dataclass(frozen=True)
class CorpusLoop:
    """A corpus, and who is told of its bad rows and its progress. Memory does not grow with it.

    A bad row is still passed on, with its error and no uses. Without `on_error`, it is a warning.
    """

    corpus: CorpusReader
    on_error: OnError | None = None
    report: Report = silent

    def texts(self) -> Iterator[Passage[Never]]:
        """The passages, with no uses looked for."""
        return self._read(passage_of(row, self.corpus.how) for row in self.corpus.rows())

    def with_uses(self, finder: UseFinder[Found]) -> Iterator[Passage[Found]]:
        """The passages with their uses, none of which is judged."""
        return self._read(find_uses(row, self.corpus.how, finder) for row in self._rows(finder))

    def with_senses(self, tagger: Tagger) -> Iterator[Passage[Prediction]]:
        """The passages with a sense for each use."""
        job = SenseJob(tagger, self.corpus.how, report=self.report)
        with closing(tag_rows(self._rows(tagger), self.corpus, job)) as batches:
            yield from self.over(batches, "Tagging")

    def _rows(self, finder: UseFinder[Found]) -> Iterator[Row]:
        definitions = FileDefinitions(finder.short_forms, finder.language)
        return definitions.added_to(self.corpus.rows(), self.corpus)

    def _read(self, passages: Iterable[Passage[T]]) -> Iterator[Passage[T]]:
        batches = in_batches(passages, self.corpus, UNJUDGED_ROWS)
        return self.over(batches, "Reading")

    def over(
        self, batches: Iterable[Batch[T]], doing: str, *, is_whole: bool = True
    ) -> Iterator[Passage[T]]:
        """The passages of the corpus's batches, wherever those were made.

        Unless it `is_whole`, it is one file of a folder, and may have no text.
        """
        rows = 0
        had_text = False
        self._show_progress(doing, 0, rows)
        for batch in batches:
            self._show_progress(doing, batch.position, rows)
            for passage in batch.passages:
                rows += 1
                had_text |= passage.has_text
                if passage.row.error:
                    self.tell(passage.row.error.at(passage.row.place))
                if self.corpus.metadata:
                    self.corpus.metadata.join(passage.row, passage.cite().file)
                yield passage
            sys.stdout.flush()  # whoever feeds a pipe may be waiting for these
        if is_whole and rows and not had_text:
            remedy = "Check its format, or name the field of texts with --text-column."
            raise WsdmetaError("no row of this file has a text to tag.", remedy, self.corpus.name)
        if is_whole:
            self.warn_of_gaps()

    def warn_of_gaps(self) -> None:
        """Name the files that the metadata lacks, and those that only it has."""
        if self.corpus.metadata:
            self.corpus.metadata.warn_of_gaps(self.corpus.files)

    def tell(self, error: WsdmetaError) -> None:
        """Say that a row or a file has failed."""
        if self.on_error:
            self.on_error(error)
        else:
            warn(error.with_flags)

    def _show_progress(self, doing: str, position: int, rows: int) -> None:
        if self.corpus.size:
            self.report(doing, min(position, self.corpus.size), self.corpus.size)
        elif rows:
            self.report(f"{doing}, after {rows:,} rows", rows, None)
