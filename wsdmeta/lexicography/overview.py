"""What the HTML report shows of a run, gathered as its rows go by, in bounded memory."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from wsdmeta.errors import WsdmetaError, where
from wsdmeta.example import Example
from wsdmeta.formats import concordance
from wsdmeta.formats.reading import Corpus
from wsdmeta.formats.results import Result
from wsdmeta.formats.roles import find_field
from wsdmeta.inference.model import Model, Vectors
from wsdmeta.inference.scoring import unit_vectors
from wsdmeta.lexicography import NO_SENSE, counted_sense
from wsdmeta.lexicography.clustering import principal
from wsdmeta.lexicography.concordance import Passage
from wsdmeta.lexicography.excerpts import excerpt, whole_words
from wsdmeta.lexicography.fields import flattened
from wsdmeta.lexicography.sampling import Reservoir
from wsdmeta.lexicography.statistics.results import Statistics
from wsdmeta.prediction import Prediction
from wsdmeta.system.files import write_text

MOST_LINES = 50_000
MOST_POINTS = 3000  # on the map
MOST_COLUMNS = 30  # of the user's own, by which senses are counted
MOST_VALUES = 200  # in one such column
LONGEST_VALUE = 80
CONTEXT = 120  # characters on each side of a hit
FILES_IN_TITLE = 3
SCRIPTS = ("elements.js", "groups.js", "report.js")
Line = dict[str, Any]


class Overview:
    """Is shown each of a corpus's results, and then writes the report to `path`."""

    def __init__(self, path: Path, corpus: Corpus, model: Model) -> None:
        if path.suffix.lower() not in (".html", ".htm"):
            raise WsdmetaError("a report is a web page.", "End its name in .html.", path)
        self._path = path
        self._model = model
        self._title = _title(corpus.paths)
        self._text_column = corpus.how.text_column or "text"
        self._named = corpus.how.named
        self._lines = Reservoir[Line](MOST_LINES)
        self._points = Reservoir[tuple[Line, Vectors]](MOST_POINTS)
        self._counts: Counter[tuple[str, str, str]] = Counter()
        self._columns: dict[str, Counter[tuple[str, str, str]]] = defaultdict(Counter)
        self._values: dict[str, set[str]] = defaultdict(set)
        self._failed = 0

    def add(self, result: Result) -> None:
        row = result.row
        name = Path(row.file).name
        answers = [
            (found, where(name, row.line_at(found.start), row.line_label))
            for found in result.predictions
        ]
        self._add(result.text, answers, row.fields, failed=bool(result.error))

    def add_passage(self, passage: Passage) -> None:
        name = Path(passage.file).name
        answers = [
            (hit.prediction, where(name, hit.line, passage.line_label))
            for hit in passage.hits
            if hit.prediction
        ]
        self._add(passage.text, answers, passage.columns, failed=bool(passage.error))

    def _add(
        self,
        text: str,
        answers: Sequence[tuple[Prediction, str]],
        fields: dict[str, Any],
        *,
        failed: bool,
    ) -> None:
        """Each answer comes with its place."""
        if failed:
            self._failed += 1
        cells = self._cells(fields, text) if answers else {}
        for found, place in answers:
            self._counts[found.word, found.sense, found.flag] += 1
            for name, value in cells.items():
                self._tally(name, value, found)
            line = _line(text, found, place)
            self._lines.add(line)
            slot = self._points.next_slot()
            if slot is not None:
                # The model has just seen this use, so it seldom encodes it again.
                use = Example(*excerpt(text, (found.start, found.end)))
                self._points.put(slot, (line, self._model.embed([use])[0]))

    def _cells(self, fields: dict[str, Any], text: str) -> dict[str, str]:
        """A row's own values, other than its text."""
        texts = {find_field(fields, self._text_column), "conllu", "ann", "webanno"}
        if kwic := concordance.columns(list(fields), self._named):
            texts |= {kwic.left, kwic.right}
        values = flattened({name: value for name, value in fields.items() if name not in texts})
        return {name: value for name, value in values.items() if value != text}

    def _tally(self, name: str, value: str, found: Prediction) -> None:
        """Count an answer under one value of one column."""
        if name not in self._columns and len(self._columns) >= MOST_COLUMNS:
            return
        seen = self._values[name]
        value = value[:LONGEST_VALUE]
        if value not in seen and len(seen) >= MOST_VALUES:
            value = "(all later values)"
        seen.add(value)
        self._columns[name][value, found.word, counted_sense(found)] += 1

    def write(self, statistics: Statistics | None = None) -> None:
        data = {
            "title": self._title,
            "model": Path(self._model.name).name,
            "failed": self._failed,
            "noSense": NO_SENSE,
            "statistics": statistics and asdict(statistics),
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
    return (files("wsdmeta.lexicography") / "page" / name).read_text("utf-8")


def _title(paths: Sequence[str]) -> str:
    title = ", ".join(Path(path).name for path in paths[:FILES_IN_TITLE])
    if len(paths) > FILES_IN_TITLE:
        title += ", ..."
    return "standard input" if title == "-" else title


def _line(text: str, found: Prediction, place: str) -> Line:
    """An answer as a line of a concordance."""
    first, last = whole_words(text, (found.start, found.end), CONTEXT)
    return found.as_dict() | {
        "left": text[first : found.start],
        "hit": text[found.start : found.end][:CONTEXT],
        "right": text[found.end : last],
        "place": place,
    }


def _as_rows(counts: Counter[Any]) -> list[list[Any]]:
    return [[*key, count] for key, count in counts.items()]
