"""Texts and pairs that a program hands to a classifier as Python values."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from numbers import Real
from typing import Any

from wsdmeta.arguments import listed, wrong_type
from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Example
from wsdmeta.formats.frames import DataFrame
from wsdmeta.formats.labelled_texts import Columns
from wsdmeta.formats.reading import Corpus, path_list
from wsdmeta.formats.rows import Row
from wsdmeta.inference.labels import Label, Labels
from wsdmeta.tagging.label_job import LabelJob, query_of

Text = str | tuple[str, str]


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


def label_texts(labels: Labels, texts: Any, columns: Columns) -> Iterator[Label]:
    queries: Iterator[Example]
    if isinstance(texts, DataFrame):
        rows = Corpus(path_list(texts), columns.reading(None)).rows()
        queries = (_query_in_row(row, labels, columns) for row in rows)
    else:
        numbered = enumerate(listed(texts, "texts"), 1)
        queries = (as_query(text, labels, f"text {number}") for number, text in numbered)
    while batch := list(islice(queries, LabelJob.batch_rows)):
        yield from labels.predict(batch)


def _query_in_row(row: Row, labels: Labels, columns: Columns) -> Example:
    try:
        return query_of(row, columns.example(row), labels)
    except WsdmetaError as error:
        raise error.at(row.place) from None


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
