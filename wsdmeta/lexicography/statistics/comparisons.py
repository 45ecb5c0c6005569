"""Test whether groups differ in their corrected shares.

Pearson's test takes each use for a fresh draw whose sense is known. Here each count's variance also
holds the model's errors, and the likeness of the uses in one document (Rao and Scott 1981).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from wsdmeta.inference.scoring import TINY, Floats
from wsdmeta.lexicography.statistics.intervals import Estimates
from wsdmeta.lexicography.statistics.results import Comparison
from wsdmeta.lexicography.statistics.significance import (
    ChiSquared,
    Counts,
    chi_squared,
    f_tail,
    holm,
)

MOST_PAIRED_GROUPS = 6
MOST_FREEDOM = 1e5  # F is then as good as chi-squared


@dataclass(frozen=True)
class Clustering:
    """How the uses are bunched in documents.

    Attributes:
        effects: (groups, senses), by how much that multiplies a count's variance.
        freedom: the degrees of freedom with which that is known.
    """

    effects: Floats
    freedom: float

    @classmethod
    def of(
        cls, groups: Counts, documents: Counts, senses: Counts, shape: tuple[int, int]
    ) -> "Clustering":
        """From each use's indices, by the analysis of variance. `shape` is that of `effects`."""
        pairs, clusters = np.unique(documents * shape[0] + groups, return_inverse=True)
        owners = pairs % shape[0]
        counts = np.zeros((len(pairs), shape[1]))
        np.add.at(counts, (clusters, senses), 1)
        sizes = counts.sum(1)
        totals = np.maximum(np.bincount(owners, sizes, shape[0]), 1)
        usual_sizes = np.bincount(owners, sizes**2, shape[0]) / totals
        between_freedom = len(pairs) - len(np.unique(owners))
        within_freedom = len(groups) - len(pairs)
        if not between_freedom or not within_freedom:
            return cls(np.ones(shape), np.inf)
        means = np.zeros(shape)
        np.add.at(means, owners, counts / totals[owners, None])
        shares = counts / sizes[:, None]
        between = sizes @ np.square(shares - means[owners]) / between_freedom
        within = sizes @ (shares * (1 - shares)) / within_freedom
        size = (len(groups) - usual_sizes.sum()) / between_freedom
        likeness = (between - within) / np.maximum(between + (size - 1) * within, TINY)
        effects = 1 + np.outer((usual_sizes - 1).clip(0), likeness.clip(0, 1))
        # Documents of unequal sizes are worth fewer.
        freedom = (totals / np.maximum(usual_sizes, 1) - 1).sum()
        return cls(effects, max(1.0, freedom))


def compare(
    word: str, names: Sequence[str], estimates: Estimates, clustering: Clustering
) -> Iterator[Comparison]:
    """Test all the groups that have uses at once and, if they are few, each pair."""
    used = np.flatnonzero(estimates.totals).tolist()
    if overall := _test(used, estimates, clustering):
        yield _comparison(word, None, None, overall)
    if not 2 < len(used) <= MOST_PAIRED_GROUPS:
        return
    tests = ((pair, _test(list(pair), estimates, clustering)) for pair in combinations(used, 2))
    pairs = {pair: test for pair, test in tests if test}
    adjusted = holm([test.p for test in pairs.values()])
    for ((first, second), test), p in zip(pairs.items(), adjusted, strict=True):
        yield _comparison(word, names[first], names[second], replace(test, p=p))


def _test(groups: list[int], estimates: Estimates, clustering: Clustering) -> ChiSquared | None:
    """With no errors and no clustering, this is Pearson's test. It is never bolder than that."""
    uses = estimates.uses[groups]
    plain = chi_squared(uses.round().astype(np.int64).tolist())
    if plain is None:
        return None
    totals = estimates.totals[groups]
    pooled = uses.sum(0) / totals.sum()
    sampling = clustering.effects[groups] * pooled * (1 - pooled) / totals
    precisions = 1 / np.maximum(sampling + estimates.variance[groups] / totals**2, TINY)
    shares = uses / totals
    means = (precisions * shares).sum(0) / precisions.sum(0)
    statistic = float(((1 - pooled) * precisions * np.square(shares - means)).sum())
    freedom = plain.degrees_of_freedom
    p = f_tail(statistic / freedom, freedom, min(clustering.freedom, MOST_FREEDOM))
    if plain.simulated and plain.p > p:
        return replace(plain, statistic=statistic)
    return replace(plain, statistic=statistic, p=p, simulated=False)


def _comparison(word: str, first: str | None, second: str | None, test: ChiSquared) -> Comparison:
    return Comparison(
        word=word,
        first=first,
        second=second,
        chi_squared=round(test.statistic, 2),
        degrees_of_freedom=test.degrees_of_freedom,
        p=float(f"{test.p:.3g}"),
        simulated=test.simulated,
        cramers_v=round(test.cramers_v, 3),
    )
