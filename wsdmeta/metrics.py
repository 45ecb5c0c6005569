"""Scores for lists of labels."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean

from wsdmeta.example import Episode

Z = NormalDist().inv_cdf(0.975)


def macro_f1(gold: Sequence[Hashable], predicted: Sequence[Hashable]) -> float:
    """The mean F1 of the labels that occur in `gold`."""
    wanted = Counter(gold)
    given = Counter(predicted)
    right = Counter(g for g, p in zip(gold, predicted, strict=True) if g == p)
    return fmean(2 * right[label] / (wanted[label] + given[label]) for label in wanted)


def episode_f1(episodes: Sequence[Episode], predicted: Sequence[Sequence[str]]) -> float:
    """The paper's score: each episode's macro F1, averaged."""
    gold = ([example.label for example in episode.query] for episode in episodes)
    return fmean(macro_f1(*pair) for pair in zip(gold, predicted, strict=True))


def calibration_error(outcomes: Iterable[tuple[float, bool]]) -> float:
    """Expected calibration error over ten bins, from (confidence, was right) pairs."""
    gaps = [0.0] * 10
    count = 0
    for confidence, right in outcomes:
        gaps[min(9, int(confidence * 10))] += confidence - right
        count += 1
    return sum(map(abs, gaps)) / count


@dataclass(frozen=True, slots=True)
class Estimate:
    """A share from 0 to 1, and its 95% interval."""

    share: float
    low: float
    high: float


def wilson(share: float, size: int) -> Estimate:
    """Wilson's score interval for a share of a sample. An empty sample rules nothing out."""
    if not size:
        return Estimate(share, 0.0, 1.0)
    centre = (share * size + Z**2 / 2) / (size + Z**2)
    margin = Z * sqrt(share * (1 - share) * size + Z**2 / 4) / (size + Z**2)
    # Rounding errors must not take an interval past 0 or 1, or off its own share.
    share = min(share, 1.0)
    low = min(max(centre - margin, 0.0), share)
    return Estimate(share, low, max(min(centre + margin, 1.0), share))
