"""Accuracy by task, and its averages. An average is shown only if it has every task of its set."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from statistics import fmean, stdev

from wsdmeta.reproduction.leopard.cells import Key, Record
from wsdmeta.reproduction.leopard.published import published
from wsdmeta.reproduction.profile import Profile
from wsdmeta.reproduction.tables import Curves, Table

LEGEND = (
    "Accuracy in percent: the mean over samples, ± their standard deviation. In brackets is the "
    "paper's figure for BERT-base, averaged over the same tasks."
)
SWAP = 'The sentiment files call praise "negative". Their two names are swapped back on reading.'
# Meta-training has sentiment and entailment tasks, in other domains.
SEEN = ("scitail", "sentiment_")
Scores = Mapping[tuple[str, str, int], list[float]]


def results_table(profile: Profile, records: Sequence[Record], states: Mapping[Key, str]) -> Table:
    """`states` say what to show for a cell that has no record."""
    keys, scores = [*states, *(record.key for record in records)], _scores(records)
    methods, tasks = _named(profile.methods, keys, "method"), _named(profile.tasks, keys, "task")
    sizes, waiting = sorted({key.k for key in keys}), {key[:3]: s for key, s in states.items()}
    most = max(map(len, scores.values()), default=0)
    rows = [["task", "k", *methods.values()]]
    for (title, members), k in product(_task_sets(records).items(), sizes):
        rows.append([title, str(k)])
        for method in methods:
            mean = _average(scores, members, method, k)
            rows[-1].append("" if mean is None else f"{mean:.1f}{_paper(members, method, k)}")
    for (task, title), k in product(tasks.items(), sizes):
        rows.append([title, str(k)])
        for place in ((task, method, k) for method in methods):
            ours = _summary(scores.get(place, []), most)
            rows[-1].append(ours + _paper([task], *place[1:]) if ours else waiting.get(place, ""))
    notes = [LEGEND, *profile.notes]
    for encoder in sorted({record.encoder for record in records}):
        notes.append(f"The encoder is {encoder}.")
    if any(record.task.startswith("sentiment_") for record in records):
        notes.append(SWAP)
    return Table(rows, notes)


def average_curves(profile: Profile, records: Sequence[Record]) -> Curves:
    scores, sizes = _scores(records), sorted({record.k for record in records})
    methods = _named(profile.methods, [record.key for record in records], "method")
    return {
        name: {
            title: [(k, y) for k in sizes if (y := _average(scores, tasks, method, k)) is not None]
            for method, title in methods.items()
        }
        for name, tasks in _task_sets(records).items()
    }


def _scores(records: Sequence[Record]) -> Scores:
    scores = defaultdict(list)
    for record in records:
        scores[record.key[:3]].append(100 * record.accuracy)
    return dict(scores)


def _named(titles: Mapping[str, str], keys: Sequence[Key], field: str) -> dict[str, str]:
    """Those that `keys` have, in the profile's order."""
    present = dict.fromkeys(getattr(key, field) for key in keys)
    return {name: titles.get(name, name) for name in (*titles, *present) if name in present}


def _task_sets(records: Sequence[Record]) -> dict[str, list[str]]:
    tasks = sorted({record.task for record in records})
    seen = [task for task in tasks if task.startswith(SEEN)]
    sets = {f"mean of {len(tasks)} tasks": tasks}
    if 0 < len(seen) < len(tasks):
        sets[f"mean of {len(tasks) - len(seen)} of unseen kinds"] = sorted({*tasks} - {*seen})
        sets[f"mean of {len(seen)} in new domains"] = seen
    return {title: members for title, members in sets.items() if len(members) > 1}


def _average(scores: Scores, tasks: Sequence[str], method: str, k: int) -> float | None:
    each = [scores.get((task, method, k), []) for task in tasks]
    return fmean(map(fmean, each)) if all(each) else None


def _paper(tasks: Sequence[str], method: str, k: int) -> str:
    figures = [published(task, method, k) or 0 for task in tasks]
    return f" ({fmean(figures):.1f})" if all(figures) else ""


def _summary(samples: Sequence[float], most: int) -> str:
    if not samples:
        return ""
    spread = f" ± {stdev(samples):.1f}" if len(samples) > 1 else ""
    return f"{fmean(samples):.1f}{spread}" + f", {len(samples)} of {most}" * (len(samples) < most)
