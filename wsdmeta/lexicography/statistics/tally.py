"""Count a corpus as its passages go by, and then work out its statistics."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.tables.kwic import find_kwic
from wsdmeta.lexicography.dates import Years
from wsdmeta.lexicography.groups import BLANK, Group, Grouping, document_of
from wsdmeta.lexicography.statistics.checked_lines import CheckedLines
from wsdmeta.lexicography.statistics.collocates import words_in
from wsdmeta.lexicography.statistics.notes import notes_on
from wsdmeta.lexicography.statistics.results import Statistics, Subcorpus
from wsdmeta.lexicography.statistics.shares import Division, WordShares
from wsdmeta.lexicography.statistics.word_tally import Origin, WordTally
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.matching.excerpts import sentences_around
from wsdmeta.prediction import Prediction
from wsdmeta.tagging.passages import Passage

MOST_GROUPS = 100_000


class RunningWords:
    """What is counted of a corpus whatever its senses are.

    Attributes:
        values: a number for each value of the grouping.
    """

    def __init__(self, grouping: Grouping | None) -> None:
        self.grouping = grouping
        self.failed = 0
        self.is_concordance = False
        self.frequencies: Counter[str] = Counter()
        self.by_value: Counter[str] = Counter()
        self.values: dict[str, int] = {}

    def value_of(self, passage: Passage[object]) -> str:
        return self.grouping.value_of(passage) if self.grouping else BLANK

    def add(self, passage: Passage[object]) -> None:
        if passage.row.error:
            self.failed += 1
            return
        self.is_concordance |= find_kwic(list(passage.columns)) is not None
        value = self.value_of(passage)
        self.values.setdefault(value, len(self.values))
        if len(self.values) > MOST_GROUPS:
            cause = f"--by makes more than the limit of {MOST_GROUPS:,} groups."
            raise WsdmetaError(cause, "Count by a column that has fewer values.")
        words = words_in(passage.text)
        self.frequencies.update(words)
        self.by_value[value] += len(words)


class Tally:
    """Its memory grows with the corpus's vocabulary, and by 24 bytes for each use."""

    def __init__(
        self,
        taught: TaughtWords,
        files: Sequence[str],
        running: RunningWords,
        audit: CheckedLines | None = None,
    ) -> None:
        self._taught = taught
        self._years = Years(files)
        self._running = running
        self._grouping = running.grouping
        self._audit = audit
        self._rows = 0
        self._value_uses: Counter[str] = Counter()
        self._documents: dict[str, int] = {}
        self._files: dict[str, int] = {}
        self._words: dict[str, WordTally] = {}

    def add(self, passage: Passage[Prediction]) -> None:
        self._running.add(passage)
        self.add_uses(passage)

    def add_uses(self, passage: Passage[Prediction]) -> None:
        """Count a passage whose running words have been counted."""
        if passage.uses and not passage.row.error:
            self._rows += 1
            value = self._running.value_of(passage)
            self._value_uses[value] += len(passage.uses)
            self._count(passage, self._origin(passage, value))

    def _origin(self, passage: Passage[Prediction], value: str) -> Origin:
        file = passage.cite().file
        document = document_of(passage)
        return Origin(
            value=self._running.values[value],
            document=self._documents.setdefault(document, self._rows) if document else self._rows,
            file=self._files.setdefault(file, len(self._files)),
            year=self._years.of(passage.cells, file),
        )

    def _count(self, passage: Passage[Prediction], origin: Origin) -> None:
        spans = [use.span for use in passage.uses]
        sentences = sentences_around(passage.text, spans, self._taught.language)
        for use, sentence in zip(passage.uses, sentences, strict=True):
            if use.word not in self._words:
                self._words[use.word] = WordTally(self._taught.or_untaught(use.word))
            line = self._audit.find(use.word, passage.text, use.span) if self._audit else None
            self._words[use.word].add(passage, use, sentence, origin, line)

    def finish(self) -> Statistics:
        if self._grouping:
            self._grouping.require_column()
        if self._audit:
            self._audit.require_found()
        subcorpora, division = self._divide()
        tallies = [self._words[word] for word in sorted(self._words)]
        figures = [WordShares(tally, division) for tally in tallies]
        shares = [share for word in figures for share in word.shares()]
        comparisons = [test for word in figures for test in word.comparisons()]
        collocates = [
            found for tally in tallies for found in tally.collocates(self._running.frequencies)
        ]
        return Statistics(
            words=self._running.by_value.total(),
            uses=self._value_uses.total(),
            failed=self._running.failed,
            by=self._grouping.by if self._grouping else None,
            groups=subcorpora if self._grouping else [],
            shares=shares,
            comparisons=comparisons,
            collocates=sorted(collocates, key=lambda collocate: -collocate.score),
            lookalikes=[meaning for tally in tallies for meaning in tally.lookalikes()],
            quotations=[quotation for tally in tallies for quotation in tally.quotations()],
            notes=list(notes_on(shares, comparisons, audited=self._audit is not None)),
        )

    def _divide(self) -> tuple[list[Subcorpus], Division]:
        group_of = (
            self._grouping.groups(self._running.values) if self._grouping else {BLANK: Group(BLANK)}
        )
        words: Counter[Group] = Counter()
        uses: Counter[Group] = Counter()
        for value, group in group_of.items():
            words[group] += self._running.by_value[value]
            uses[group] += self._value_uses[value]
        numbers = {group: number for number, group in enumerate(words)}
        division = Division(
            names=[group.name for group in words] if self._grouping else [None],
            words=None if self._running.is_concordance else list(words.values()),
            group_of=np.array(
                [numbers[group_of[value]] for value in self._running.values], np.int64
            ),
            files=list(self._files),
            audit=self._audit.path if self._audit else "",
        )
        return [Subcorpus(x.name, words[x], uses[x], x.year) for x in words], division
