"""Tag a corpus into a file or a folder, and keep count."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats import brat
from wsdmeta.formats.reading import Corpus
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Row
from wsdmeta.formats.writing import output_format, write_results
from wsdmeta.lexicon.targets import no_text
from wsdmeta.progress import Report
from wsdmeta.tagging.batches import Batch

if TYPE_CHECKING:
    from wsdmeta.lexicography.overview import Overview

OnError = Callable[[WsdmetaError], None]
Engine = Callable[[Iterable[Row], Corpus], Iterator[Batch]]
"""From an open corpus to its results, in order."""


@dataclass
class Summary:
    """Attributes:
    senses: occurrences by (word, sense), leaving out those flagged `none`.
    flags: occurrences by flag.
    resumed: the occurrences whose answers an interrupted run had already found.
    """

    rows: int = 0
    failed: int = 0
    resumed: int = 0
    senses: Counter[tuple[str, str]] = field(default_factory=Counter)
    flags: Counter[str] = field(default_factory=Counter)


class Inputs:
    """Files that must not be written over, by any name."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._files = set(map(_identity, filter(os.path.isfile, paths)))

    def refuse(self, output: Path) -> None:
        if os.path.isfile(output) and _identity(output) in self._files:
            raise WsdmetaError("the output would replace an input.", "Name another file.", output)


def _identity(path: str | Path) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_dev, status.st_ino


def is_mirrored(corpus: Corpus, output: Path | None, asked: str | None) -> bool:
    """Whether one folder goes into another, file by file."""
    into_folder = output is not None and not output.suffix and not asked
    return into_folder and list(map(os.path.isdir, corpus.paths)) == [True]


@dataclass
class Annotation:
    """One run. `fields` are those of an answer, and `asked` is the format that the user named."""

    engine: Engine
    fields: Sequence[str]
    inputs: Inputs
    asked: str | None
    overview: "Overview | None"
    on_error: OnError
    report: Report
    summary: Summary = field(default_factory=Summary)
    _had_text: bool = False

    def write(self, corpus: Corpus, output: Path | None) -> None:
        if output and is_mirrored(corpus, output, self.asked):
            self._folder(corpus, Path(corpus.paths[0]), output)
        else:
            self._file(corpus, output, mirrored=False)

    def _folder(self, corpus: Corpus, source: Path, output: Path) -> None:
        """Each file of `source` goes to the same place under `output`, in its own format."""
        if output.resolve().is_relative_to(source.resolve()):
            raise WsdmetaError("this is inside the input folder.", "Name another folder.", output)
        for file in corpus.files:
            path = output / Path(file).relative_to(source)
            self._file(Corpus([file], corpus.how), path, mirrored=True)

    def _file(self, corpus: Corpus, output: Path | None, *, mirrored: bool) -> None:
        with corpus.open() as opened:
            given = opened.kind
            wanted = output_format(output, given, self.asked, "start" in self.fields)
            if output:
                texts = Inputs(str(brat.text_file(f)) for f in corpus.files if given == "brat")
                for path in [output, brat.text_file(output)] if wanted == "brat" else [output]:
                    self.inputs.refuse(path)
                    texts.refuse(path)
            if wanted == given == "brat" and len(corpus.files) > 1:
                remedy = "Give their folder as the input, and a folder as the --output."
                raise WsdmetaError("several brat documents cannot become one.", remedy)
            results = self._results(opened.document.rows, corpus, mirrored)
            write_results(results, output, wanted, opened, self.fields)

    def _results(self, rows: Iterable[Row], corpus: Corpus, mirrored: bool) -> Iterator[Result]:
        self._progress(corpus, 0)
        for batch in self.engine(rows, corpus):
            self._had_text |= batch.had_text
            self._progress(corpus, batch.position)
            for result in batch.results:
                self._count(result)
                yield result
        if self.summary.rows and not self._had_text and not mirrored:
            raise no_text(corpus)

    def _progress(self, corpus: Corpus, position: int) -> None:
        if corpus.size:
            self.report("Tagging", min(position, corpus.size), corpus.size)
        elif self.summary.rows:
            self.report(f"Tagged {self.summary.rows:,} rows", self.summary.rows, None)

    def _count(self, result: Result) -> None:
        self.summary.rows += 1
        for found in result.predictions:
            self.summary.flags[found.flag] += 1
            if found.flag != "none":
                self.summary.senses[found.word, found.sense] += 1
        if self.overview:
            self.overview.add(result)
        if result.error:
            self.summary.failed += 1
            self.on_error(result.error.at(result.row.place))
