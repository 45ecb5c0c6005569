"""Label whole texts or pairs from a few examples."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

import wsdmeta
from wsdmeta.arguments import SheetNames, checked
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.formats.frames import DataFrame, Frame, Series, by_label
from wsdmeta.formats.labelled_texts import Columns, read_placed
from wsdmeta.formats.reading import Corpus, Source, Sources, files_in, path_list
from wsdmeta.formats.results import AnswerShape, Result
from wsdmeta.inference.labels import Label, Labels, warn_of_like_labels
from wsdmeta.inference.loading import open_text_model
from wsdmeta.inference.model import Model
from wsdmeta.prediction import CLASS_FIELDS, DOUBTFUL_BELOW, NONE_BELOW, Thresholds, answer_fields
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath
from wsdmeta.tagging.classifier_state import ClassifierState, ModelOptions, open_shared
from wsdmeta.tagging.label_job import LabelJob
from wsdmeta.tagging.pipeline import LocalEngine
from wsdmeta.tagging.protection import ProtectedFiles
from wsdmeta.tagging.run import OnError, Run
from wsdmeta.tagging.text_values import Text, as_query, label_texts, labelled_values

if TYPE_CHECKING:
    from wsdmeta.lexicography.checking import WordCheck
    from wsdmeta.lexicography.scores import Evaluation


@dataclass
class Classified:
    """What `classify` did. `labels` and `flags` count the rows that got each."""

    rows: int = 0
    failed: int = 0
    labels: Counter[str] = field(default_factory=Counter)
    flags: Counter[str] = field(default_factory=Counter)
    failed_files: list[str] = field(default_factory=list)


class TextClassifier:
    """Learns labels for texts, pairs or mentions. Make one with `TextClassifier.load()`.

    Threads may share one: some may teach while others predict. It can be pickled.
    """

    def __init__(self, model: Model, options: ModelOptions, thresholds: Thresholds) -> None:
        self._start(model, options, thresholds)

    def _start(self, model: Model, options: ModelOptions, thresholds: Thresholds) -> None:
        self._model = model
        self._options = options
        self._thresholds = thresholds
        self._example_files: list[str] = []
        self._examples: dict[Example, str] = {}  # each with its place; swapped, never changed
        self._learned: Labels | None = None
        self._lock = Lock()

    def __getstate__(self) -> str:
        return ClassifierState(
            release=wsdmeta.__version__,
            scoring=repr(self._model.scoring),
            model=self._options,
            thresholds=self._thresholds,
            examples=list(self._examples.items()),
            example_files=self._example_files,
        ).write()

    def __setstate__(self, written: str) -> None:
        state = ClassifierState.read(written)
        self._start(open_shared(state.model), state.model, state.thresholds)
        self._examples = dict(state.examples)
        self._example_files = state.example_files

    @classmethod
    @checked
    def load(
        cls,
        model: AnyPath | None = None,
        *,
        threads: int | None = None,
        doubtful_below: float = DOUBTFUL_BELOW,
        none_below: float = NONE_BELOW,
        device: str = "cpu",
        cache: bool = True,
        report: Report = silent,
    ) -> "TextClassifier":
        """Open any model of ours, or a Hugging Face sentence encoder, which is the default."""
        thresholds = Thresholds(doubtful_below, none_below)
        opened = open_text_model(model, threads, report, device).cached(cache)
        options = ModelOptions(opened.name, opened.identity, threads, device, bool(cache))
        return cls(opened, options, thresholds)

    @checked
    def teach(self, examples: Mapping[str, Iterable[Text]] | Frame) -> None:
        """Add texts, or pairs of them, by label, or a DataFrame of labelled rows."""
        if isinstance(examples, DataFrame):
            self.teach_file(examples)
        elif isinstance(examples, Series):
            self._add(labelled_values(by_label(examples)))
        else:
            self._add(labelled_values(examples))

    @checked
    def teach_file(
        self,
        path: Source,
        *,
        encoding: str | None = None,
        sheet: SheetNames = None,
        columns: Mapping[str, str] | None = None,
        text_column: str | None = None,
        second_column: str | None = None,
        label_column: str | None = None,
    ) -> None:
        """Add a labelled file, a folder of them or a DataFrame."""
        (name,) = path_list(path)
        named = Columns.of(columns, sheet, text_column, second_column, label_column)
        try:
            self._add(read_placed(name, named, encoding))
        except WsdmetaError as error:
            raise error.at(name) from None
        self._example_files += map(os.path.abspath, filter(os.path.exists, files_in(name)))

    def _add(self, more: list[tuple[Example, str]]) -> None:
        with self._lock:
            examples = dict(self._examples)
            for example, place in more:
                examples.setdefault(example, place)
            if len({example.second_text is None for example in examples}) > 1:
                remedy = "Give only one kind."
                raise WsdmetaError("the examples mix single texts and pairs.", remedy)
            warn_of_like_labels(examples)
            self._examples = examples
            self._learned = None

    def _labels(self) -> Labels:
        """Learn the examples, unless nothing has been taught since they were learned last."""
        with self._lock:
            if self._learned is None:
                self._learned = Labels(self._model, self._examples, self._thresholds)
            return self._learned

    def predict(self, text: Text) -> Label:
        """Label a text, or a pair if the examples are pairs."""
        labels = self._labels()
        return labels.predict([as_query(text, labels, "the text")])[0]

    @checked
    def predict_many(
        self,
        texts: Iterable[Text] | Frame,
        *,
        text_column: str | None = None,
        second_column: str | None = None,
    ) -> Iterator[Label]:
        """As `predict` for each text, pair or row, but in batches that keep every thread busy."""
        return label_texts(self._labels(), texts, Columns(text_column, second_column))

    @checked
    def classify(
        self,
        source: Sources,
        output: AnyPath | None = None,
        *,
        encoding: str | None = None,
        sheet: SheetNames = None,
        columns: Mapping[str, str] | None = None,
        text_column: str | None = None,
        second_column: str | None = None,
        input_format: str | None = None,
        output_format: str | None = None,
        probabilities: bool = False,
        on_error: OnError = lambda error: None,
        report: Report = silent,
    ) -> Classified:
        """As `Disambiguator.annotate`, with one label for each row. A blank text gets none."""
        named = Columns.of(columns, sheet, text_column, second_column)
        corpus = Corpus(path_list(source), named.reading(encoding, input_format))
        fields = answer_fields(CLASS_FIELDS, probabilities)
        labels: Counter[str] = Counter()
        flags: Counter[str] = Counter()

        def count_label(result: Result) -> None:
            (answer,) = result.answers
            if answer["predicted"]:
                labels[answer["predicted"]] += 1
                flags[answer["flag"]] += 1

        run = Run(
            corpus=corpus,
            output=None if output is None else Path(output),
            output_format=output_format,
            shape=AnswerShape(fields, per_occurrence=False),
            example_files=self._example_files,
            on_error=on_error,
            on_result=count_label,
            report=report,
        )
        summary = run.write(LocalEngine(LabelJob(self._labels(), named, fields)))
        return Classified(summary.rows, summary.failed, labels, flags, summary.failed_files)

    @checked
    def check(self, *, report: Report = silent) -> "WordCheck":
        """Judge each taught example by the others, and say what to improve."""
        from wsdmeta.lexicography.label_evaluation import check_labels

        labels = self._labels()
        places = self._examples
        return check_labels(labels, {x: places[x] for x in labels.examples}, report)

    @checked
    def evaluate(
        self,
        gold: Source,
        *,
        mistakes: AnyPath | None = None,
        encoding: str | None = None,
        sheet: SheetNames = None,
        columns: Mapping[str, str] | None = None,
        text_column: str | None = None,
        second_column: str | None = None,
        label_column: str | None = None,
        report: Report = silent,
    ) -> "Evaluation":
        """Score on labelled texts. If nothing has been taught, each is judged by all the others.

        Args:
            mistakes: where to write the texts that were counted wrong.
        """
        from wsdmeta.lexicography.label_evaluation import evaluate_among_themselves, evaluate_labels

        (name,) = path_list(gold)
        output = None if mistakes is None else Path(mistakes)
        if output:
            ProtectedFiles([*files_in(name), *self._example_files]).check(output)
        named = Columns.of(columns, sheet, text_column, second_column, label_column)
        texts = read_placed(name, named, encoding)
        if self._examples:
            return evaluate_labels(self._labels(), self._examples, texts, name, output, report)
        model = self._model
        return evaluate_among_themselves(model, self._thresholds, dict(texts), name, output, report)
