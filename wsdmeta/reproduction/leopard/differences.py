"""Is LEOPARD better than another method? Paired intervals over the samples that both were given."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import sqrt
from pathlib import Path
from statistics import fmean, stdev

from wsdmeta.reproduction.leopard.cells import Key, Record
from wsdmeta.reproduction.leopard.profile import LeopardProfile
from wsdmeta.reproduction.leopard.tables import task_sets
from wsdmeta.reproduction.tables import Table, titles_of
from wsdmeta.system.files import write_text

MAIN_METHOD = "leopard"
STUDENT_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)
"""The 97.5th percentile of Student's t, from 1 degree of freedom up. There are ten samples."""
NOTE = (
    "LEOPARD's accuracy minus the other method's, in points. Each sample gives one difference, its "
    "mean over the tasks, and the interval is Student's over those. It holds for these tasks, test "
    "texts and trained models, and is not corrected for the number of comparisons."
)


def write_differences(profile: LeopardProfile, records: Sequence[Record], output: Path) -> None:
    accuracy = {record.key: 100 * record.accuracy for record in records}
    methods = titles_of((record.method for record in records), profile.methods)
    methods.pop(MAIN_METHOD, None)
    sizes = sorted({record.k for record in records})
    rows = [["tasks", "k", "LEOPARD minus", "samples", "difference", "95% interval", "relative"]]
    for (title, tasks), k, method in product(task_sets(records).items(), sizes, methods):
        ours = _sample_means(accuracy, tasks, MAIN_METHOD, k)
        theirs = _sample_means(accuracy, tasks, method, k)
        samples = ours.keys() & theirs.keys()
        if len(samples) > 1:
            mean, margin = paired_interval([ours[n] - theirs[n] for n in samples])
            level = fmean(theirs[n] for n in samples)
            interval = f"{mean - margin:+.1f} to {mean + margin:+.1f}"
            figures = [f"{mean:+.1f}", interval, f"{mean / level:+.1%}" if level else ""]
            rows.append([title, str(k), methods[method], str(len(samples)), *figures])
    write_text(output / "differences.md", Table(rows, [NOTE]).markdown())


def paired_interval(differences: Sequence[float]) -> tuple[float, float]:
    """Their mean, and how far its 95% interval reaches on each side."""
    count = len(differences)
    return fmean(differences), STUDENT_T[count - 2] * stdev(differences) / sqrt(count)


def _sample_means(
    accuracy: Mapping[Key, float], tasks: Sequence[str], method: str, k: int
) -> dict[int, float]:
    """The mean over the tasks, for each sample that has them all."""
    means = {}
    for sample in {key.sample for key in accuracy}:
        keys = [Key(task, method, k, sample) for task in tasks]
        if all(key in accuracy for key in keys):
            means[sample] = fmean(accuracy[key] for key in keys)
    return means
