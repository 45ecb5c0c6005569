"""What the page is given, whether by the workbench or in a report. web/types.js has the same."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path

from wsdmeta.example import Span
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.formats.tables.kwic import find_kwic
from wsdmeta.lexicography.groups import Grouping
from wsdmeta.lexicon.word import TaughtWord
from wsdmeta.matching.excerpts import whole_words
from wsdmeta.prediction import Prediction
from wsdmeta.tagging.passages import Passage

CONTEXT = 120  # characters on each side of a hit
MOST_COLUMNS = 30
LONGEST_VALUE = 80
FILES_IN_TITLE = 3
Columns = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Line:
    """A use as the concordance shows it. `columns` are those by which it can be filtered."""

    left: str
    hit: str
    right: str
    place: str
    columns: Columns

    @classmethod
    def of(cls, passage: Passage[object], span: Span, columns: Columns) -> "Line":
        text = passage.text
        start, end = span
        first, last = whole_words(text, span, CONTEXT)
        citation = passage.cite(start)
        place = str(replace(citation, file=Path(citation.file).name))
        return cls(text[first:start], text[start:end][:CONTEXT], text[end:last], place, columns)


def columns_of(passage: Passage[object], grouping: Grouping) -> Columns:
    """Its values in the columns that `stats` could count by, other than its text."""
    kwic = find_kwic(list(passage.columns), passage.row.named)
    contexts = (kwic.left, kwic.right) if kwic else ()
    values = grouping.values_of(passage).items()
    kept = [(name, x) for name, x in values if name not in contexts and x != passage.text]
    return tuple((name, value[-LONGEST_VALUE:]) for name, value in kept[:MOST_COLUMNS])


def packed(lines: Iterable[Line]) -> dict[str, object]:
    """Each line is a list, which ends in the index of its columns. Many lines share those."""
    numbers: dict[Columns, int] = {}
    rows = [
        (x.left, x.hit, x.right, x.place, numbers.setdefault(x.columns, len(numbers)))
        for x in lines
    ]
    return {"lines": rows, "columns": list(numbers)}


@dataclass
class Answers:
    """Some fields of a `Prediction`, each for every line. A line that has none yet has None."""

    sense: list[str | None] = field(default_factory=list)
    runner_up: list[str | None] = field(default_factory=list)
    confidence: list[float | None] = field(default_factory=list)
    fit: list[float | None] = field(default_factory=list)
    flag: list[str | None] = field(default_factory=list)
    decided_by: list[str | None] = field(default_factory=list)
    looks_like: list[str | None] = field(default_factory=list)

    @classmethod
    def of(cls, predictions: Sequence[Prediction]) -> "Answers":
        return cls(*([getattr(x, name) for x in predictions] for name in ANSWER_FIELDS))


ANSWER_FIELDS = tuple(each.name for each in fields(Answers))


@dataclass(frozen=True)
class SenseEntry:
    """A sense as the page lists it. `examples` are the uses that teach it."""

    name: str
    definition: str = ""
    examples: int = 0


def sense_entries(word: TaughtWord, order: Sequence[str]) -> list[SenseEntry]:
    definitions = word.definitions
    uses = [taught.sense for taught in word.examples if not taught.is_definition]
    return [SenseEntry(name, definitions.get(name) or "", uses.count(name)) for name in order]


def title_of(corpus: CorpusReader) -> str:
    if corpus.is_standard_input:
        return corpus.name
    title = ", ".join(
        Path(str(given)).name or str(given) for given in corpus.named[:FILES_IN_TITLE]
    )
    if len(corpus.named) > FILES_IN_TITLE:
        title += ", ..."
    return title
