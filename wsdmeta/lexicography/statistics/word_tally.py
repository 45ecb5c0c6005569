"""All that is counted about the uses of one word."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from wsdmeta.example import Span
from wsdmeta.lexicography.statistics.checked_lines import CheckedUse, taught_lines
from wsdmeta.lexicography.statistics.collocates import Neighbours
from wsdmeta.lexicography.statistics.groups import natural_order
from wsdmeta.lexicography.statistics.intervals import prediction_powered
from wsdmeta.lexicography.statistics.quotations import Candidates
from wsdmeta.lexicography.statistics.results import Collocate, Quotation, Share
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.metrics import wilson
from wsdmeta.prediction import NO_SENSE, Prediction, counted_sense
from wsdmeta.tagging.passages import Passage

FEWEST_CHECKS = 20  # with fewer, a single line would swing a share by many points
DECIMALS = 6  # so that rounding a figure again for print gives the right digits
SPACES = re.compile(r"\s+")


class WordTally:
    """Is shown each use of a word.

    Attributes:
        whole: the uses by sense.
        checked: those that are in the audit.
    """

    def __init__(self, word: str, taught: TaughtWords) -> None:
        self.word = word
        self.whole: Counter[str] = Counter()
        self.checked: list[CheckedUse] = []
        self._taught_senses = taught[word].senses if word in taught else []
        self._by_group: Counter[tuple[str, str]] = Counter()
        self._definitions: dict[str, str | None] = {}
        self._neighbours = Neighbours(word)
        examples = taught_lines(taught, word)
        self._candidates: dict[str, Candidates] = defaultdict(lambda: Candidates(examples))

    def add(
        self, passage: Passage[Prediction], found: Prediction, sentence: Span, group: str
    ) -> None:
        sense = counted_sense(found)
        self.whole[sense] += 1
        self._by_group[group, sense] += 1
        self._definitions[found.sense] = found.definition
        left, target, right = _sentence_parts(passage.text, sentence, found.span)
        self._neighbours.add(sense, left, target, right)
        if found.flag == "ok":
            span = len(left), len(left + target)
            cited = passage.cite(found.start)
            quotation = Quotation(
                self.word, sense, left + target + right, *span, cited.file, cited.line, str(cited)
            )
            self._candidates[sense].add(quotation, found.confidence * found.fit)

    def senses(self) -> list[str]:
        """Those that were taught, found or named in the audit. The commonest come first."""
        senses = {*self._taught_senses, *self.whole, *(use.check.true for use in self.checked)}
        return sorted(senses, key=lambda sense: (sense == NO_SENSE, -self.whole[sense], sense))

    def by_group(self, period_of: Mapping[str, str]) -> dict[str, Counter[str]]:
        """The uses by sense in each group that has any, once dates are merged into periods."""
        groups: dict[str, Counter[str]] = defaultdict(Counter)
        for (group, sense), uses in self._by_group.items():
            groups[period_of[group]][sense] += uses
        return {group: groups[group] for group in sorted(groups, key=natural_order)}

    def shares(
        self,
        group: str | None,
        uses: Counter[str],
        checked: Sequence[CheckedUse],
        words: int | None,
    ) -> Iterator[Share]:
        """Each sense's share of the `uses` in one group, which has so many running `words`."""
        total = uses.total()
        checks = [use.check for use in checked] if len(checked) >= FEWEST_CHECKS else []
        for sense in self.senses():
            if checks:
                estimate = prediction_powered(sense, uses, checks)
            else:
                estimate = wilson(uses[sense] / total, total)
            rate = round(estimate.share * total / words * 1e6, DECIMALS) if words else None
            yield Share(
                word=self.word,
                sense=sense,
                group=group,
                uses=uses[sense],
                share=round(estimate.share, DECIMALS),
                low=round(estimate.low, DECIMALS),
                high=round(estimate.high, DECIMALS),
                per_million=rate,
                checked=len(checks),
                definition=self._definitions.get(sense),
            )

    def collocates(self, frequencies: Counter[str]) -> Iterator[Collocate]:
        for sense in self.senses():
            if sense != NO_SENSE:
                yield from self._neighbours.collocates(sense, frequencies)

    def quotations(self) -> Iterator[Quotation]:
        for sense in self.senses():
            yield from self._candidates[sense].chosen()


def _sentence_parts(text: str, sentence: Span, span: Span) -> tuple[str, str, str]:
    """The sentence before the use, the use, and the rest, each with single spaces."""
    first, last = sentence
    start, end = span
    left, target, right = (
        SPACES.sub(" ", part) for part in (text[first:start], text[start:end], text[end:last])
    )
    return left, target, right
