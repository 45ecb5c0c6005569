"""The one class that most users need."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted
from wsdmeta.example import Span
from wsdmeta.formats.reading import Corpus, Reading, files_in, path_list
from wsdmeta.formats.rows import check_span
from wsdmeta.inference.loading import open_model
from wsdmeta.lexicon import saving
from wsdmeta.lexicon.example_files import examples_reading, parse_line, read_drafts
from wsdmeta.lexicon.example_values import drafts_of
from wsdmeta.lexicon.inflections import NO_INFLECTION, language_code, lemmatizer
from wsdmeta.lexicon.lessons import Draft, Lesson, resolve
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.lexicon.targets import SAMPLE
from wsdmeta.prediction import DOUBTFUL_BELOW, NONE_BELOW, Prediction, Thresholds
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath, atomic_file
from wsdmeta.tagging.annotation import Annotation, Engine, Inputs, OnError, Summary, is_mirrored
from wsdmeta.tagging.batches import LocalEngine
from wsdmeta.tagging.journal import journal_for
from wsdmeta.tagging.tagger import Tagger, WordNet

if TYPE_CHECKING:  # a first answer does not wait for these
    from wsdmeta.lexicography import checking, discovery, evaluation
    from wsdmeta.lexicography.reviewing import Review

BATCH_TEXTS = 512
Paths = AnyPath | Sequence[AnyPath]


class Disambiguator:
    """Learns senses from examples and tags their words. Make one with `Disambiguator.load()`."""

    def __init__(self, tagger: Tagger, options: dict[str, Any]) -> None:
        """`options` are the arguments of `load` that open its like."""
        self._tagger, self._lexicon, self._options = tagger, tagger.lexicon, options
        self._files: list[str] = []

    @classmethod
    def load(
        cls,
        model: AnyPath = "default",
        *,
        language: str | None = None,
        threads: int | None = None,
        doubtful_below: float = DOUBTFUL_BELOW,
        none_below: float = NONE_BELOW,
        wordnet: bool | Iterable[str] = False,
        device: str = "cpu",
        cache: bool = True,
        report: Report = silent,
    ) -> "Disambiguator":
        """Open a shipped model by name, a model folder, a Hugging Face encoder or a saved lexicon.

        Args:
            language: whose inflections to find, as an ISO code, or "none" for exact forms.
                By default English, or a saved lexicon's own.
            threads: by default, one for each available core.
            doubtful_below: the confidence under which a use is flagged `doubtful`.
            none_below: the fit under which it is flagged `none`.
            wordnet: give WordNet's senses to all content words that are not taught, or to these.
            device: cpu, cuda or cuda:N.
            cache: keep vectors on disk, so that no context is encoded twice.
        """
        if saved := saving.read_saved(model) if saving.is_saved(model) else None:
            model, language = saved.about.model, language or saved.about.language
        language = "en" if language is None else language
        lemmas, thresholds = lemmatizer(language), Thresholds(doubtful_below, none_below)
        if model in ("default", "accurate") and language_code(language) not in (
            "en",
            NO_INFLECTION,
        ):
            message = f"the {model} model knows only English; multilingual knows other languages."
            warnings.warn(message, WsdmetaWarning, stacklevel=2)
        if wordnet and language_code(language) != "en":
            raise WsdmetaError("WordNet's senses are for English.", "Leave out the language.")
        wordnet = [wordnet] if isinstance(wordnet, str) else wordnet
        words = wordnet if isinstance(wordnet, bool) else list(wordnet)
        lexicon = Lexicon(
            open_model(model, threads, report, device).cached(cache), lemmas, thresholds
        )
        if saved:
            saved.teach(lexicon)
        options = {"model": lexicon.model.name, "language": language, "wordnet": words}
        limits = {"doubtful_below": doubtful_below, "none_below": none_below}
        tagger = Tagger(lexicon, WordNet.open(lexicon, words, report) if words else None)
        return cls(tagger, {**options, **limits, "device": device, "cache": cache})

    @property
    def senses(self) -> dict[str, list[str]]:
        """Every taught word, with its senses."""
        entries = self._lexicon.entries.values()
        return {e.word: list(dict.fromkeys(x.sense for x in e.taught.values())) for e in entries}

    def teach(
        self,
        word: str,
        examples: Mapping[str, str | Iterable[str]] | None = None,
        *,
        definitions: Mapping[str, str] | None = None,
    ) -> None:
        """Add examples, definitions or both, by sense, to whatever `word` has already."""
        self._lexicon.add(self._resolve(drafts_of(word, examples or {}, definitions or {})))

    def teach_lines(
        self, examples: Iterable[str], *, definitions: Iterable[str] = (), word: str | None = None
    ) -> None:
        """Add lines of `sense: text`. Without `word`, each teaches the word that it marks."""
        drafts = [
            parse_line(line, f"{kind} {number}", word, is_definition=kind == "definition")
            for kind, lines in (("example", examples), ("definition", definitions))
            for number, line in enumerate([lines] if isinstance(lines, str) else lines, 1)
        ]
        self._lexicon.add(self._resolve(drafts))

    def teach_file(
        self, path: AnyPath, *, encoding: str | None = None, text_column: str | None = None
    ) -> None:
        """Add an examples file, a folder of them or a saved lexicon; or after a fault, nothing."""
        if saving.is_saved(path):
            saving.read_saved(path).teach(self._lexicon)
        else:
            drafts = read_drafts(os.fspath(path), examples_reading(encoding, text_column))
            self._lexicon.add(self._resolve(drafts))
        self._files += map(os.path.abspath, files_in(os.fspath(path)))

    def forget(self, word: str) -> None:
        self._lexicon.remove(word)

    def predict(self, text: str) -> list[Prediction]:
        """One prediction for each occurrence of each taught word, in order of position."""
        return next(self.predict_many([text]))

    def predict_many(self, texts: Iterable[str]) -> Iterator[list[Prediction]]:
        """As `predict` for each text, but spread over the threads."""
        remaining = iter([texts] if isinstance(texts, str) else texts)
        while batch := [(_text(text), None) for text in islice(remaining, BATCH_TEXTS)]:
            yield from self._tagger.predict(batch)

    def predict_span(self, text: str, word: str, span: Span) -> Prediction:
        """Judge exactly `text[start:end]`, however it is spelled, as a use of `word`."""
        check_span(_text(text), span)
        targets = self._tagger.at(word, text, (span[0], span[1]))
        return self._tagger.judge(targets or self._lexicon.at(word, text, span))[0]

    def annotate(
        self,
        source: Paths,
        output: AnyPath | None = None,
        *,
        encoding: str | None = None,
        text_column: str | None = None,
        input_format: str | None = None,
        output_format: str | None = None,
        resume: bool = False,
        html: AnyPath | None = None,
        ray: str | None = None,
        on_error: OnError = lambda error: None,
        report: Report = silent,
    ) -> Summary:
        """Tag files and folders, or standard input for "-", into `output` or standard output.

        A row that fails is written with its error, counted, and passed to `on_error`.

        Args:
            resume: take what answers an interrupted run into `output` had found.
            html: where to write a report.
            ray: the address of a Ray cluster to tag on, or "local" to start one.
        """
        paths, path = path_list(source), None if output is None else Path(output)
        corpus, overview = Corpus(paths, Reading(encoding, text_column, input_format)), None
        if html is not None:
            from wsdmeta.lexicography.overview import Overview

            if Path(html).suffix.lower() not in (".html", ".htm"):
                raise WsdmetaError("a report is a web page.", "End its name in .html.", Path(html))
            title = ", ".join(Path(name).name for name in paths[:3]) + ", ..." * (len(paths) > 3)
            overview = Overview(
                self._lexicon, "standard input" if title == "-" else title, text_column
            )
            Inputs(corpus.files).refuse(Path(html))
        if resume and (ray or path is None):
            remedy = "Leave out --ray or --resume." if ray else "Name its --output."
            raise WsdmetaError("only a run into a file, on one machine, can be resumed.", remedy)
        tagger, inputs = self._tagger, Inputs([*corpus.files, *self._files])
        with ExitStack() as stack:
            journal = stack.enter_context(journal_for(None if ray else path, tagger, resume))
            engine: Engine = LocalEngine(
                tagger, journal, stack.enter_context(tagger.workers()), report
            )
            if ray:
                report("Starting Ray", 0, None)
                mirrored = is_mirrored(corpus, path, output_format)
                engine = stack.enter_context(self._on_ray(ray, corpus, mirrored, report))
            run = Annotation(
                engine, tagger.fields, inputs, output_format, overview, on_error, report
            )
            run.write(corpus, path)
        run.summary.resumed = journal.replayed
        if overview and html is not None:
            overview.write(Path(html))
        return run.summary

    def _on_ray(
        self, address: str, corpus: Corpus, mirrored: bool, report: Report
    ) -> AbstractContextManager[Engine]:
        from wsdmeta.tagging.ray_engine import ray_engine

        twin = partial(_twin, self._options, self._saved(report) if self.senses else b"")
        device, threads = self._options["device"], self._lexicon.model.threads
        return ray_engine(address, corpus, mirrored, twin, device, threads)

    def discover(
        self,
        source: Paths,
        output: AnyPath | None = None,
        *,
        word: str | None = None,
        groups: int | None = None,
        sample: int = SAMPLE,
        force: bool = False,
        encoding: str | None = None,
        text_column: str | None = None,
        report: Report = silent,
    ) -> "list[discovery.Group]":
        """Group a word's uses, and write each group's typical lines to `output` as examples.

        If the word has been taught, only its uses that are flagged `none` are grouped.
        """
        from wsdmeta.lexicography import discovery

        corpus, starter = Corpus(path_list(source), Reading(encoding, text_column)), None
        if output is not None:
            Inputs([*corpus.files, *self._files]).refuse(Path(output))
            starter = discovery.starter_file(Path(output), force)
        found = discovery.discover(self._lexicon, corpus, word, groups, sample, report)
        if starter and found:
            starter.save(discovery.starter_examples(found))
        return found

    def review(
        self,
        source: Paths,
        examples: AnyPath,
        *,
        sample: int = SAMPLE,
        encoding: str | None = None,
        text_column: str | None = None,
        report: Report = silent,
    ) -> "Review":
        """Start asking about a corpus's uses. Answers are taught, and saved in `examples`."""
        from wsdmeta.lexicography.reviewing import Review

        corpus = Corpus(path_list(source), Reading(encoding, text_column))
        return Review(self._lexicon, corpus, Path(examples), sample, report)

    def save(self, path: AnyPath, *, report: Report = silent) -> None:
        """Keep all that is taught, encoded, in a .wsd file that `load` and `teach_file` open."""
        if not saving.is_saved(path):
            remedy = f"End its name in {saving.EXTENSION}."
            raise WsdmetaError("this is not the name of a saved lexicon.", remedy, Path(path))
        with atomic_file(Path(path)) as scratch:
            scratch.write_bytes(self._saved(report))

    def _saved(self, report: Report = silent) -> bytes:
        return saving.to_bytes(self._lexicon, self._options["language"], report)

    def _restore(self, data: bytes, place: str) -> None:
        saving.from_bytes(data, place).teach(self._lexicon)

    def check(self, *, report: Report = silent) -> "list[checking.WordCheck]":
        """Judge each taught example by the others, and say what to improve."""
        from wsdmeta.lexicography import checking

        return checking.check(self._lexicon, report)

    def evaluate(
        self,
        gold: AnyPath,
        *,
        encoding: str | None = None,
        text_column: str | None = None,
        report: Report = silent,
    ) -> "evaluation.Evaluation":
        """Score on a file of episodes, or on a labelled file in any form that examples take.

        If nothing has been taught, each use in a labelled file is judged by all the others.
        """
        from wsdmeta.datasets.episode_files import is_episodes_file, read_episodes
        from wsdmeta.lexicography import evaluation

        lexicon = self._lexicon
        if is_episodes_file(Path(gold)):
            return evaluation.on_episodes(lexicon, read_episodes(Path(gold)), report)
        lessons = self._resolve(
            read_drafts(os.fspath(gold), examples_reading(encoding, text_column))
        )
        try:
            return evaluation.on_labelled(lexicon, lessons, report)
        except WsdmetaError as error:
            raise error.at(os.fspath(gold)) from None

    def _resolve(self, drafts: Sequence[Draft]) -> list[Lesson]:
        taught = (entry.word for entry in self._lexicon.entries.values())
        return resolve(drafts, self._lexicon.lemmas, taught)


def _twin(options: dict[str, Any], saved: bytes) -> Tagger:
    """For a worker, which has one core and its own numbering of GPUs."""
    options = options | {"threads": 1, "device": options["device"].split(":")[0]}
    wsd = Disambiguator.load(**options)
    if saved:
        wsd._restore(saved, "the examples")
    return wsd._tagger


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise WsdmetaError(f"{quoted(repr(value))} is not a string.", "Pass the text as a str.")
    return value
