"""Which unlabelled use would teach the most."""

from collections.abc import Sequence

import numpy as np

from wsdmeta.inference.scoring import Floats, normalised

NEIGHBOURS, BLOCK = 20, 1000


class Pool:
    """One word's unlabelled uses, as unit vectors: (uses, width)."""

    def __init__(self, vectors: Floats) -> None:
        self.vectors = vectors.astype(np.float32)
        count = min(NEIGHBOURS, len(vectors))
        blocks = np.split(self.vectors, range(BLOCK, len(vectors), BLOCK))
        cosines = (np.partition(block @ self.vectors.T, -count)[:, -count:] for block in blocks)
        self.density = np.concatenate([nearest.mean(1) for nearest in cosines])

    def worth(self, examples: Floats, labels: Sequence[str]) -> Floats:
        """Higher for a use between two senses, unlike any example, and like many other uses."""
        senses, known = np.array(labels), examples.astype(np.float32)
        means = normalised(np.stack([known[senses == sense].mean(0) for sense in set(labels)]))
        ranked = np.sort(self.vectors @ means.T, 1)
        margin = ranked[:, -1] - ranked[:, -2] if len(means) > 1 else 0
        worth: Floats = self.density - (self.vectors @ known.T).max(1) - margin
        return worth
