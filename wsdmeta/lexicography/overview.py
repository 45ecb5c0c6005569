"""What the HTML report shows of a run, gathered as its rows go by, in bounded memory."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from wsdmeta.formats import concordance
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import find_field
from wsdmeta.inference.model import Vectors
from wsdmeta.inference.scoring import unit_vectors
from wsdmeta.lexicography.clustering import principal
from wsdmeta.lexicon.lexicon import Lexicon, Target
from wsdmeta.lexicon.targets import Reservoir, excerpt
from wsdmeta.system.files import write_text

MOST_LINES, MOST_POINTS, MOST_COLUMNS, MOST_VALUES = 50_000, 3000, 30, 200
CONTEXT, LONGEST_VALUE = 120, 80
Line = dict[str, Any]


class Overview:
    def __init__(self, lexicon: Lexicon, title: str, text_column: str | None) -> None:
        self._lexicon, self._title, self._text_column = lexicon, title, text_column or "text"
        self._lines = Reservoir[Line](MOST_LINES)
        self._points = Reservoir[tuple[Line, Vectors]](MOST_POINTS)
        self._counts: Counter[tuple[str, str, str]] = Counter()
        self._columns: dict[str, Counter[tuple[str, str, str | None]]] = {}
        self._values: dict[str, set[str]] = defaultdict(set)
        self._failed = 0

    def add(self, result: Result) -> None:
        self._failed += bool(result.error)
        cells, text = dict(self._cells(result)) if result.predictions else {}, result.text
        for found in result.predictions:
            self._counts[found.word, found.sense, found.flag] += 1
            for name, value in cells.items():
                self._tally(name, value, found.word, None if found.flag == "none" else found.sense)
            line = found.as_dict() | {
                "left": text[max(0, found.start - CONTEXT) : found.start],
                "hit": text[found.start : found.end][:CONTEXT],
                "right": text[found.end : found.end + CONTEXT],
                "place": f"{Path(result.row.file).name}, line {result.row.line}",
            }
            if (slot := self._lines.place()) is not None:
                self._lines.put(slot, line)
            if (slot := self._points.place()) is not None:
                use = excerpt(Target(found.word, text, (found.start, found.end)))
                self._points.put(slot, (line, self._lexicon.model.embed([use])[0]))

    def _cells(self, result: Result) -> Iterator[tuple[str, str]]:
        """The row's own values, other than its text."""
        fields = result.row.fields
        kwic = concordance.columns(list(fields)) if result.row.hit else None
        texts = {find_field(fields, self._text_column), "conllu", "ann"}
        texts |= {kwic.left, kwic.right} if kwic else set()
        for name, value in fields.items():
            inner = value.items() if isinstance(value, dict) else ()
            for title, item in [(name, value), *((f"{name}.{k}", v) for k, v in inner)]:
                if name not in texts and not isinstance(item, dict | list) and item != result.text:
                    yield title, "" if item is None else str(item)
            if kwic and name == "Reference" and "," in value:  # Sketch Engine joins its metadata
                yield from ((f"{name} {n}", part) for n, part in enumerate(value.split(","), 1))

    def _tally(self, name: str, value: str, word: str, sense: str | None) -> None:
        if name in self._columns or len(self._columns) < MOST_COLUMNS:
            values, value = self._values[name], value[:LONGEST_VALUE]
            if value not in values and len(values) >= MOST_VALUES:
                value = "(all later values)"
            values.add(value)
            self._columns.setdefault(name, Counter())[value, word, sense] += 1

    def write(self, path: Path) -> None:
        data = {
            "title": self._title,
            "model": Path(self._lexicon.model.name).name,
            "failed": self._failed,
            "counts": [[*key, n] for key, n in self._counts.items()],
            "columns": [[c, [[*k, n] for k, n in t.items()]] for c, t in self._columns.items()],
            "lines": self._lines.items,
            "points": list(self._mapped()),
        }
        # With no "<" left in it, nothing in a corpus can end the element that holds it.
        safe = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
        page, style, script = (
            (files("wsdmeta.lexicography") / "page" / f"report.{part}").read_text("utf-8")
            for part in ("html", "css", "js")
        )
        page = page.replace("/*STYLE*/", style).replace("/*SCRIPT*/", script)
        write_text(path, page.replace("/*DATA*/", safe))

    def _mapped(self) -> Iterator[Line]:
        """Each word's sample, on the two axes along which it varies most."""
        by_word = defaultdict(list)
        for line, vector in self._points.items:
            by_word[line["word"]].append((line, vector))
        for pairs in by_word.values():
            vectors = unit_vectors(np.stack([v for _, v in pairs]), self._lexicon.model.scoring)
            for (line, _), (x, y) in zip(
                pairs, principal(vectors, 2).round(4).tolist(), strict=True
            ):
                yield line | {"x": x, "y": y}
