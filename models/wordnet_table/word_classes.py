"""Fit the linear layer that tells a word's class from its vector, on SemCor."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from wsdmeta.datasets.semcor import Document
from wsdmeta.datasets.tagged_sentences import sample_up_to
from wsdmeta.example import Example
from wsdmeta.exporting.calibration import minimise
from wsdmeta.inference.model import Model, batched
from wsdmeta.inference.scoring import unit_vectors
from wsdmeta.progress import Report
from wsdmeta.tokens import Token
from wsdmeta.training.corpora import is_held_out
from wsdmeta.wordnet.shipped import Array
from wsdmeta.wordnet.weights import WORD_CLASSES, WordClassLayer

SENTENCES = 6000
MOST_WORDS = 30  # a longer sentence takes several readings
BATCH = 4000
SCALE = 10.0
"""The unit vectors are lengthened while fitting, so that `minimise` shrinks the weights less."""


def fit_word_classes(model: Model, documents: Sequence[Document], report: Report) -> WordClassLayer:
    sentences = [x for own in documents if own.tags_all_words for x in own.words()]
    short = [(text, words) for text, words in sentences if len(words) <= MOST_WORDS]
    uses = [x for own in sample_up_to(short, SENTENCES, Random(0)) for x in _uses(*own)]
    vectors = []
    for number, batch in enumerate(batched(uses, BATCH)):
        report("Encoding words of every class", number * BATCH, len(uses))
        units = unit_vectors(model.embed(batch, in_full=True), model.scoring)
        vectors.append(units.astype(np.float32))
    inputs = torch.from_numpy(np.concatenate(vectors))
    centre = inputs.mean(0)
    inputs = SCALE * (inputs - centre)
    gold = torch.tensor([WORD_CLASSES.index(str(use.label)) for use in uses])

    def layer(numbers: Tensor) -> tuple[Tensor, Tensor]:
        rows = numbers.float().view(len(WORD_CLASSES), -1)
        return rows[:, :-1], rows[:, -1]

    def loss(numbers: Tensor) -> Tensor:
        weights, biases = layer(numbers)
        return cross_entropy(inputs @ weights.T + biases, gold)

    weights, biases = layer(minimise(loss, len(WORD_CLASSES) * (len(centre) + 1)))
    return WordClassLayer(
        weights=Array.of((SCALE * weights).numpy(), "<f4"),
        biases=Array.of((biases - SCALE * weights @ centre).numpy(), "<f4"),
    )


def _uses(text: str, words: Sequence[Token]) -> Iterator[Example]:
    """Single words, labelled by their class. Each word of a name is a name."""
    for word in words:
        start, end = word.span
        parts = text[start:end].split(" ")
        for part in parts if len(parts) == 1 or word.pos == "PROPN" else ():
            if word.pos and part.isalpha() and not is_held_out(part):
                yield Example(text, (start, start + len(part)), word.pos)
            start += len(part) + 1
