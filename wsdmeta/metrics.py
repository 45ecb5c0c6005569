"""Scores for lists of labels."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from statistics import fmean

from wsdmeta.example import Episode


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
