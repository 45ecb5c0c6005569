"""Tag, label or embed what a program already holds: a list of texts, a Series or a DataFrame."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from wsdmeta.arguments import as_span, listed, require_str, wrong_type
from wsdmeta.errors import WsdmetaError, errors_at, quoted
from wsdmeta.example import Example
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.formats.examples.labelled_texts import texts_of
from wsdmeta.formats.frames import DataFrame, FrameInput
from wsdmeta.formats.options import Reading
from wsdmeta.formats.rows import Row, check_span
from wsdmeta.inference.labels import Label, Labels
from wsdmeta.inference.model import Model, Vectors, batched
from wsdmeta.inference.scoring import unit_vectors
from wsdmeta.lexicon.sources import Target
from wsdmeta.prediction import Prediction
from wsdmeta.tagging.label_job import LabelJob, query_of
from wsdmeta.tagging.tagger import Tagger
from wsdmeta.tagging.targets import find_uses

TextOrPair = str | tuple[str, str]


def predict_texts(tagger: Tagger, texts: Any, how: Reading) -> Iterator[list[Prediction]]:
    """A DataFrame's rows are read as a file's are, so one may ask for an exact span."""
    found: Iterator[Sequence[Target]]
    if isinstance(texts, DataFrame):
        found = (_targets(row, how, tagger) for row in _rows(texts, how))
    else:
        numbered = enumerate(listed(texts, "texts"), 1)
        found = (tagger.find(require_str(text, f"text {number}")) for number, text in numbered)
    for batch in batched(found):
        yield from tagger.judge(batch)


def _rows(frame: DataFrame, how: Reading) -> Iterator[Row]:
    return CorpusReader([FrameInput(frame)], how).rows()


def _targets(row: Row, how: Reading, tagger: Tagger) -> Sequence[Target]:
    passage = find_uses(row, how, tagger)
    if row.error:
        raise row.error.at(row.place)
    return passage.uses


def embed_uses(model: Model, uses: Any, how: Reading) -> Vectors:
    """Vectors as the scoring sees them, so that the dot product of two is its cosine."""
    examples: Iterable[Example]
    if isinstance(uses, DataFrame):
        examples = (_use_in_row(row, how.text_heading) for row in _rows(uses, how))
    else:
        examples = (_use(use, number) for number, use in enumerate(listed(uses, "uses"), 1))
    return unit_vectors(model.embed(list(examples)), model.scoring).astype(np.float32)


def _use(use: object, number: int) -> Example:
    match use:
        case (str(text), offsets):
            span = as_span(offsets)
            check_span(text, span)
            return Example(text, span)
    raise wrong_type(f"use {number}", use, ['a text and a span, such as ("a bank", (2, 6))'])


def _use_in_row(row: Row, column: str) -> Example:
    with errors_at(row.place):
        text = row.text(column)
        if text and (span := row.markup.hit or row.span(text)):
            return Example(text, span)
    raise WsdmetaError(
        "this row marks no use.", f"Give it a {column}, a start and an end.", row.place
    )


def labelled_values(examples: Mapping[Any, Any]) -> list[tuple[Example, str]]:
    """The examples in a dictionary by label, each with its place."""
    placed = []
    for label, given in examples.items():
        name = _label_name(label)
        is_several = isinstance(given, Iterable) and not isinstance(given, bytes)
        texts = listed(given, f"label {quoted(name)}") if is_several else [given]
        for number, text in enumerate(texts, 1):
            place = f"label {quoted(name)}, example {number}"
            placed.append((_example(text, place, name), place))
    return placed


def _label_name(label: object) -> str:
    is_number = isinstance(label, Real) and label == label  # NaN is a missing value
    if not is_number and not isinstance(label, str):
        raise wrong_type("a label", label, ["a string", "a number"])
    return str(label)


def label_texts(labels: Labels, texts: Any, how: Reading) -> Iterator[Label]:
    queries: Iterator[Example]
    if isinstance(texts, DataFrame):
        queries = (_query_in_row(row, labels, how) for row in _rows(texts, how))
    else:
        numbered = enumerate(listed(texts, "texts"), 1)
        queries = (as_query(text, labels, f"text {number}") for number, text in numbered)
    for batch in batched(queries, LabelJob.batch_rows):
        yield from labels.predict(batch)


def _query_in_row(row: Row, labels: Labels, how: Reading) -> Example:
    with errors_at(row.place):
        return query_of(row, texts_of(row, how), labels)


def as_query(text: object, labels: Labels, name: str) -> Example:
    if not labels.of_pairs and isinstance(text, Iterable) and not isinstance(text, str | bytes):
        cause = f"{name} is a {type(text).__name__}, and no example is a pair."
        raise WsdmetaError(cause, "To label several texts, pass a list of them to predict_many.")
    return labels.query(_example(text, name))


def _example(text: object, name: str, label: str | None = None) -> Example:
    match text:
        case str():
            return Example(text, label=label)
        case (str(first), str(second)):
            return Example(first, label=label, second_text=second)
    raise wrong_type(name, text, ["a string", "a pair of them"])
