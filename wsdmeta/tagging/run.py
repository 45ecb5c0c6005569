"""Write a corpus's results into a file or a folder, and keep count."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats import catalog
from wsdmeta.formats.folders import companions
from wsdmeta.formats.reading import Corpus
from wsdmeta.formats.results import AnswerShape, Result
from wsdmeta.formats.writing import plan_output
from wsdmeta.lexicon.targets import no_text_error
from wsdmeta.progress import Report
from wsdmeta.system.files import is_stream
from wsdmeta.tagging.pipeline import Engine, Tagged
from wsdmeta.tagging.protection import ProtectedFiles

OnError = Callable[[WsdmetaError], None]
OnResult = Callable[[Result], None]


@dataclass
class Summary:
    """What `annotate` did.

    Attributes:
        failed: the rows that failed, and one for each of `failed_files`.
        resumed: the occurrences whose answers an interrupted run had already found.
        senses: occurrences by (word, sense), leaving out those flagged `none`.
        flags: occurrences by flag.
        failed_files: those that were left out, where a folder went into another.
    """

    rows: int = 0
    failed: int = 0
    resumed: int = 0
    senses: Counter[tuple[str, str]] = field(default_factory=Counter)
    flags: Counter[str] = field(default_factory=Counter)
    failed_files: list[str] = field(default_factory=list)

    def include(self, part: "Summary") -> None:
        self.rows += part.rows
        self.failed += part.failed
        self.senses.update(part.senses)
        self.flags.update(part.flags)

    def add(self, result: Result) -> None:
        self.rows += 1
        if result.error:
            self.failed += 1
        for found in result.predictions:
            self.flags[found.flag] += 1
            if found.flag != "none":
                self.senses[found.word, found.sense] += 1


@dataclass
class Run:
    """One corpus on its way to one output.

    Attributes:
        output: None for standard output.
        output_format: the one that the user named, if any.
        example_files: these, like the corpus, must not be written over.
        on_result: is shown each result before it is written.
        other_outputs: those that the caller will write afterwards. They are checked first.
    """

    corpus: Corpus
    output: Path | None
    output_format: str | None
    shape: AnswerShape
    example_files: Sequence[str]
    on_error: OnError
    on_result: OnResult | None
    report: Report
    other_outputs: Sequence[Path] = ()
    summary: Summary = field(default_factory=Summary)

    def __post_init__(self) -> None:
        corpus = self.corpus
        self._protected = ProtectedFiles([*corpus.files, *corpus.companions, *self.example_files])
        for path in self.other_outputs:
            self._protected.check(path)

    @property
    def is_mirrored(self) -> bool:
        """Whether one folder goes into another, file by file."""
        paths = self.corpus.paths
        if self.output is None or self.output.suffix or self.output_format:
            return False
        return len(paths) == 1 and os.path.isdir(paths[0]) and not is_stream(self.output)

    def write(self, engine: Engine) -> Summary:
        if self.output and self.is_mirrored:
            self._write_folder(engine, self._mirrored_paths(self.output))
        else:
            self._write_file(engine, self.corpus, self.output)
        return self.summary

    def _mirrored_paths(self, output: Path) -> dict[str, Path]:
        """Each file goes to the same place under `output`, in its own format. All are checked.

        A format that is only read becomes JSONL: a.pdf gives a.pdf.jsonl.
        """
        source = Path(self.corpus.paths[0])
        if output.resolve().is_relative_to(source.resolve()):
            raise WsdmetaError("this is inside the input folder.", "Name another folder.", output)
        paths = {}
        for file in self.corpus.files:
            path = output / Path(file).relative_to(source)
            if not catalog.by_extension(path, catalog.writable()):
                path = path.with_name(f"{path.name}.jsonl")
            self._protected.check(path, list(map(Path, companions([str(path)]))))
            paths[file] = path
        return paths

    def _write_folder(self, engine: Engine, paths: dict[str, Path]) -> None:
        """A file that fails is left out, and the run fails only if every file does."""
        for file, path in paths.items():
            try:
                self._write_file(engine, Corpus([file], self.corpus.how), path)
            except WsdmetaError as error:
                self.summary.failed += 1
                self.summary.failed_files.append(file)
                if len(self.summary.failed_files) == len(paths):
                    raise error.at(file) from None
                self.on_error(error.at(file))

    def _write_file(self, engine: Engine, corpus: Corpus, path: Path | None) -> None:
        written = Summary()
        with engine.tag(corpus) as (opened, batches):
            output = plan_output(corpus, opened, path, self.output_format, self.shape)
            if not self.is_mirrored:
                self._protected.check(path, output.companions)
            output.write(self._results(batches, corpus, written))
        self.summary.include(written)

    def _results(
        self, batches: Iterable[Tagged], corpus: Corpus, summary: Summary
    ) -> Iterator[Result]:
        had_text = False
        with_probabilities = self.shape.with_probabilities
        self._report_progress(corpus, 0, 0)
        for batch in batches:
            had_text |= batch.had_text
            self._report_progress(corpus, batch.position, summary.rows)
            for result in batch.results:
                summary.add(result)
                self._show(result)
                yield replace(result, with_probabilities=True) if with_probabilities else result
            sys.stdout.flush()  # whoever feeds a pipe may be waiting for these
        if summary.rows and not had_text and not self.is_mirrored:
            raise no_text_error(corpus)

    def _report_progress(self, corpus: Corpus, position: int, rows: int) -> None:
        if corpus.size:
            self.report("Tagging", min(position, corpus.size), corpus.size)
        elif rows:
            self.report(f"Tagged {rows:,} rows", rows, None)

    def _show(self, result: Result) -> None:
        if self.on_result:
            self.on_result(result)
        if result.error:
            self.on_error(result.error.at(result.row.place))
