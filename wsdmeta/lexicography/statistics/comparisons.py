"""Which groups are tested against which."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations

from wsdmeta.lexicography.statistics.results import Comparison
from wsdmeta.lexicography.statistics.significance import ChiSquared, chi_squared, holm

MOST_PAIRED_GROUPS = 6


def compare(word: str, groups: Mapping[str, Counter[str]]) -> Iterator[Comparison]:
    """Test the counts of senses in all the groups at once and, if they are few, in each pair."""
    senses = sorted({sense for counts in groups.values() for sense in counts})
    rows = {group: [counts[sense] for sense in senses] for group, counts in groups.items()}
    if overall := chi_squared(list(rows.values())):
        yield _comparison(word, None, None, overall, overall.p)
    if not 2 < len(rows) <= MOST_PAIRED_GROUPS:
        return
    pairs = {
        (first, second): test
        for first, second in combinations(rows, 2)
        if (test := chi_squared([rows[first], rows[second]]))
    }
    adjusted = holm([test.p for test in pairs.values()])
    for ((first, second), test), p in zip(pairs.items(), adjusted, strict=True):
        yield _comparison(word, first, second, test, p)


def _comparison(
    word: str, first: str | None, second: str | None, test: ChiSquared, p: float
) -> Comparison:
    return Comparison(
        word=word,
        first=first,
        second=second,
        chi_squared=round(test.statistic, 2),
        degrees_of_freedom=test.degrees_of_freedom,
        p=float(f"{p:.3g}"),
        simulated=test.simulated,
        cramers_v=round(test.cramers_v, 3),
    )
