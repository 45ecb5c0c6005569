"""Count a corpus as its passages go by, and then work out its statistics."""

from collections import Counter
from collections.abc import Mapping

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.tables.kwic import find_kwic
from wsdmeta.lexicography.statistics import groups
from wsdmeta.lexicography.statistics.checked_lines import CheckedLines
from wsdmeta.lexicography.statistics.collocates import words_in
from wsdmeta.lexicography.statistics.comparisons import compare
from wsdmeta.lexicography.statistics.notes import notes_on
from wsdmeta.lexicography.statistics.results import Comparison, Share, Statistics, Subcorpus
from wsdmeta.lexicography.statistics.word_tally import WordTally
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.matching.excerpts import sentences_around
from wsdmeta.prediction import Prediction, counted_sense
from wsdmeta.tagging.passages import Passage

MOST_GROUPS = 100_000


class Tally:
    """Its memory grows with the corpus's vocabulary and groups, and not with its length."""

    def __init__(
        self, taught: TaughtWords, grouping: groups.Grouping | None, audit: CheckedLines | None
    ) -> None:
        self._taught = taught
        self._grouping = grouping
        self._audit = audit
        self._failed = 0
        self._is_concordance = False
        self._frequencies: Counter[str] = Counter()
        self._group_words: Counter[str] = Counter()
        self._group_uses: Counter[str] = Counter()
        self._words: dict[str, WordTally] = {}

    def add(self, passage: Passage[Prediction]) -> None:
        if passage.row.error:
            self._failed += 1
            return
        self._is_concordance |= find_kwic(list(passage.columns)) is not None
        group = self._grouping.group_of(passage) if self._grouping else groups.BLANK
        words = words_in(passage.text)
        self._frequencies.update(words)
        self._group_words[group] += len(words)
        self._group_uses[group] += len(passage.uses)
        if len(self._group_words) > MOST_GROUPS:
            cause = f"--by makes more than the limit of {MOST_GROUPS:,} groups."
            raise WsdmetaError(cause, "Count by a column that has fewer values.")
        spans = [use.span for use in passage.uses]
        sentences = sentences_around(passage.text, spans, self._taught.language)
        for use, sentence in zip(passage.uses, sentences, strict=True):
            if use.word not in self._words:
                self._words[use.word] = WordTally(use.word, self._taught)
            self._words[use.word].add(passage, use, sentence, group)
            if self._audit:
                sense = counted_sense(use)
                self._audit.compare(use.word, passage.text, use.span, sense, group)

    def finish(self) -> Statistics:
        if self._grouping:
            self._grouping.require_column()
        for use in self._audit.found() if self._audit else ():
            self._words[use.word].checked.append(use)
        tallies = [self._words[word] for word in sorted(self._words)]
        period_of = groups.periods(self._group_words)
        subcorpora = self._subcorpora(period_of) if self._grouping else {}
        shares: list[Share] = []
        comparisons: list[Comparison] = []
        for tally in tallies:
            words = self._base_of_rates(self._group_words.total())
            shares += tally.shares(None, tally.whole, tally.checked, words)
            by_group = tally.by_group(period_of) if self._grouping else {}
            for group, uses in by_group.items():
                # Only a group's own lines correct it, as the model may err otherwise elsewhere.
                checked = [use for use in tally.checked if period_of[use.group] == group]
                words = self._base_of_rates(subcorpora[group].words)
                shares += tally.shares(group, uses, checked, words)
            comparisons += compare(tally.word, by_group)
        collocates = [found for tally in tallies for found in tally.collocates(self._frequencies)]
        return Statistics(
            words=self._group_words.total(),
            uses=self._group_uses.total(),
            failed=self._failed,
            by=self._grouping.by if self._grouping else None,
            groups=list(subcorpora.values()),
            shares=shares,
            comparisons=comparisons,
            collocates=sorted(collocates, key=lambda collocate: -collocate.score),
            quotations=[quotation for tally in tallies for quotation in tally.quotations()],
            notes=list(notes_on(shares, comparisons, audited=self._audit is not None)),
        )

    def _base_of_rates(self, words: int) -> int | None:
        return None if self._is_concordance else words

    def _subcorpora(self, period_of: Mapping[str, str]) -> dict[str, Subcorpus]:
        words: Counter[str] = Counter()
        uses: Counter[str] = Counter()
        for group, period in period_of.items():
            words[period] += self._group_words[group]
            uses[period] += self._group_uses[group]
        timed = groups.are_times(words)
        return {
            name: Subcorpus(name, words[name], uses[name], groups.year_of(name) if timed else None)
            for name in sorted(words, key=groups.natural_order)
        }
