"""Is one method better than another? A paired bootstrap over the test words."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wsdmeta.reproduction.profile import Profile
from wsdmeta.reproduction.records import FORMAT_VERSION, Record
from wsdmeta.reproduction.tables import Table, by_place, titles
from wsdmeta.system.files import write_text

RESAMPLES = 10_000
NOTE = (
    f"From {RESAMPLES:,} resamples of the test words, each word's F1 being its mean over the seeds "
    "that both methods have. p is two-sided, and not corrected for the number of comparisons."
)


@dataclass(frozen=True)
class Difference:
    """`low` and `high` bound a 95% interval."""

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


def _paired(first: Sequence[Record], second: Sequence[Record]) -> Iterator[NDArray[np.float64]]:
    for one, other in product(first, second):
        if (one.seed, one.episodes_sha256) == (other.seed, other.episodes_sha256):
            yield np.subtract(one.episode_f1, other.episode_f1)


def write_comparisons(profile: Profile, records: Sequence[Record], output: Path) -> None:
    groups, (encoders, methods) = by_place(records), titles(profile, (r.key for r in records))
    sizes, lines = sorted({record.support_size for record in records}), []
    rows = [["learner", "methods", "size", "difference", "95% interval", "p"]]
    for encoder, (second, first), size in product(encoders, combinations(methods, 2), sizes):
        if seeds := list(_paired(*(groups.get((encoder, m, size), []) for m in (first, second)))):
            found = paired_bootstrap(np.mean(seeds, 0), np.random.default_rng(0))
            place = {"encoder": encoder, "first": first, "second": second, "support_size": size}
            lines.append(json.dumps(place | asdict(found) | {"format_version": FORMAT_VERSION}))
            names = [encoders[encoder], f"{methods[first]} minus {methods[second]}", str(size)]
            interval = f"{found.low:+.3f} to {found.high:+.3f}"
            rows.append([*names, f"{found.difference:+.3f}", interval, f"{found.p:.4f}"])
    write_text(output / "bootstrap.json", "[\n" + ",\n".join(lines) + "\n]\n")
    write_text(output / "bootstrap.md", Table(rows, [NOTE]).markdown())
