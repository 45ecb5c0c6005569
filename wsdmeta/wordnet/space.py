"""Where uses and senses are compared. A sense is one point there, its prototype."""

import numpy as np

from wsdmeta.inference.model import Vectors
from wsdmeta.inference.scoring import Floats, normalised, unit_vectors
from wsdmeta.spec.settings import Scoring
from wsdmeta.wordnet.sense_table import Prototype, Reduction

# A sense's definition counts as this many uses, and as this share of its real uses on top.
DEFINITION_WEIGHT = 1.0
DEFINITION_SHARE = 0.15


class Space:
    """A model's own vectors, which are neither reduced nor rounded."""

    def __init__(self, scoring: Scoring) -> None:
        self.scoring = scoring
        self.usual_cohesion = scoring.usual_cohesion

    def unit(self, vectors: Vectors) -> Floats:
        return unit_vectors(vectors, self.scoring)

    def point(self, vector: Vectors) -> Floats:
        """Where a use lies, at a length of 1."""
        return self.unit(vector)

    def prototype(self, vectors: Vectors) -> Prototype:
        """Where a sense lies, given the vectors of its definition and then of its uses."""
        return Prototype(self.blend(vectors).astype(np.float32), len(vectors))

    def blend(self, vectors: Vectors) -> Floats:
        weights = np.ones(len(vectors))
        weights[0] = DEFINITION_WEIGHT + DEFINITION_SHARE * (len(vectors) - 1)
        mean: Floats = np.average(self.unit(vectors), 0, weights)
        return mean

    def closeness(self, point: Floats, prototypes: list[Prototype]) -> Floats:
        """1 at a prototype, and 0 as far from it as two uses of a sense usually are apart."""
        coordinates = normalised(np.array([own.coordinates for own in prototypes], np.float64))
        cosines: Floats = np.einsum("ij,j->i", coordinates, point)
        return (cosines - self.usual_cohesion) / (1 - self.usual_cohesion)


class ReducedSpace(Space):
    """That of the sense table. A sense is rounded as it is there, even if the table lacks it."""

    def __init__(self, scoring: Scoring, reduction: Reduction) -> None:
        super().__init__(scoring)
        self.usual_cohesion = reduction.usual_cohesion
        self._centre = reduction.centre.values
        self._axes = reduction.axes.values.astype(np.float32)
        self._step = reduction.step

    def unit(self, vectors: Vectors) -> Floats:
        """A model that has the table's as its partner puts its own numbers first."""
        return super().unit(vectors[..., -len(self._centre) :])

    def point(self, vector: Vectors) -> Floats:
        return self._reduced(self.unit(vector))

    def prototype(self, vectors: Vectors) -> Prototype:
        steps = self._reduced(self.blend(vectors)) / self._step
        return Prototype(steps.round().astype(np.int8), len(vectors))

    def _reduced(self, vector: Floats) -> Floats:
        # Not a matrix product, since the sums of BLAS vary with its threads.
        offset = (vector - self._centre).astype(np.float32)
        return normalised(np.einsum("ij,...j->...i", self._axes, offset).astype(np.float64))
