"""Carry a file's definitions of short forms to its other rows, if it is one connected text."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import groupby

from wsdmeta.acronyms.definitions import Definition, bare, find_definitions
from wsdmeta.acronyms.long_forms import key_of, mean_the_same
from wsdmeta.example import Example
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.formats.rows import Defined, Row

SECTION = 300_000
"""The characters of a file that are read ahead, since a caption may define what came before it."""
CONTEXT = 800  # characters on each side of a definition
LONG_WORD = re.compile(r"[^\W\d_]{6,}")
RECENT_WORDS = 100
ENOUGH_WORDS = 2000
USUAL_COHESION = 0.14
"""What is assumed at first. Unrelated lines have about half of this, and articles twice as much."""
DISPUTED_COHESION = 0.12
"""The most that counts in a file that gives a short form two meanings, as a collection may."""
FEWEST_LISTED = 5


@dataclass(frozen=True)
class FileDefinitions:
    """`shorts` are the `bare` forms of the words whose definitions matter."""

    shorts: Set[str]
    language: str

    def added_to(self, rows: Iterable[Row], corpus: CorpusReader) -> Iterator[Row]:
        """The rows, each with what its file defines. A pipe is not read ahead."""
        if not self.shorts:
            yield from rows
            return
        for _, of_file in groupby(rows, key=lambda row: (row.file, row.fields.get("doc_id"))):
            file = FileSoFar(self)
            for section in _sections(of_file, SECTION if corpus.size else 0):
                if not section[0].stands_alone:
                    file.read(section)
                yield from section


def _sections(rows: Iterable[Row], most: int) -> Iterator[list[Row]]:
    section: list[Row] = []
    characters = 0
    for row in rows:
        section.append(row)
        characters += 1 + len(_text(row))
        if characters > most or row.stands_alone:
            yield section
            section = []
            characters = 0
    if section:
        yield section


def _text(row: Row) -> str:
    return "" if row.stands_alone or row.error else row.text() or ""


class FileSoFar:
    """What a file has defined, and how well its rows hang together."""

    def __init__(self, wanted: FileDefinitions) -> None:
        self._wanted = wanted
        self._uses: dict[str, Example] = {}
        self._disputed: set[str] = set()
        self._rows: Counter[str] = Counter()
        self._rows_with: Counter[str] = Counter()
        self._recent: deque[str] = deque(maxlen=RECENT_WORDS)
        self._words = RECENT_WORDS
        self._repeated = USUAL_COHESION * RECENT_WORDS

    def read(self, rows: Sequence[Row]) -> None:
        """Give each row the last definitions before it, or else the first ones after it."""
        texts = list(map(_text, rows))
        defined = [dict(self._defined_in(text)) for text in texts]
        for short, use in (pair for own in defined for pair in own.items()):
            first = self._uses.setdefault(short, use)
            if not mean_the_same(key_of(str(first.label)), key_of(str(use.label))):
                self._disputed.add(short)
        if not self._uses:
            return
        for text in filter(str.strip, texts):
            self._count(text)
        known = {short: self._weighed(short, use) for short, use in self._uses.items()}
        for row, own in zip(rows, defined, strict=True):
            row.defined = known
            if own:
                self._uses |= own
                known = known | {short: self._weighed(short, use) for short, use in own.items()}

    def _defined_in(self, text: str) -> Iterator[tuple[str, Example]]:
        for definition in find_definitions(text, self._wanted.language, self._wanted.shorts):
            yield bare(definition.written), _defined_use(definition, text)

    def _count(self, text: str) -> None:
        """Cohesion is the share of a row's long words that the rows just before it had too."""
        self._rows.update(self._uses.keys())
        self._rows_with.update(short for short, use in self._uses.items() if use.target in text)
        if self._words < ENOUGH_WORDS:
            words = dict.fromkeys(LONG_WORD.findall(text.lower()))
            if self._recent:
                self._words += len(words)
                self._repeated += len(words.keys() & self._recent)
            self._recent.extend(words)

    def _weighed(self, short: str, use: Example) -> Defined:
        """A file that has the short form in every row is a list of its uses."""
        if self._rows_with[short] == self._rows[short] >= FEWEST_LISTED:
            return Defined(use, 0.0)
        cohesion = self._repeated / self._words
        return Defined(
            use, min(cohesion, DISPUTED_COHESION) if short in self._disputed else cohesion
        )


def _defined_use(definition: Definition, text: str) -> Example:
    first = max(0, definition.span[0] - CONTEXT)
    start = text.rindex(definition.written, *definition.span) - first
    span = start, start + len(definition.written)
    return Example(text[first : definition.span[1] + CONTEXT], span, definition.long)
