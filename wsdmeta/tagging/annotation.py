"""Write a corpus's rows back with their answers, into a file or a folder."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats import catalog
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.formats.folders import companions
from wsdmeta.formats.reading import Opened
from wsdmeta.formats.results import AnswerShape, Result
from wsdmeta.formats.streams.protection import ProtectedFiles
from wsdmeta.formats.writing import plan_output
from wsdmeta.inference.labels import Label
from wsdmeta.prediction import Prediction
from wsdmeta.system.files import is_stream
from wsdmeta.tagging.file_definitions import FileDefinitions
from wsdmeta.tagging.journal import journal_for
from wsdmeta.tagging.loop import CorpusLoop
from wsdmeta.tagging.options import Options
from wsdmeta.tagging.passages import Passage
from wsdmeta.tagging.pipeline import Batch, Job, tag_rows
from wsdmeta.tagging.sense_job import SenseJob
from wsdmeta.tagging.tagger import Tagger

Answer = TypeVar("Answer", Prediction, Label)
NO_DEFINITIONS = FileDefinitions(frozenset(), "en")


@dataclass
class Counts:
    """What was written.

    Attributes:
        failed: the rows that failed, and one for each of `failed_files`.
        flags: the answers, by flag.
        failed_files: those that were left out, where a folder went into another.
    """

    rows: int = 0
    failed: int = 0
    flags: Counter[str] = field(default_factory=Counter)
    failed_files: list[str] = field(default_factory=list)

    def add(self, passage: Passage[Any]) -> None:
        self.rows += 1
        if passage.row.error:
            self.failed += 1
        for answer in passage.uses:
            self.flags[answer.flag] += 1

    def include(self, part: "Counts") -> None:
        for name, count in vars(part).items():
            setattr(self, name, getattr(self, name) + count)


@dataclass
class Summary(Counts):
    """What `annotate` did.

    Attributes:
        resumed: the occurrences whose answers an interrupted run had already found.
        senses: occurrences by (word, sense), leaving out those flagged `none`.
    """

    resumed: int = 0
    senses: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, passage: Passage[Prediction]) -> None:
        super().add(passage)
        self.senses.update((use.word, use.sense) for use in passage.uses if use.flag != "none")


@dataclass
class Classified(Counts):
    """What `classify` did. `labels` counts the rows that got each."""

    labels: Counter[str] = field(default_factory=Counter)

    def add(self, passage: Passage[Label]) -> None:
        super().add(passage)
        self.labels.update(label.predicted for label in passage.uses)


class Engine(Protocol[Answer]):
    """Where the tagging is done: in this process, or on Ray."""

    def tag(
        self, corpus: CorpusReader
    ) -> AbstractContextManager[tuple[Opened, Iterator[Batch[Answer]]]]:
        """Open the corpus, and give its format and its answers, which come as it is read."""


@dataclass(frozen=True)
class LocalEngine(Generic[Answer]):
    job: Job[Any, Answer]
    definitions: FileDefinitions = NO_DEFINITIONS

    @contextmanager
    def tag(self, corpus: CorpusReader) -> Iterator[tuple[Opened, Iterator[Batch[Answer]]]]:
        with corpus.open() as opened:
            rows = self.definitions.added_to(opened.document.rows, corpus)
            with closing(tag_rows(rows, corpus, self.job)) as batches:
                yield opened, batches


@dataclass(frozen=True)
class Annotation(Generic[Answer]):
    """One corpus on its way to one output.

    Attributes:
        output: None for standard output.
        output_format: the one that the user named, if any.
        protected: the files that must not be written over.
        on_passage: is shown each passage before it is written.
    """

    loop: CorpusLoop
    output: Path | None
    output_format: str | None
    shape: AnswerShape
    protected: ProtectedFiles
    on_passage: Callable[[Passage[Answer]], None] | None = None

    @property
    def is_mirrored(self) -> bool:
        """Whether one folder goes into another, file by file."""
        paths = self.loop.corpus.paths
        if self.output is None or self.output.suffix or self.output_format:
            return False
        return len(paths) == 1 and os.path.isdir(paths[0]) and not is_stream(self.output)

    def write(self, engine: Engine[Answer], counts: Counts) -> None:
        if self.output and self.is_mirrored:
            self._write_folder(engine, self._mirrored_paths(self.output), counts)
        else:
            self._write_file(engine, self.loop, self.output, counts)

    def _mirrored_paths(self, output: Path) -> dict[str, Path]:
        """Each file goes to the same place under `output`, in its own format. All are checked.

        A format that is only read becomes JSONL: a.pdf gives a.pdf.jsonl.
        """
        folder = Path(self.loop.corpus.paths[0])
        if output.resolve().is_relative_to(folder.resolve()):
            raise WsdmetaError("this is inside the input folder.", "Name another folder.", output)
        paths = {}
        for file in self.loop.corpus.files:
            path = output / Path(file).relative_to(folder)
            if not catalog.by_extension(path, catalog.OUTPUTS):
                path = path.with_name(f"{path.name}.jsonl")
            self.protected.check(path, list(map(Path, companions([str(path)]))))
            paths[file] = path
        return paths

    def _write_folder(self, engine: Engine[Answer], paths: dict[str, Path], counts: Counts) -> None:
        """A file that fails is left out, and the run fails only if every file does."""
        for file, path in paths.items():
            written = type(counts)()
            try:
                loop = replace(self.loop, corpus=self.loop.corpus.part(file))
                self._write_file(engine, loop, path, written)
            except WsdmetaError as error:
                written = Counts(failed=1, failed_files=[file])
                if len(counts.failed_files) + 1 == len(paths):
                    raise error.at(file) from None
                self.loop.tell(error.at(file))
            counts.include(written)
        self.loop.warn_of_gaps()

    def _write_file(
        self, engine: Engine[Answer], loop: CorpusLoop, path: Path | None, counts: Counts
    ) -> None:
        with engine.tag(loop.corpus) as (opened, batches):
            output = plan_output(loop.corpus, opened, path, self.output_format, self.shape)
            if not self.is_mirrored:
                self.protected.check(path, output.companions)
            passages = loop.over(batches, "Tagging", is_whole=not self.is_mirrored)
            output.write(self._results(passages, counts))

    def _results(self, passages: Iterable[Passage[Answer]], counts: Counts) -> Iterator[Result]:
        for passage in passages:
            counts.add(passage)
            if self.on_passage:
                self.on_passage(passage)
            yield _result(passage, self.shape)


def _result(passage: Passage[Any], shape: AnswerShape) -> Result:
    if shape.per_occurrence:
        wanted = shape.with_probabilities
        return Result(passage.row, passage.text, passage.uses, with_probabilities=wanted)
    labels: Sequence[Label] = passage.uses  # a blank or failed row has none
    verdict = {name: getattr(labels[0], name) if labels else None for name in shape.fields}
    return Result(passage.row, passage.text, verdict=verdict)


def annotate_here(annotation: Annotation[Prediction], tagger: Tagger, resume: bool) -> Summary:
    summary = Summary()
    loop = annotation.loop
    probabilities = annotation.shape.with_probabilities
    with journal_for(annotation.output, tagger, resume, probabilities) as journal:
        job = SenseJob(tagger, loop.corpus.how, journal, loop.report)
        definitions = FileDefinitions(tagger.short_forms, tagger.language)
        annotation.write(LocalEngine(job, definitions), summary)
    if journal:
        summary.resumed = journal.replayed
    return summary


def annotate_on_ray(
    annotation: Annotation[Prediction], tagger: Tagger, options: Options, address: str
) -> Summary:
    """`options` are those that opened `tagger`. Each worker opens its like."""
    from wsdmeta.tagging.ray_engine import open_ray_engine  # most runs need not import it

    summary = Summary()
    loop = annotation.loop
    loop.report("Starting Ray", 0, None)
    with open_ray_engine(address, loop.corpus, annotation.is_mirrored, tagger, options) as engine:
        annotation.write(engine, summary)
    return summary
