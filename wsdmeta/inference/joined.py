"""Two encoders as one model. They err on different uses, so together they beat either."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wsdmeta.example import Example
from wsdmeta.inference.model import Encoded, Model, Vectors, Workers
from wsdmeta.inference.scoring import normalised
from wsdmeta.spec.pieces import Pieces
from wsdmeta.spec.settings import Scoring


class JoinedModel(Model):
    """A vector is the first's, then the partner's for the target, then the partner's topic.

    The first has a length of 1, and the second of `weight`. The scoring is the first model's.
    Each cuts its own window, so the `tokens` of a joined window are those two.
    """

    def __init__(self, first: Model, partner: Model, weight: float) -> None:
        super().__init__(self._cut, first.scoring, first.threads)
        self.engine = first.engine
        self._models = first, partner
        self._weight = weight

    def scoring_of(self, weights: str) -> Scoring | None:
        return self._models[1].scoring_of(weights) or super().scoring_of(weights)

    def _cut(self, example: Example) -> Pieces:
        return Pieces(tuple(model.cut(example) for model in self._models), 0, 0)

    def encode(self, windows: Sequence[Pieces], workers: Workers) -> Encoded:
        pairs = [[replace(own, in_full=both.in_full) for own in both.tokens] for both in windows]
        started = [
            model.encode(list(dict.fromkeys(pair[place] for pair in pairs)), workers)
            for place, model in enumerate(self._models)
        ]

        def joined() -> Encoded:
            firsts, partners = map(dict, started)
            for window, (first, partner) in zip(windows, pairs, strict=True):
                yield window, self._join(firsts[first], partners[partner])

        return joined()

    def _join(self, first: Vectors, partner: Vectors) -> Vectors:
        target, topic = np.split(partner, [len(partner) - self._models[1].scoring.topic_width])
        own, other = (normalised(vector.astype(np.float64)) for vector in (first, target))
        return np.concatenate([own, self._weight * other, topic], dtype=np.float32)
