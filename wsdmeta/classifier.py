"""Label whole texts or pairs from a few examples."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Example
from wsdmeta.formats.labelled_texts import Columns, mention_of, read_labelled
from wsdmeta.formats.reading import Corpus, files_in, path_list
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Row
from wsdmeta.inference.loading import open_text_model
from wsdmeta.inference.model import Model
from wsdmeta.inference.scoring import Senses
from wsdmeta.lexicon.lexicon import DECIMALS
from wsdmeta.prediction import CLASS_FIELDS
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath
from wsdmeta.tagging.annotation import Annotation, Inputs, OnError
from wsdmeta.tagging.batches import Batch

BATCH_ROWS = 64
Text = str | tuple[str, str]


@dataclass(frozen=True, slots=True)
class Label:
    """`confidence` is the method's own softmax, and is not calibrated."""

    predicted: str
    runner_up: str
    confidence: float


@dataclass
class Classified:
    rows: int = 0
    failed: int = 0
    labels: Counter[str] = field(default_factory=Counter)


class TextClassifier:
    """Learns labels for texts, pairs or mentions. Make one with `TextClassifier.load()`."""

    def __init__(self, model: Model) -> None:
        self._model, self._files = model, list[str]()
        self._support: tuple[Example, ...] = ()
        self._classes: Senses | None = None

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
        columns, (name,) = Columns(text_column, second_column, label_column), path_list(path)
        try:
            self._add(read_labelled(name, columns, encoding))
        except WsdmetaError as error:
            raise error.at(name) from None
        self._files += files_in(name)

    def _add(self, examples: Iterable[Example]) -> None:
        """In an order that does not depend on the file's."""
        support = {*self._support, *examples}
        if len({example.second_text is None for example in support}) > 1:
            raise WsdmetaError("the examples mix single texts and pairs.", "Give only one kind.")
        self._support = tuple(sorted(support, key=lambda x: (x.label, x.text, x.second_text)))
        self._classes = None

    def predict(self, text: Text) -> Label:
        """For a text, or a pair if the examples are pairs."""
        return self._labels([self._checked(_example(text))])[0]

    def _checked(self, example: Example) -> Example:
        self._learned()
        if self._support[0].second_text is None:
            return Example(example.text)
        if example.second_text is None:
            remedy = "Add it, or name its field with --second-column."
            raise WsdmetaError("the examples are pairs, and this has no second text.", remedy)
        return example

    def _learned(self) -> Senses:
        if not self._classes:
            if len(set(labels := [str(example.label) for example in self._support])) < 2:
                raise WsdmetaError(
                    "there is nothing to choose between.", "Teach two labels or more."
                )
            vectors = self._model.embed(self._support)
            self._classes = Senses(vectors, labels, [False] * len(labels), self._model.scoring)
        return self._classes

    def _labels(self, examples: Sequence[Example]) -> list[Label]:
        classes, model = self._learned(), self._model
        verdicts = (
            classes.judge(vector, model.own_logits(self._support, example))
            for example, vector in zip(examples, model.embed(examples), strict=True)
        )
        return [Label(v.sense, str(v.runner_up), round(v.confidence, DECIMALS)) for v in verdicts]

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
        columns, counts = Columns(text_column, second_column), Counter[str]()
        corpus = Corpus(path_list(source), columns.reading(encoding, input_format))
        path = None if output is None else Path(output)
        self._learned()

        def engine(rows: Iterable[Row], corpus: Corpus) -> Iterator[Batch]:
            for some in _batches(rows, corpus):
                results = self._results(some, columns)
                counts.update(filter(None, (result.added["predicted"] for result in results)))
                yield Batch(results, any(r.text or not r.error for r in results), corpus.position)
                sys.stdout.flush()

        inputs = Inputs([*corpus.files, *self._files])
        run = Annotation(engine, CLASS_FIELDS, inputs, output_format, None, on_error, report)
        run.write(corpus, path)
        return Classified(run.summary.rows, run.summary.failed, counts)

    def _results(self, rows: Sequence[Row], columns: Columns) -> list[Result]:
        texts, examples = [""] * len(rows), {}
        for place, row in enumerate(rows):
            try:
                example = columns.example(row)
                texts[place] = example.text
                if not example.second_text and self._support[0].second_text:
                    example = mention_of(row, example)
                if not row.error and example.text.strip():
                    examples[place] = self._checked(example)
            except WsdmetaError as error:
                row.error = row.error or error
        labels = dict(zip(examples, map(asdict, self._labels([*examples.values()])), strict=True))
        return [
            Result(row, texts[i], (), row.error, labels.get(i) or dict.fromkeys(CLASS_FIELDS))
            for i, row in enumerate(rows)
        ]


def _example(text: object, label: str | None = None) -> Example:
    match text:
        case str():
            return Example(text, label=label)
        case (str(first), str(second)):
            return Example(first, None, label, second)
    raise WsdmetaError(f"{quoted(repr(text))} is not a text.", "Pass a str, or a pair of them.")


def _batches(rows: Iterable[Row], corpus: Corpus) -> Iterator[list[Row]]:
    batch = []
    for row in rows:
        batch.append(row)
        if len(batch) >= BATCH_ROWS or corpus.waiting:
            yield batch
            batch = []
    yield batch
