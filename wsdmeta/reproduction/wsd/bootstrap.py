"""Is one method better than another? A paired bootstrap over the test words."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wsdmeta.reproduction.records import FORMAT_VERSION, by_setting, json_list
from wsdmeta.reproduction.tables import Table
from wsdmeta.reproduction.wsd.cells import Record
from wsdmeta.reproduction.wsd.profile import WsdProfile
from wsdmeta.reproduction.wsd.published import published
from wsdmeta.reproduction.wsd.tables import titles
from wsdmeta.system.files import write_text

RESAMPLES = 10_000
NOTE = (
    f"From {RESAMPLES:,} resamples of the test words, each word's F1 being its mean over the seeds "
    "that both methods have. p is two-sided, and not corrected for the number of comparisons."
)


@dataclass(frozen=True)
class Difference:
    """The mean difference in F1, the bounds of its 95% interval, and a two-sided p-value."""

    difference: float
    low: float
    high: float
    p: float


def paired_bootstrap(differences: NDArray[np.float64], rng: np.random.Generator) -> Difference:
    means = rng.choice(differences, (RESAMPLES, len(differences))).mean(1)
    rarer = min(np.count_nonzero(means <= 0), np.count_nonzero(means >= 0))
    p = min(1, 2 * (rarer + 1) / (RESAMPLES + 1))
    figures = differences.mean(), *np.quantile(means, [0.025, 0.975]), p
    return Difference(*(round(float(figure), 4) for figure in figures))


def _differences(
    first: Sequence[Record], second: Sequence[Record]
) -> Iterator[NDArray[np.float64]]:
    """The difference on each test word, for each seed on which both had the same episodes."""
    for one, other in product(first, second):
        if (one.seed, one.episodes_sha256) == (other.seed, other.episodes_sha256):
            yield np.subtract(one.episode_f1, other.episode_f1)


def write_comparisons(profile: WsdProfile, records: Sequence[Record], output: Path) -> None:
    """Compare every two methods, for each encoder and support size."""
    groups = by_setting(records)
    encoders, methods = titles(profile, [record.key for record in records])
    sizes = sorted({record.support_size for record in records})
    comparisons = []
    rows = [["learner", "methods", "size", "difference", "95% interval", "p", "paper"]]
    for encoder, (second, first), size in product(encoders, combinations(methods, 2), sizes):
        firsts = groups.get((encoder, first, size), [])
        seconds = groups.get((encoder, second, size), [])
        by_seed = list(_differences(firsts, seconds))
        if not by_seed:
            continue
        found = paired_bootstrap(np.mean(by_seed, 0), np.random.default_rng(0))
        compared = {"encoder": encoder, "first": first, "second": second, "support_size": size}
        comparisons.append(compared | asdict(found) | {"format_version": FORMAT_VERSION})
        names = [encoders[encoder], f"{methods[first]} minus {methods[second]}", str(size)]
        interval = f"{found.low:+.3f} to {found.high:+.3f}"
        higher, lower = (published(encoder, method, size) for method in (first, second))
        theirs = f"{higher - lower:+.3f}" if higher and lower else ""
        rows.append([*names, f"{found.difference:+.3f}", interval, f"{found.p:.4f}", theirs])
    write_text(output / "bootstrap.json", json_list(comparisons))
    write_text(output / "bootstrap.md", Table(rows, [NOTE]).markdown())
