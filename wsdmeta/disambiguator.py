"""The one class that most users need."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from wsdmeta.arguments import as_span, checked, checked_with, word_list
from wsdmeta.errors import OnError, WsdmetaError
from wsdmeta.example import Span
from wsdmeta.formats.corpus import AnyCorpus, CorpusReader, FileOrFrame, read_corpus
from wsdmeta.formats.frames import DataFrame, Frame, Series, by_label
from wsdmeta.formats.options import (
    FOR_ANNOTATING,
    FOR_EXAMPLES,
    FOR_USES,
    Purpose,
    Reading,
    ReadingOptions,
)
from wsdmeta.formats.results import AnswerShape
from wsdmeta.formats.rows import check_span
from wsdmeta.inference.model import Vectors
from wsdmeta.lexicography import DEFAULT_CONTEXT, DEFAULT_SAMPLE
from wsdmeta.lexicon.example_files import examples_in_rows, parse_lines, read_examples
from wsdmeta.lexicon.examples import FORM, RawExample, examples_of
from wsdmeta.lexicon.saving import is_saved, read_saved, write_saved
from wsdmeta.matching.rules import MatchRules
from wsdmeta.prediction import DOUBTFUL_BELOW, NONE_BELOW, Prediction, answer_fields
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath, optional_path
from wsdmeta.tagging.annotation import Annotation, Summary, annotate_here, annotate_on_ray
from wsdmeta.tagging.in_memory import embed_uses, predict_texts
from wsdmeta.tagging.loop import CorpusLoop
from wsdmeta.tagging.options import Options, follow_language, open_tagger, teach_saved
from wsdmeta.tagging.pickling import PickledDisambiguator
from wsdmeta.tagging.tagger import Tagger

if TYPE_CHECKING:  # a first answer does not wait for these
    from wsdmeta.evaluation.checking import WordCheck
    from wsdmeta.evaluation.scores import Evaluation
    from wsdmeta.lexicography.auditing import Audit
    from wsdmeta.lexicography.concordance import Concordance
    from wsdmeta.lexicography.discovery import Group
    from wsdmeta.lexicography.reviewing import Review
    from wsdmeta.lexicography.statistics.results import Statistics
    from wsdmeta.lexicography.workbench.workbench import Workbench


class Disambiguator:
    """Learns senses from examples and tags their words. Make one with `Disambiguator.load()`.

    Threads may share one: some may teach or forget while others predict. It can be pickled.
    """

    def __init__(self, tagger: Tagger, options: Options) -> None:
        """`options` are those that opened `tagger`."""
        self._tagger = tagger
        self._lexicon = tagger.lexicon
        self._options = options
        self._example_files: list[str] = []

    def __getstate__(self) -> str:
        return PickledDisambiguator.of(self._tagger, self._options, self._example_files).write()

    def __setstate__(self, written: str) -> None:
        state = PickledDisambiguator.read(written)
        self._tagger = state.open_tagger()
        self._lexicon = self._tagger.lexicon
        self._options = Options(**state.options)
        self._example_files = state.example_files

    @classmethod
    @checked
    def load(
        cls,
        model: AnyPath | None = None,
        *,
        language: str | None = None,
        threads: int | None = None,
        doubtful_below: float = DOUBTFUL_BELOW,
        none_below: float = NONE_BELOW,
        wordnet: bool | Iterable[str] = False,
        device: str = "cpu",
        cache: bool = True,
        for_ray: bool = False,
        match_case: bool = False,
        report: Report = silent,
    ) -> "Disambiguator":
        """Open a shipped model by name, a model folder, a Hugging Face encoder or a saved lexicon.

        Args:
            model: `default` for English and `multilingual` for other languages, unless named.
            language: the texts', as an ISO code, or "none" to find only exact forms. By default it
                is that of the examples or the saved lexicon that are taught first.
            threads: by default, one for each available core.
            doubtful_below: the confidence under which a use is flagged `doubtful`.
            none_below: the fit under which it is flagged `none`.
            wordnet: give WordNet's senses to all content words that are not taught, or to these.
            device: cpu, cuda or cuda:N.
            cache: keep vectors on disk, so that no context is encoded twice.
            for_ray: leave `device` to the workers of `annotate(ray=...)`. This process then
                starts the model only if it has something of its own to encode, and on the CPU.
            match_case: find only uses that have their word's capitals, unless its rules differ.
        """
        if not isinstance(wordnet, bool):
            wordnet = word_list(wordnet)
        options = Options(
            model,
            language,
            threads,
            doubtful_below,
            none_below,
            wordnet,
            device,
            cache,
            for_ray,
            match_case,
        )
        return cls(open_tagger(options, report), options)

    @property
    def senses(self) -> dict[str, list[str]]:
        """Every taught word, with its senses."""
        return {word.name: word.senses for word in self._lexicon.snapshot()}

    @checked_with(FORM)
    def teach(
        self,
        word: str,
        examples: Mapping[str, str | Iterable[str]] | Frame | None = None,
        *,
        definitions: Mapping[str, str] | None = None,
        aliases: str | Iterable[str] = (),
        match_case: bool | None = None,
        match_pos: str | Iterable[str] = (),
    ) -> None:
        """Add examples, definitions or both, by sense, to whatever `word` has already.

        Args:
            examples: texts by sense, or a DataFrame with the columns of an examples file.
            aliases: its other spellings.
            match_case: whether a use must have its capitals. By default, as `load` was told.
            match_pos: the Universal part-of-speech tags that a use may have.
        """
        rules = MatchRules.parse(aliases, match_case, match_pos)
        rows = []
        if isinstance(examples, DataFrame):
            rows = read_examples(read_corpus(examples, {}, FOR_EXAMPLES))
            examples = None
        elif isinstance(examples, Series):
            examples = by_label(examples)
        self._teach(examples_of(word, examples or {}, definitions or {}, rules, rows))

    @checked
    def teach_lines(
        self, examples: Iterable[str], *, definitions: Iterable[str] = (), word: str | None = None
    ) -> None:
        """Add lines of `sense: text`. Without `word`, each teaches the word that it marks."""
        self._teach(parse_lines(examples, definitions, word))

    @checked
    def teach_file(
        self,
        path: FileOrFrame,
        **reading: Unpack[ReadingOptions],
    ) -> None:
        """Add an examples file, a folder, a DataFrame or a saved lexicon. A fault adds nothing."""
        files = read_corpus(path, reading, FOR_EXAMPLES)
        if files.paths and is_saved(files.name):
            teach_saved(read_saved(files.name), self._lexicon, self._options)
        else:
            self._teach(read_examples(files))
        self._example_files += files.stored_files

    @checked
    def with_examples(self, rows: Iterable[Mapping[str, object] | str]) -> "Disambiguator":
        """A copy with the same model, in which these rows replace the examples of their words."""
        examples = examples_in_rows(rows)
        named = {taught.word for taught in self._lexicon.resolve(examples)}
        tagger = replace(self._tagger, lexicon=self._lexicon.copy_without(named))
        copy = Disambiguator(tagger, self._options)
        copy._teach(examples)
        return copy

    def _teach(self, examples: Sequence[RawExample]) -> None:
        follow_language(examples, self._lexicon, self._options)
        self._lexicon.teach_raw(examples)

    @checked
    def forget(self, word: str) -> None:
        """Remove a taught word."""
        self._lexicon.remove_word(word)

    @checked
    def save(self, path: AnyPath, *, report: Report = silent) -> None:
        """Keep all that is taught, encoded, in a .wsd file that `load` and `teach_file` open."""
        write_saved(self._lexicon, Path(path), report)

    @checked
    def predict(self, text: str) -> list[Prediction]:
        """One prediction for each occurrence of each taught word, in order of position."""
        return next(self.predict_many([text]))

    @checked
    def predict_many(
        self, texts: Iterable[str] | Frame, *, text_column: str | None = None
    ) -> Iterator[list[Prediction]]:
        """As `predict` for each text or row, but in batches that keep every thread busy."""
        return predict_texts(
            self._tagger, texts, Reading.of({"text_column": text_column}, FOR_ANNOTATING)
        )

    @checked
    def predict_span(self, text: str, word: str, span: Span) -> Prediction:
        """Judge exactly `text[start:end]`, however it is spelled, as a use of `word`."""
        span = as_span(span)
        check_span(text, span)
        return self._tagger.predict_span(text, word, span)

    @checked
    def embed(self, text: str, span: Span) -> Vectors:
        """The vector of the use `text[start:end]`, with a norm of 1. Nothing need be taught."""
        vector: Vectors = self.embed_many([(text, span)])[0]
        return vector

    @checked
    def embed_many(
        self, uses: Iterable[tuple[str, Span]] | DataFrame, *, text_column: str | None = None
    ) -> Vectors:
        """As `embed` for each text and span, or each row's `start` and `end`: (uses, width)."""
        return embed_uses(
            self._tagger.model, uses, Reading.of({"text_column": text_column}, FOR_ANNOTATING)
        )

    def _corpus(
        self, source: AnyCorpus, reading: ReadingOptions, purpose: Purpose = FOR_USES
    ) -> CorpusReader:
        return read_corpus(source, reading, purpose, self._example_files)

    @checked
    def annotate(
        self,
        source: AnyCorpus,
        output: AnyPath | None = None,
        *,
        output_format: str | None = None,
        probabilities: bool = False,
        resume: bool = False,
        force: bool = False,
        html: AnyPath | None = None,
        ray: str | None = None,
        on_error: OnError | None = None,
        report: Report = silent,
        **reading: Unpack[ReadingOptions],
    ) -> Summary:
        """Tag files and folders, or standard input for "-", into `output` or standard output.

        A row that fails is written with its error, counted, and passed to `on_error`.

        Args:
            probabilities: add every sense's probability to each answer.
            resume: take what answers an interrupted run into `output` had found.
            force: replace `output` even if it has labels.
            html: where to write a report.
            ray: the address of a Ray cluster to tag on, or "local" to start one.
        """
        if resume and (ray or output is None):
            remedy = "Leave out --ray or --resume." if ray else "Name its --output."
            raise WsdmetaError("only a run into a file, on one machine, can be resumed.", remedy)
        corpus = self._corpus(source, reading, FOR_ANNOTATING)
        protected = corpus.protected(force=force)
        page = None
        if html is not None:
            from wsdmeta.lexicography.page.report import HtmlReport

            page = HtmlReport(corpus, self._lexicon.snapshot(), Path(html), counts=True)
            protected.check(html)
        annotation = Annotation(
            loop=CorpusLoop(corpus, on_error, report),
            output=optional_path(output),
            output_format=output_format,
            shape=AnswerShape(
                answer_fields(self._tagger.fields, probabilities), per_occurrence=True
            ),
            protected=protected,
            on_passage=page.add if page else None,
        )
        if ray:
            summary = annotate_on_ray(annotation, self._tagger, self._options, ray)
        else:
            summary = annotate_here(annotation, self._tagger, resume)
        if page:
            page.write()
        return summary

    @checked
    def concordance(
        self,
        source: AnyCorpus,
        words: str | Sequence[str] = (),
        *,
        context: int = DEFAULT_CONTEXT,
        sort: str | None = None,
        sample: int | None = None,
        probabilities: bool = False,
        on_error: OnError | None = None,
        report: Report = silent,
        **reading: Unpack[ReadingOptions],
    ) -> "Concordance":
        """As `wsdmeta.concordance`, with senses. Without `words`, it is of all that have senses."""
        from wsdmeta.lexicography.concordance import Concordance, Selection

        wanted = word_list(words)
        tagger = self._tagger.restricted(wanted) if wanted else self._tagger
        loop = CorpusLoop(self._corpus(source, reading), on_error, report)
        return Concordance(
            passages=partial(loop.with_senses, tagger),
            corpus=loop.corpus,
            language=self._lexicon.language,
            selection=Selection(context, sort, sample),
            answer_fields=answer_fields(tagger.fields, probabilities),
        )

    @checked
    def discover(
        self,
        source: AnyCorpus,
        output: AnyPath | None = None,
        *,
        word: str | Sequence[str] | None = None,
        groups: int | None = None,
        sample: int = DEFAULT_SAMPLE,
        force: bool = False,
        on_error: OnError | None = None,
        report: Report = silent,
        **reading: Unpack[ReadingOptions],
    ) -> "list[Group]":
        """Group each word's uses, and write each group's typical lines to `output` as examples.

        If the word has been taught, only its uses that are flagged `none` are grouped.
        """
        from wsdmeta.lexicography.discovery import discover, open_starter_file

        loop = CorpusLoop(self._corpus(source, reading), on_error, report)
        starter = None
        if output is not None:
            loop.corpus.protected(force=True).check(output)
            starter = open_starter_file(Path(output), force)
        return discover(self._lexicon.snapshot(), loop, word_list(word), groups, sample, starter)

    @checked
    def review(
        self,
        source: AnyCorpus,
        examples: AnyPath,
        *,
        sample: int = DEFAULT_SAMPLE,
        sense: str | None = None,
        flag: str | None = None,
        by: str | None = None,
        group: str | None = None,
        on_error: OnError | None = None,
        report: Report = silent,
        **reading: Unpack[ReadingOptions],
    ) -> "Review":
        """Start asking about a corpus's uses. Answers are taught, and saved in `examples`.

        Args:
            sense, flag: ask only about the uses that get this sense or this flag at the start.
            by, group: ask only about the uses in this group. `by` is as in `stats`.
        """
        from wsdmeta.lexicography.reviewing import Aim, Review

        loop = CorpusLoop(self._corpus(source, reading), on_error, report)
        return Review(self._lexicon, loop, Path(examples), sample, Aim(sense, flag, by, group))

    @checked
    def audit(
        self,
        source: AnyCorpus,
        output: AnyPath,
        *,
        size: int = 100,
        by: str | None = None,
        on_error: OnError | None = None,
        report: Report = silent,
        **reading: Unpack[ReadingOptions],
    ) -> "Audit":
        """Start asking about `size` random uses of each word. The answers are for `stats`.

        Args:
            by: as in `stats`, the groups to reach, however small. By default, documents.
        """
        from wsdmeta.lexicography.auditing import Audit

        loop = CorpusLoop(self._corpus(source, reading), on_error, report)
        loop.corpus.protected(force=True).check(output)  # an audit is only added to
        return Audit(self._lexicon, loop, Path(output), size, by)

    @checked
    def stats(
        self,
        source: AnyCorpus,
        output: AnyPath | None = None,
        *,
        word: str | Sequence[str] | None = None,
        by: str | None = None,
        audit: FileOrFrame | None = None,
        html: AnyPath | None = None,
        force: bool = False,
        on_error: OnError | None = None,
        report: Report = silent,
        **reading: Unpack[ReadingOptions],
    ) -> "Statistics":
        """Count each sense. `output` may be a workbook, JSON, or a figure in SVG, PDF or PNG.

        Args:
            word: the words to count. By default, all are.
            by: "folder", "file", "year", "decade" or a column, whose groups are counted apart.
            audit: a labelled random sample of the uses, without which there is no interval or test.
            html: where to write a report.
            force: replace `output` even if it has labels.
        """
        from wsdmeta.lexicography.statistics.counting import Request, count_senses

        audits = [os.fspath(audit)] if isinstance(audit, str | os.PathLike) else []
        corpus = read_corpus(source, reading, taught=[*self._example_files, *audits])
        loop = CorpusLoop(corpus, on_error, report)
        request = Request(
            words=word_list(word),
            by=by,
            audit=audit,
            output=optional_path(output),
            html=optional_path(html),
            force=force,
        )
        return count_senses(self._tagger, loop, request)

    @checked
    def workbench(
        self,
        source: AnyCorpus | None,
        examples: AnyPath,
        *,
        report: Report = silent,
        **reading: Unpack[ReadingOptions],
    ) -> "Workbench":
        """Open a corpus for `serve`. `examples` is taught, may be new, and gets every label."""
        from wsdmeta.lexicography.workbench.workbench import Workbench, audit_beside

        path = Path(examples)
        if is_saved(path):
            self.teach_file(path)
        loop = None
        if source is not None:
            own_files = [*self._example_files, str(path), str(audit_beside(path))]
            loop = CorpusLoop(read_corpus(source, reading, taught=own_files), report=report)
        how = (loop.corpus.how if loop else Reading.of(reading)).for_examples()
        follow = partial(follow_language, lexicon=self._lexicon, options=self._options)
        return Workbench(self._lexicon, loop, path, how, follow)

    @checked
    def check(self, *, report: Report = silent) -> "list[WordCheck]":
        """Judge each taught example by the others, and say what to improve."""
        from wsdmeta.evaluation.checking import check

        return check(self._lexicon.snapshot(), report)

    @checked
    def evaluate(
        self,
        gold: FileOrFrame,
        *,
        mistakes: AnyPath | None = None,
        force: bool = False,
        report: Report = silent,
        **reading: Unpack[ReadingOptions],
    ) -> "Evaluation":
        """Score on a file of episodes, or on a labelled file in any form that examples take.

        If nothing has been taught, each use in a labelled file is judged by all the others.

        Args:
            mistakes: where to write the uses that were counted wrong.
            force: replace that file even if it has other labels.
        """
        from wsdmeta.evaluation.gold_uses import evaluate

        files = read_corpus(gold, reading, FOR_EXAMPLES)
        if mistakes is not None:
            files.protected(self._example_files, force=force).check(mistakes)
        return evaluate(self._lexicon, files, optional_path(mistakes), report)
