"""The numbers with which `default` tells a word's class, and weighs the dictionary as a rival."""

from functools import cache

import msgspec
import numpy as np

import wsdmeta_models
from wsdmeta.inference.scoring import Floats
from wsdmeta.wordnet.shipped import Array, read_shipped

FORMAT_VERSION = 1
SHIPPED = wsdmeta_models.FOLDER / "wordnet-weights.msgpack.zst"
WORD_CLASSES = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "X")
"""Universal Dependencies' tags. X stands for every function word, and for auxiliaries."""


class WordClassLayer(msgspec.Struct, frozen=True):
    """A linear layer over a use's unit vector: `weights` is (classes, width), beside `biases`."""

    weights: Array
    biases: Array

    def chances(self, unit: Floats) -> dict[str, float]:
        """The probability of each of `WORD_CLASSES`."""
        # Not a matrix product, since the sums of BLAS vary with its threads.
        logits = np.einsum("ij,j->i", self.weights.values, unit) + self.biases.values
        odds = np.exp(logits - logits.max())
        return dict(zip(WORD_CLASSES, (odds / odds.sum()).tolist(), strict=True))


class Weights(msgspec.Struct, frozen=True):
    """`model` is the checksum of the weights that they were fitted for."""

    model: str
    word_classes: WordClassLayer
    rival: tuple[float, ...]
    format_version: int = FORMAT_VERSION


@cache
def open_weights() -> Weights:
    return read_shipped(SHIPPED, Weights, FORMAT_VERSION)
