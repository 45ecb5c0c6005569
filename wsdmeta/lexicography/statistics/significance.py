"""Pearson's chi-squared test of whether groups use the senses in different proportions."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import erfc, exp, lgamma, log, sqrt

import numpy as np
from numpy.typing import NDArray

from wsdmeta.inference.scoring import Floats

FEWEST_EXPECTED = 5  # in each cell, for the chi-squared distribution to be trusted
SIMULATED_TABLES = 4999
Counts = NDArray[np.int64]


@dataclass(frozen=True)
class ChiSquared:
    """A test's result. `p` is `simulated` if the counts were too small for the usual formula."""

    statistic: float
    degrees_of_freedom: int
    p: float
    simulated: bool
    cramers_v: float


def chi_squared(table: Sequence[Sequence[int]]) -> ChiSquared | None:
    """Test a table of (groups, senses). None unless it has uses in two of each."""
    counts = np.array(table, np.int64, ndmin=2)
    counts = counts[counts.any(1)][:, counts.any(0)]
    if min(counts.shape) < 2:
        return None
    expected = np.outer(counts.sum(1), counts.sum(0)) / counts.sum()
    statistic = float((np.square(counts - expected) / expected).sum())
    freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    simulated = bool(expected.min() < FEWEST_EXPECTED)
    p = _simulated_p(counts, expected, statistic) if simulated else upper_tail(statistic, freedom)
    cramers_v = sqrt(statistic / counts.sum() / (min(counts.shape) - 1))
    return ChiSquared(statistic, freedom, p, simulated, cramers_v)


def upper_tail(statistic: float, freedom: int) -> float:
    """The chance that a chi-squared variable is at least `statistic`, which is a finite sum."""
    half = statistic / 2
    if half <= 0:
        return 1.0
    odd = freedom % 2
    powers = (step + odd / 2 for step in range(freedom // 2))
    terms = sum(exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return min(1.0, terms + (erfc(sqrt(half)) if odd else 0.0))


def f_tail(ratio: float, freedom: int, other_freedom: float) -> float:
    """The chance that an F variable is at least `ratio`, by the incomplete beta function."""
    x = other_freedom / (other_freedom + freedom * ratio)
    a = other_freedom / 2
    b = freedom / 2
    if x >= 1:
        return 1.0
    if x > (a + 1) / (a + b + 2):  # the series is quicker from the other end
        return 1 - _incomplete_beta(1 - x, b, a)
    return _incomplete_beta(x, a, b)


def _incomplete_beta(x: float, a: float, b: float) -> float:
    """The regularised function, as its hypergeometric series."""
    total = 0.0
    term = 1.0
    step = 0
    while term > 1e-12 * total:
        total += term
        term *= x * (a + b + step) / (a + 1 + step)
        step += 1
    return total / a * exp(a * log(x) + b * log(1 - x) + lgamma(a + b) - lgamma(a) - lgamma(b))


def _simulated_p(counts: Counts, expected: Floats, observed: float) -> float:
    """How often a random table with the same totals is as uneven. All are drawn cell by cell."""
    rng = np.random.default_rng(0)
    statistics = np.zeros(SIMULATED_TABLES)
    unplaced = np.tile(counts.sum(0)[:, None], SIMULATED_TABLES)  # (senses, tables)
    for group, size in enumerate(counts.sum(1)):
        places = np.full(SIMULATED_TABLES, size)
        of_later_senses = unplaced.sum(0)
        for sense, mean in enumerate(expected[group]):
            of_later_senses -= unplaced[sense]
            cell = rng.hypergeometric(unplaced[sense], of_later_senses, places)
            unplaced[sense] -= cell
            places -= cell
            statistics += np.square(cell - mean) / mean
    as_uneven = int((statistics >= observed - 1e-9).sum())  # a tie may differ by rounding
    return (as_uneven + 1) / (SIMULATED_TABLES + 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """Raise p-values to allow for how many tests were made, by Holm's method."""
    adjusted = [0.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        adjusted[index] = min(highest, 1.0)
    return adjusted
