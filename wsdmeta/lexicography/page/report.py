"""The report: the workbench's page as one file, with what a run has found in place of a server."""

import json
import re
from base64 import b64encode
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.inference.model import Vectors
from wsdmeta.inference.scoring import unit_vectors
from wsdmeta.lexicography.clustering import principal
from wsdmeta.lexicography.groups import Grouping
from wsdmeta.lexicography.page import WEB
from wsdmeta.lexicography.page.content import (
    MOST_COLUMNS,
    Answers,
    Line,
    SenseEntry,
    columns_of,
    packed,
    sense_entries,
    title_of,
)
from wsdmeta.lexicography.sampling import Reservoir
from wsdmeta.lexicography.statistics.results import Statistics
from wsdmeta.lexicography.statistics.tally import RunningWords, Tally
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.matching.excerpts import excerpt
from wsdmeta.prediction import NO_SENSE, Prediction
from wsdmeta.system.files import write_text
from wsdmeta.tagging.passages import Passage

MOST_LINES = 50_000
MOST_POINTS = 3000  # on the map
MOST_VALUES = 200  # in one column
POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' data:"
LINKED_FILES = re.compile(r"<!-- linked files -->.*<!-- end -->", re.DOTALL)


@dataclass(frozen=True, slots=True)
class _Kept:
    """`number` is its place among all the corpus's uses."""

    number: int
    line: Line
    found: Prediction


class HtmlReport:
    """Is shown each of a corpus's passages, in bounded memory, and then makes the page.

    Args:
        counts: whether to work out statistics, since the caller will have none.
    """

    def __init__(
        self, corpus: CorpusReader, words: TaughtWords, path: Path, *, counts: bool = False
    ) -> None:
        if path.suffix.lower() not in (".html", ".htm"):
            raise WsdmetaError("a report is a web page.", "End its name in .html.", path)
        self._path = path
        self._words = words
        self._title = title_of(corpus)
        self._grouping = Grouping("file", corpus)
        self._tally = Tally(words, corpus.files, RunningWords(None)) if counts else None
        self._lines = Reservoir[_Kept](MOST_LINES)
        self._points = Reservoir[tuple[_Kept, Vectors]](MOST_POINTS)
        self._uses = 0
        self._counts: dict[str, Counter[tuple[str, str, str]]] = defaultdict(Counter)
        self._values: dict[str, set[str]] = defaultdict(set)

    def add(self, passage: Passage[Prediction]) -> None:
        if self._tally:
            self._tally.add(passage)
        columns = columns_of(passage, self._grouping) if passage.uses else ()
        for found in passage.uses:
            self._uses += 1
            for name, value in columns:
                self._count(name, value, found)
            line = Line.of(passage, found.span, columns)
            kept = _Kept(self._uses, line, replace(found, nearest="", probabilities={}))
            self._lines.add(kept)
            slot = self._points.next_slot()
            if slot is not None:
                # The model has just seen this use, so it seldom encodes it again.
                use = Example(*excerpt(passage.text, found.span))
                (vector,) = self._words.model.embed([use], in_full=found.synset is not None)
                self._points.put(slot, (kept, vector))

    def _count(self, name: str, value: str, found: Prediction) -> None:
        if name not in self._counts and len(self._counts) >= MOST_COLUMNS:
            return
        seen = self._values[name]
        if value not in seen and len(seen) >= MOST_VALUES:
            value = "(all later values)"
        seen.add(value)
        self._counts[name][value, found.word, found.sense] += 1

    def write(self, statistics: Statistics | None = None) -> None:
        write_text(self._path, self.page(statistics))

    def page(self, statistics: Statistics | None = None) -> str:
        if statistics is None:
            assert self._tally
            statistics = self._tally.finish()
        kept = {x.number: x for x in (*self._lines.items, *(x for x, _ in self._points.items))}
        by_word = defaultdict(list)
        for _, use in sorted(kept.items()):
            by_word[use.found.word].append(use)
        vectors = {use.number: vector for use, vector in self._points.items}
        data = {
            "title": self._title,
            "model": Path(self._words.model.name).name,
            "statistics": asdict(statistics),
            "counts": [
                [name, [[*key, count] for key, count in counts.items()]]
                for name, counts in self._counts.items()
            ],
            "words": [self._word(name, by_word[name], vectors) for name in sorted(by_word)],
        }
        return _as_one_file(data)

    def _word(self, name: str, uses: list[_Kept], vectors: dict[int, Vectors]) -> object:
        taught = self._words.or_untaught(name)
        senses = sense_entries(taught, taught.senses)
        known = {NO_SENSE, *(sense.name for sense in senses)}
        others = Counter((x.found.sense, x.found.definition or "") for x in uses)
        senses += [SenseEntry(*sense) for sense, _ in others.most_common() if sense[0] not in known]
        mapped = {line: vectors[x.number] for line, x in enumerate(uses) if x.number in vectors}
        places: list[list[float]] = []
        if mapped:
            units = unit_vectors(np.stack(list(mapped.values())), self._words.model.scoring)
            places = principal(units, 2).round(4).tolist()
        return {
            "word": name,
            "senses": list(map(vars, senses)),
            "lines": packed(use.line for use in uses),
            "answers": vars(Answers.of([use.found for use in uses])),
            "map": [[line, *place] for line, place in zip(mapped, places, strict=True)],
        }


def _as_one_file(data: object) -> str:
    """A page that is opened from a disk cannot import files, so each module becomes an address."""
    addresses = {}
    for module in sorted(WEB.glob("*.js")):
        source = module.read_bytes().replace(b'from "./', b'from "')
        addresses[module.name] = f"data:text/javascript;base64,{b64encode(source).decode()}"
    # With no "<" left in it, nothing in a corpus can end the element that holds it.
    safe = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    inline = (
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        f"<style>{(WEB / 'style.css').read_text('utf-8')}</style>",
        f'<script type="importmap">{json.dumps({"imports": addresses})}</script>',
        f'<script id="report" type="application/json">{safe}</script>',
        '<script type="module">import "main.js";</script>',
    )
    return LINKED_FILES.sub(lambda _: "\n".join(inline), (WEB / "index.html").read_text("utf-8"))
