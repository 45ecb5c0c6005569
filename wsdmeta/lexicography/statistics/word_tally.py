"""All that is counted about the uses of one word, as they go by."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wsdmeta.example import Span
from wsdmeta.formats.roles import find_field
from wsdmeta.lexicography.statistics.checked_lines import CheckedLine
from wsdmeta.lexicography.statistics.collocates import Neighbours
from wsdmeta.lexicography.statistics.quotations import Candidates
from wsdmeta.lexicography.statistics.results import Collocate, Lookalike, Quotation
from wsdmeta.lexicography.statistics.significance import Counts
from wsdmeta.lexicon.word import TaughtWord
from wsdmeta.prediction import NO_SENSE, Prediction
from wsdmeta.tagging.passages import Passage

SPACES = re.compile(r"\s+")
AUTHOR_HEADINGS = ("author", "speaker", "writer", "creator")
UNKNOWN = -1
MOST_LOOKALIKES = 5


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a passage is from. The first three are numbers that stand for names."""

    value: int
    document: int
    file: int
    year: int | None


@dataclass(frozen=True)
class Uses:
    """Each of a word's uses, in the corpus's order. A sense is its index in `WordTally.senses`.

    Attributes:
        values, documents, files: as in `Origin`.
        tagged: the sense that it got, from the model or from a label.
        labelled: 1 if from a label.
        true: the sense that the user gave it, in a label or an audit, or `UNKNOWN`.
    """

    values: Counts
    documents: Counts
    files: Counts
    tagged: Counts
    labelled: Counts
    true: Counts


class WordTally:
    """Is shown each use of a word, and keeps a few numbers of it.

    Attributes:
        lines: those of the audit, each with the index of the first use that it was found at.
    """

    def __init__(self, word: TaughtWord) -> None:
        self.word = word.name
        self.lines: dict[CheckedLine, int] = {}
        self.definitions: dict[str, str | None] = dict(word.definitions)
        self._taught = word.senses
        self._numbers = {sense: number for number, sense in enumerate(self._taught)}
        self._uses = array("i")
        self._counts: Counter[str] = Counter()
        self._lookalikes: Counter[str] = Counter()
        self._neighbours = Neighbours(word.name)
        examples = [taught for taught in word.examples if not taught.is_definition]
        self._candidates: dict[str, Candidates] = defaultdict(lambda: Candidates(examples))

    def add(
        self,
        passage: Passage[Prediction],
        found: Prediction,
        sentence: Span,
        origin: Origin,
        line: CheckedLine | None,
    ) -> None:
        is_labelled = found.decided_by == "label"
        sense = line.sense if line and not is_labelled else found.sense
        if line:
            self.lines.setdefault(line, self._counts.total())
        self._counts[found.sense] += 1
        true = self._number(sense) if line or is_labelled else UNKNOWN
        self._uses.extend((origin.value, origin.document, origin.file))
        self._uses.extend((self._number(found.sense), is_labelled, true))
        if found.looks_like and sense == NO_SENSE:
            self._lookalikes[found.looks_like] += 1
        if found.definition:
            self.definitions[found.sense] = found.definition
        parts = _sentence_parts(passage.text, sentence, found.span)
        self._neighbours.add(sense, *parts)
        if sense != NO_SENSE and (line or found.flag == "ok"):
            quotation = _quotation(passage, found, sense, parts, origin.year)
            self._candidates[sense].add(quotation, 1 if line else found.confidence * found.fit)

    def _number(self, sense: str) -> int:
        return self._numbers.setdefault(sense, len(self._numbers))

    @property
    def senses(self) -> list[str]:
        """The taught ones in the user's order, and then any others, the commonest first."""
        others = [sense for sense in self._numbers if sense not in self._taught]
        return [*self._taught, *sorted(others, key=lambda x: (x == NO_SENSE, -self._counts[x], x))]

    def uses(self) -> Uses:
        columns = np.array(self._uses, np.int64).reshape(self._counts.total(), -1).T
        values, documents, files, tagged, labelled, true = columns
        places = {sense: place for place, sense in enumerate(self.senses)}
        indices = np.array([*(places[sense] for sense in self._numbers), UNKNOWN])
        return Uses(values, documents, files, indices[tagged], labelled, indices[true])

    def collocates(self, frequencies: Counter[str]) -> Iterator[Collocate]:
        for sense in self.senses:
            if sense != NO_SENSE:
                yield from self._neighbours.collocates(sense, frequencies)

    def lookalikes(self) -> Iterator[Lookalike]:
        for meaning, uses in self._lookalikes.most_common(MOST_LOOKALIKES):
            yield Lookalike(self.word, meaning, uses)

    def quotations(self) -> Iterator[Quotation]:
        for sense in self.senses:
            yield from self._candidates[sense].chosen()


def _sentence_parts(text: str, sentence: Span, span: Span) -> tuple[str, str, str]:
    """The sentence before the use, the use, and the rest, each with single spaces."""
    first, last = sentence
    start, end = span
    left, target, right = (
        SPACES.sub(" ", part) for part in (text[first:start], text[start:end], text[end:last])
    )
    return left, target, right


def _quotation(
    passage: Passage[Prediction],
    found: Prediction,
    sense: str,
    parts: tuple[str, str, str],
    year: int | None,
) -> Quotation:
    def cell(*headings: str) -> str | None:
        names = filter(None, (find_field(cells, heading) for heading in headings))
        return next(filter(None, (cells[name].strip() for name in names)), None)

    cells = passage.cells
    author = cell(*AUTHOR_HEADINGS)
    title = cell("title")
    cited = passage.cite(found.start)
    work = ", ".join(str(part) for part in (author, title, year) if part)
    left, target, _ = parts
    return Quotation(
        word=found.word,
        sense=sense,
        sentence="".join(parts),
        start=len(left),
        end=len(left + target),
        file=cited.file,
        line=cited.line,
        source=f"{work}; {cited}" if work else str(cited),
        author=author,
        title=title,
        year=year,
    )
