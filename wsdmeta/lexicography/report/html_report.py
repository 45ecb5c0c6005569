"""What the HTML report shows of a run, gathered as its rows go by, in bounded memory."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.formats.tables.kwic import find_kwic
from wsdmeta.inference.model import Vectors
from wsdmeta.inference.scoring import unit_vectors
from wsdmeta.lexicography.clustering import principal
from wsdmeta.lexicography.sampling import Reservoir
from wsdmeta.lexicography.statistics.results import Statistics
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.matching.excerpts import excerpt, whole_words
from wsdmeta.prediction import NO_SENSE, Prediction
from wsdmeta.system.files import write_text
from wsdmeta.tagging.passages import Passage

MOST_LINES = 50_000
MOST_POINTS = 3000  # on the map
MOST_COLUMNS = 30  # of the user's own, by which senses are counted
MOST_VALUES = 200  # in one such column
LONGEST_VALUE = 80
CONTEXT = 120  # characters on each side of a hit
FILES_IN_TITLE = 3
SCRIPTS = ("elements.js", "groups.js", "report.js")
Line = dict[str, Any]


class HtmlReport:
    """Is shown each of a corpus's passages, and then writes the report to `path`."""

    def __init__(self, path: Path, corpus: CorpusReader, words: TaughtWords) -> None:
        if path.suffix.lower() not in (".html", ".htm"):
            raise WsdmetaError("a report is a web page.", "End its name in .html.", path)
        self._path = path
        self._model = words.model
        self._words = words
        self._title = _title(corpus)
        self._lines = Reservoir[Line](MOST_LINES)
        self._points = Reservoir[tuple[Line, Vectors]](MOST_POINTS)
        self._counts: Counter[tuple[str, str, str]] = Counter()
        self._columns: dict[str, Counter[tuple[str, str, str]]] = defaultdict(Counter)
        self._values: dict[str, set[str]] = defaultdict(set)
        self._failed = 0

    def add(self, passage: Passage[Prediction]) -> None:
        if passage.row.error:
            self._failed += 1
        cells = _cells(passage) if passage.uses else {}
        for found in passage.uses:
            self._counts[found.word, found.sense, found.flag] += 1
            for name, value in cells.items():
                self._tally(name, value, found)
            line = _line(passage, found)
            self._lines.add(line)
            slot = self._points.next_slot()
            if slot is not None:
                # The model has just seen this use, so it seldom encodes it again.
                use = Example(*excerpt(passage.text, found.span))
                (vector,) = self._model.embed([use], in_full=found.synset is not None)
                self._points.put(slot, (line, vector))

    def _tally(self, name: str, value: str, found: Prediction) -> None:
        """Count an answer under one value of one column."""
        if name not in self._columns and len(self._columns) >= MOST_COLUMNS:
            return
        seen = self._values[name]
        value = value[:LONGEST_VALUE]
        if value not in seen and len(seen) >= MOST_VALUES:
            value = "(all later values)"
        seen.add(value)
        self._columns[name][value, found.word, found.sense] += 1

    def write(self, statistics: Statistics | None = None) -> None:
        taught = {word for word, _, _ in self._counts if word in self._words}
        data = {
            "title": self._title,
            "model": Path(self._model.name).name,
            "failed": self._failed,
            "noSense": NO_SENSE,
            "statistics": statistics and asdict(statistics),
            "senses": {word: self._words.senses_of(word) for word in sorted(taught)},
            "counts": _as_rows(self._counts),
            "columns": [[name, _as_rows(counts)] for name, counts in self._columns.items()],
            "lines": self._lines.items,
            "points": list(self._mapped()),
        }
        # With no "<" left in it, nothing in a corpus can end the element that holds it.
        safe = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
        page = _page_part("report.html").replace("/*STYLE*/", _page_part("report.css"))
        page = page.replace("/*SCRIPT*/", "\n".join(map(_page_part, SCRIPTS)))
        write_text(self._path, page.replace("/*DATA*/", safe))

    def _mapped(self) -> Iterator[Line]:
        """Each word's sample, on the two axes along which it varies most."""
        by_word = defaultdict(list)
        for line, vector in self._points.items:
            by_word[line["word"]].append((line, vector))
        for points in by_word.values():
            lines, vectors = zip(*points, strict=True)
            places = principal(unit_vectors(np.stack(vectors), self._model.scoring), 2)
            for line, (x, y) in zip(lines, places.round(4).tolist(), strict=True):
                yield line | {"x": x, "y": y}


def _page_part(name: str) -> str:
    return (files("wsdmeta.lexicography.report") / name).read_text("utf-8")


def _title(corpus: CorpusReader) -> str:
    if corpus.is_standard_input:
        return corpus.name
    title = ", ".join(Path(str(given)).name for given in corpus.named[:FILES_IN_TITLE])
    if len(corpus.named) > FILES_IN_TITLE:
        title += ", ..."
    return title


def _cells(passage: Passage[Prediction]) -> dict[str, str]:
    """A row's own values, other than its text."""
    kwic = find_kwic(list(passage.columns), passage.row.named)
    contexts = (kwic.left, kwic.right) if kwic else ()
    cells = passage.cells.items()
    return {name: x for name, x in cells if name not in contexts and x != passage.text}


def _line(passage: Passage[Prediction], found: Prediction) -> Line:
    """An answer as a line of a concordance."""
    text = passage.text
    first, last = whole_words(text, found.span, CONTEXT)
    citation = passage.cite(found.start)
    return found.as_dict() | {
        "left": text[first : found.start],
        "hit": text[found.start : found.end][:CONTEXT],
        "right": text[found.end : last],
        "place": str(replace(citation, file=Path(citation.file).name)),
    }


def _as_rows(counts: Counter[Any]) -> list[list[Any]]:
    return [[*key, count] for key, count in counts.items()]
