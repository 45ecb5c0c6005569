"""Find the directions in which a word's senses differ, and its uses of one sense do not."""

from collections.abc import Callable, Sequence

import numpy as np

from wsdmeta.example import Example
from wsdmeta.inference.model import Vectors
from wsdmeta.inference.scoring import Floats, normalised, unit_vectors
from wsdmeta.spec.settings import Scoring
from wsdmeta.wordnet.sense_table import Reduction
from wsdmeta.wordnet.shipped import Array
from wsdmeta.wordnet.space import Space

DIRECTIONS = 256
STEP = 0.015
"""A unit vector's coordinates are rounded to this. It decides the size of the table."""
SMOOTHING = 3.0
"""Added to the variance within senses in every direction, as a multiple of its mean."""
Word = Sequence[Sequence[Example]]
"""The examples of each of a word's senses, with the definition first."""


def fit_reduction(
    words: Sequence[Word], vectors_of: Callable[[Sequence[Example]], Vectors], scoring: Scoring
) -> Reduction:
    """A linear discriminant analysis, in which a sense is compared only with its word's others."""
    space = Space(scoring)
    means, within, between, pairs = [], [], [], []
    for word in words:
        senses = [vectors_of(examples) for examples in word]
        blends = np.stack([space.blend(vectors) for vectors in senses])
        means.append(blends.mean(0))
        between.append((blends - means[-1]).astype(np.float32))
        for vectors in senses:
            if len(vectors) > 2:
                uses = unit_vectors(vectors[1:], scoring).astype(np.float32)
                within.append(uses - uses.mean(0))
                pairs.append(uses[-2:])
    variances, directions = np.linalg.eigh(_scatter(within))
    whitening = directions / np.sqrt(variances + SMOOTHING * variances.mean())
    _, principal = np.linalg.eigh(whitening.T @ _scatter(between) @ whitening)
    axes = (whitening @ principal).T[::-1][:DIRECTIONS]
    centre = np.mean(means, 0)
    points = normalised((np.stack(pairs) - centre) @ axes.T)
    return Reduction(
        centre=Array.of(centre, "<f4"),
        axes=Array.of(axes / np.abs(axes).max(), "<f2"),
        step=STEP,
        usual_cohesion=float((points[:, 0] * points[:, 1]).sum(-1).mean()),
    )


def _scatter(groups: Sequence[Vectors]) -> Floats:
    offsets = np.concatenate(groups)
    scatter: Floats = (offsets.T @ offsets).astype(np.float64)
    return scatter
