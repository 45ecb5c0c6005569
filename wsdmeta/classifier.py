"""Label whole texts or pairs from a few examples."""

from collections.abc import Iterable, Iterator, Mapping
from threading import Lock
from typing import TYPE_CHECKING, Unpack

from wsdmeta.arguments import checked
from wsdmeta.errors import OnError, WsdmetaError, errors_at
from wsdmeta.example import Example
from wsdmeta.formats.corpus import AnyCorpus, FileOrFrame, read_corpus
from wsdmeta.formats.examples.labelled_texts import (
    FOR_CLASSIFYING,
    FOR_LABELLED_TEXTS,
    read_labelled,
)
from wsdmeta.formats.frames import DataFrame, Frame, Series, by_label
from wsdmeta.formats.options import Reading, ReadingOptions
from wsdmeta.formats.results import AnswerShape
from wsdmeta.inference.labels import Label, Labels, warn_of_like_labels
from wsdmeta.inference.loading import open_text_model
from wsdmeta.inference.model import Model
from wsdmeta.prediction import CLASS_FIELDS, DOUBTFUL_BELOW, NONE_BELOW, Thresholds, answer_fields
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath, optional_path
from wsdmeta.tagging.annotation import Annotation, Classified, LocalEngine
from wsdmeta.tagging.in_memory import TextOrPair, as_query, label_texts, labelled_values
from wsdmeta.tagging.label_job import LabelJob
from wsdmeta.tagging.loop import CorpusLoop
from wsdmeta.tagging.pickling import ModelOptions, PickledClassifier

if TYPE_CHECKING:
    from wsdmeta.evaluation.checking import WordCheck
    from wsdmeta.evaluation.scores import Evaluation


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
        return PickledClassifier(
            scoring=repr(self._model.scoring),
            model=self._options,
            thresholds=self._thresholds,
            examples=list(self._examples.items()),
            example_files=self._example_files,
        ).write()

    def __setstate__(self, written: str) -> None:
        state = PickledClassifier.read(written)
        self._start(state.open_model(), state.model, state.thresholds)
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
    def teach(self, examples: Mapping[str, Iterable[TextOrPair]] | Frame) -> None:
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
        path: FileOrFrame,
        **reading: Unpack[ReadingOptions],
    ) -> None:
        """Add a labelled file, a folder of them or a DataFrame."""
        files = read_corpus(path, reading, FOR_LABELLED_TEXTS)
        with errors_at(files.name):
            self._add(read_labelled(files))
        self._example_files += files.stored_files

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

    def predict(self, text: TextOrPair) -> Label:
        """Label a text, or a pair if the examples are pairs."""
        labels = self._labels()
        return labels.predict([as_query(text, labels, "the text")])[0]

    @checked
    def predict_many(
        self,
        texts: Iterable[TextOrPair] | Frame,
        *,
        text_column: str | None = None,
        second_column: str | None = None,
    ) -> Iterator[Label]:
        """As `predict` for each text, pair or row, but in batches that keep every thread busy."""
        columns = ReadingOptions(text_column=text_column, second_column=second_column)
        return label_texts(self._labels(), texts, Reading.of(columns, FOR_CLASSIFYING))

    @checked
    def classify(
        self,
        source: AnyCorpus,
        output: AnyPath | None = None,
        *,
        output_format: str | None = None,
        probabilities: bool = False,
        force: bool = False,
        on_error: OnError | None = None,
        report: Report = silent,
        **reading: Unpack[ReadingOptions],
    ) -> Classified:
        """As `Disambiguator.annotate`, with one label for each row. A blank text gets none."""
        corpus = read_corpus(source, reading, FOR_CLASSIFYING, self._example_files)
        annotation = Annotation[Label](
            loop=CorpusLoop(corpus, on_error, report),
            output=optional_path(output),
            output_format=output_format,
            shape=AnswerShape(answer_fields(CLASS_FIELDS, probabilities), per_occurrence=False),
            protected=corpus.protected(force=force),
        )
        classified = Classified()
        annotation.write(LocalEngine(LabelJob(self._labels(), corpus.how)), classified)
        return classified

    @checked
    def check(self, *, report: Report = silent) -> "WordCheck":
        """Judge each taught example by the others, and say what to improve."""
        from wsdmeta.evaluation.gold_labels import check_labels

        labels = self._labels()
        places = self._examples
        return check_labels(labels, {x: places[x] for x in labels.examples}, report)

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
        """Score on labelled texts. If nothing has been taught, each is judged by all the others.

        Args:
            mistakes: where to write the texts that were counted wrong.
            force: replace that file even if it has other labels.
        """
        from wsdmeta.evaluation.gold_labels import evaluate_among_themselves, evaluate_labels

        files = read_corpus(gold, reading, FOR_LABELLED_TEXTS)
        name = files.name
        output = optional_path(mistakes)
        if output:
            files.protected(self._example_files, force=force).check(output)
        texts = read_labelled(files)
        if self._examples:
            return evaluate_labels(self._labels(), self._examples, texts, name, output, report)
        model = self._model
        return evaluate_among_themselves(model, self._thresholds, dict(texts), name, output, report)
