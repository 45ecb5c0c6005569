"""Which unlabelled use would teach the most."""

from collections.abc import Sequence

import numpy as np

from wsdmeta.inference.scoring import Floats, normalised

NEIGHBOURS = 20
BLOCK = 1000  # uses that are compared with all the others at once


class UnlabelledUses:
    """One word's unlabelled uses, as unit vectors: (uses, width)."""

    def __init__(self, vectors: Floats) -> None:
        self._vectors = vectors.astype(np.float32)
        count = min(NEIGHBOURS, len(vectors))
        blocks = np.split(self._vectors, range(BLOCK, len(vectors), BLOCK))
        cosines = (np.partition(block @ self._vectors.T, -count)[:, -count:] for block in blocks)
        self._density = np.concatenate([nearest.mean(1) for nearest in cosines])

    def priorities(self, examples: Floats, labels: Sequence[str]) -> Floats:
        """Higher for a use between two senses, unlike any example, and like many other uses."""
        senses = np.array(labels)
        known = examples.astype(np.float32)
        means = normalised(np.stack([known[senses == sense].mean(0) for sense in set(labels)]))
        ranked = np.sort(self._vectors @ means.T, 1)
        margin = ranked[:, -1] - ranked[:, -2] if len(means) > 1 else 0
        priorities: Floats = self._density - (self._vectors @ known.T).max(1) - margin
        return priorities
