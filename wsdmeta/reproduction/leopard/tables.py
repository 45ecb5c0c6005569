"""Accuracy by task, and its averages. An average is shown only if it has every task of its set."""

from collections.abc import Mapping, Sequence
from itertools import product
from statistics import fmean, stdev

from wsdmeta.reproduction.leopard.cells import Key, Record
from wsdmeta.reproduction.leopard.profile import LeopardProfile
from wsdmeta.reproduction.leopard.published import published
from wsdmeta.reproduction.records import Setting, by_setting
from wsdmeta.reproduction.tables import Table, titles_of

LEGEND = (
    "Accuracy in percent: the mean over samples, ± their standard deviation. In brackets is the "
    "paper's figure for BERT-base, averaged over the same tasks."
)
SWAP = 'The sentiment files call praise "negative". Their two names are swapped back on reading.'
# Meta-training has sentiment and entailment tasks, in other domains.
SEEN_KINDS = ("scitail", "sentiment_")
FEWEST_TEST_TEXTS = 30
"""The published test file of sentiment_electronics has 3."""
Scores = Mapping[Setting, list[float]]


def results_table(
    profile: LeopardProfile, records: Sequence[Record], states: Mapping[Key, str]
) -> Table:
    """The averages, and then each task. A setting that has no record shows its state instead."""
    keys = [*states, *(record.key for record in records)]
    methods = titles_of((key.method for key in keys), profile.methods)
    tasks = titles_of((key.task for key in keys), profile.tasks)
    sizes = sorted({key.k for key in keys})
    scores = accuracies(records)
    most_samples = max(map(len, scores.values()), default=0)
    shown = {key[:3]: state for key, state in states.items()}
    for (task, method, k), samples in scores.items():
        shown[task, method, k] = _summary(samples, most_samples) + _paper([task], method, k)

    rows = [["task", "k", *methods.values()]]
    for (title, members), k in product(task_sets(records).items(), sizes):
        rows.append([title, str(k), *(_shown_average(scores, members, m, k) for m in methods)])
    for (task, title), k in product(tasks.items(), sizes):
        rows.append([title, str(k), *(shown.get((task, m, k), "") for m in methods)])

    notes = [LEGEND, *profile.notes]
    for encoder in sorted({record.encoder for record in records}):
        notes.append(f"The encoder is {encoder}.")
    if any(record.task.startswith("sentiment_") for record in records):
        notes.append(SWAP)
    for task, count in _barely_tested(records).items():
        notes.append(f"{tasks[task]} has only {count} test texts, and is left out of the means.")
    return Table(rows, notes)


def accuracies(records: Sequence[Record]) -> Scores:
    """The accuracy of each sample in percent, by task, method and k."""
    return {
        setting: [100 * record.accuracy for record in samples]
        for setting, samples in by_setting(records).items()
    }


def task_sets(records: Sequence[Record]) -> dict[str, list[str]]:
    """The sets of tasks to average over, by their titles."""
    tasks = sorted({record.task for record in records} - _barely_tested(records).keys())
    seen = [task for task in tasks if task.startswith(SEEN_KINDS)]
    unseen = [task for task in tasks if task not in seen]
    sets = {f"mean of {len(tasks)} tasks": tasks}
    if seen and unseen:
        sets[f"mean of {len(unseen)} of unseen kinds"] = unseen
        sets[f"mean of {len(seen)} in new domains"] = seen
    return {title: members for title, members in sets.items() if len(members) > 1}


def _barely_tested(records: Sequence[Record]) -> dict[str, int]:
    """The number of test texts of each task that has too few, where the others have more."""
    counts = {record.task: record.test_examples for record in records}
    least = min(FEWEST_TEST_TEXTS, max(counts.values(), default=0))
    return {task: count for task, count in counts.items() if count < least}


def average(scores: Scores, tasks: Sequence[str], method: str, k: int) -> float | None:
    """The mean of the tasks' means, or None if one of them has no result."""
    each = [scores.get((task, method, k), []) for task in tasks]
    return fmean(map(fmean, each)) if all(each) else None


def _shown_average(scores: Scores, tasks: Sequence[str], method: str, k: int) -> str:
    mean = average(scores, tasks, method, k)
    return "" if mean is None else f"{mean:.1f}{_paper(tasks, method, k)}"


def _paper(tasks: Sequence[str], method: str, k: int) -> str:
    """The paper's mean over the tasks in brackets, or nothing if it lacks one of them."""
    figures = [published(task, method, k) or 0 for task in tasks]
    return f" ({fmean(figures):.1f})" if all(figures) else ""


def _summary(samples: Sequence[float], most_samples: int) -> str:
    summary = f"{fmean(samples):.1f}"
    if len(samples) > 1:
        summary += f" ± {stdev(samples):.1f}"
    if len(samples) < most_samples:
        summary += f", {len(samples)} of {most_samples}"
    return summary
