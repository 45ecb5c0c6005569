"""Label whole texts or pairs from a few examples."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Example
from wsdmeta.formats.labelled_texts import Columns, read_labelled
from wsdmeta.formats.reading import Corpus, files_in, path_list
from wsdmeta.formats.results import AnswerShape, Result
from wsdmeta.inference.labels import Label, Labels
from wsdmeta.inference.loading import open_text_model
from wsdmeta.inference.model import Model
from wsdmeta.prediction import CLASS_FIELDS
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath
from wsdmeta.tagging.label_job import LabelJob
from wsdmeta.tagging.pipeline import LocalEngine
from wsdmeta.tagging.run import OnError, Run

Text = str | tuple[str, str]


@dataclass
class Classified:
    """What `classify` did. `labels` counts the rows that got each."""

    rows: int = 0
    failed: int = 0
    labels: Counter[str] = field(default_factory=Counter)


class TextClassifier:
    """Learns labels for texts, pairs or mentions. Make one with `TextClassifier.load()`."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._example_files: list[str] = []
        self._examples: frozenset[Example] = frozenset()
        self._learned: tuple[frozenset[Example], Labels] | None = None

    @classmethod
    def load(
        cls,
        model: AnyPath | None = None,
        *,
        threads: int | None = None,
        device: str = "cpu",
        cache: bool = True,
        report: Report = silent,
    ) -> "TextClassifier":
        """Open any model of ours, or a Hugging Face sentence encoder, which is the default."""
        return cls(open_text_model(model, threads, report, device).cached(cache))

    def teach(self, examples: Mapping[str, Iterable[Text]]) -> None:
        """Add texts, or pairs of them, by label."""
        self._add(
            _example(text, label)
            for label, texts in examples.items()
            for text in ([texts] if isinstance(texts, str) else texts)
        )

    def teach_file(
        self,
        path: AnyPath,
        *,
        encoding: str | None = None,
        text_column: str | None = None,
        second_column: str | None = None,
        label_column: str | None = None,
    ) -> None:
        """Add a labelled file, or a folder of them."""
        (name,) = path_list(path)
        columns = Columns(text_column, second_column, label_column)
        try:
            self._add(read_labelled(name, columns, encoding))
        except WsdmetaError as error:
            raise error.at(name) from None
        self._example_files += files_in(name)

    def _add(self, more: Iterable[Example]) -> None:
        examples = self._examples.union(more)
        if len({example.second_text is None for example in examples}) > 1:
            raise WsdmetaError("the examples mix single texts and pairs.", "Give only one kind.")
        self._examples = examples

    def _labels(self) -> Labels:
        """Learn the examples, unless they are the ones that were learned last."""
        examples = self._examples
        if not self._learned or self._learned[0] is not examples:
            self._learned = examples, Labels(self._model, examples)
        return self._learned[1]

    def predict(self, text: Text) -> Label:
        """Label a text, or a pair if the examples are pairs."""
        example = _example(text)
        return self._labels().predict(example)

    def classify(
        self,
        source: AnyPath | Sequence[AnyPath],
        output: AnyPath | None = None,
        *,
        encoding: str | None = None,
        text_column: str | None = None,
        second_column: str | None = None,
        input_format: str | None = None,
        output_format: str | None = None,
        on_error: OnError = lambda error: None,
        report: Report = silent,
    ) -> Classified:
        """As `Disambiguator.annotate`, with one label for each row. A blank text gets none."""
        columns = Columns(text_column, second_column)
        corpus = Corpus(path_list(source), columns.reading(encoding, input_format))
        counts: Counter[str] = Counter()

        def count_label(result: Result) -> None:
            if label := result.added["predicted"]:
                counts[label] += 1

        run = Run(
            corpus=corpus,
            output=None if output is None else Path(output),
            output_format=output_format,
            shape=AnswerShape(CLASS_FIELDS, per_occurrence=False),
            example_files=self._example_files,
            on_error=on_error,
            on_result=count_label,
            report=report,
        )
        summary = run.write(LocalEngine(LabelJob(self._labels(), columns)))
        return Classified(summary.rows, summary.failed, counts)


def _example(text: object, label: str | None = None) -> Example:
    match text:
        case str():
            return Example(text, label=label)
        case (str(first), str(second)):
            return Example(first, label=label, second_text=second)
    raise WsdmetaError(f"{quoted(repr(text))} is not a text.", "Pass a str, or a pair of them.")
