"""Tag or embed what a program already holds: a list of texts, a Series or a DataFrame."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from wsdmeta.arguments import as_span, listed, require_str, wrong_type
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.formats.frames import DataFrame
from wsdmeta.formats.reading import Corpus, Reading, path_list
from wsdmeta.formats.rows import Row, check_span
from wsdmeta.inference.model import Model, Vectors
from wsdmeta.inference.scoring import unit_vectors
from wsdmeta.lexicon.sources import Target
from wsdmeta.lexicon.targets import targets_of
from wsdmeta.prediction import Prediction
from wsdmeta.tagging.tagger import Tagger

BATCH_TEXTS = 512


def predict_texts(
    tagger: Tagger, texts: Any, text_column: str | None
) -> Iterator[list[Prediction]]:
    """A DataFrame's rows are read as a file's are, so one may ask for an exact span."""
    found: Iterator[Sequence[Target]]
    if isinstance(texts, DataFrame):
        corpus = Corpus(path_list(texts), Reading(text_column=text_column))
        found = (_targets(row, corpus.how, tagger) for row in corpus.rows())
    else:
        numbered = enumerate(listed(texts, "texts"), 1)
        found = (tagger.find(require_str(text, f"text {number}")) for number, text in numbered)
    while batch := list(islice(found, BATCH_TEXTS)):
        yield from tagger.judge(batch)


def _targets(row: Row, how: Reading, tagger: Tagger) -> Sequence[Target]:
    _, targets = targets_of(row, how, tagger)
    if row.error:
        raise row.error.at(row.place)
    return targets


def embed_uses(model: Model, uses: Any, text_column: str | None) -> Vectors:
    """Vectors as the scoring sees them, so that the dot product of two is its cosine."""
    examples: Iterable[Example]
    if isinstance(uses, DataFrame):
        rows = Corpus(path_list(uses), Reading(text_column=text_column)).rows()
        examples = (_use_in_row(row, text_column or "text") for row in rows)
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
    try:
        text = row.text(column)
        if text and (span := row.hit or row.span(text)):
            return Example(text, span)
    except WsdmetaError as error:
        raise error.at(row.place) from None
    raise WsdmetaError(
        "this row marks no use.", f"Give it a {column}, a start and an end.", row.place
    )
