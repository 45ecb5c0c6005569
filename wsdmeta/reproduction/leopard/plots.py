"""Mean accuracy by k, and what leaving out a training task does to each test task."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from matplotlib.figure import Figure

from wsdmeta.reproduction.leopard.cells import SIZES, Record
from wsdmeta.reproduction.leopard.profile import LeopardProfile
from wsdmeta.reproduction.leopard.tables import accuracies, average, task_sets
from wsdmeta.reproduction.plots import Points, plot, save
from wsdmeta.reproduction.tables import titles_of

LEFT_OUT = "-no-"  # in the name of a method, before the training task that it lacks


def write_plot(profile: LeopardProfile, records: Sequence[Record], output: Path) -> None:
    """Nothing is written if there are too few tasks to average."""
    scores = accuracies(records)
    sizes = sorted({record.k for record in records})
    methods = titles_of((x.method for x in records if LEFT_OUT not in x.method), profile.methods)

    def points(tasks: Sequence[str], method: str) -> Points:
        means = {k: average(scores, tasks, method, k) for k in sizes}
        return [(k, mean) for k, mean in means.items() if mean is not None]

    curves = {
        panel: {line: points(tasks, method) for method, line in methods.items()}
        for panel, tasks in task_sets(records).items()
    }
    if curves:
        plot(
            curves,
            output / "accuracy-by-k.png",
            profile=profile.name,
            x_label="examples of each class",
            y_label="accuracy",
        )


def relative_changes(records: Sequence[Record]) -> dict[str, dict[str, float]]:
    """By method and task, the percent by which it beats its full form, at the k that both have."""
    scores = accuracies(records)
    tasks = next(iter(task_sets(records).values()), [])
    changes: dict[str, dict[str, float]] = {}
    for task, method in sorted({(task, method) for task, method, _ in scores if task in tasks}):
        full, is_ablation, _ = method.partition(LEFT_OUT)
        sizes = [k for k in SIZES if (task, method, k) in scores and (task, full, k) in scores]
        if is_ablation and sizes:
            own, theirs = (sum(fmean(scores[task, x, k]) for k in sizes) for x in (method, full))
            changes.setdefault(method, {})[task] = 100 * (own / theirs - 1) if theirs else np.nan
    return changes


def write_ablation(profile: LeopardProfile, records: Sequence[Record], output: Path) -> None:
    """A heat map. Nothing is written if no training task has been left out."""
    changes = relative_changes(records)
    if not changes:
        return
    methods = titles_of(changes, profile.methods)
    tasks = titles_of((task for own in changes.values() for task in own), profile.tasks)
    values = np.array([[changes[method].get(task, np.nan) for task in tasks] for method in methods])
    figure = Figure((3.5 + 0.5 * len(tasks), 2.2 + 0.4 * len(methods)), layout="constrained")
    panel = figure.subplots()
    reach = 1.5 * np.nanmax(abs(values), initial=1)  # so that black text shows on every colour
    panel.imshow(values, cmap="RdBu", vmin=-reach, vmax=reach, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        if not np.isnan(value):
            panel.text(column, row, str(round(value)), ha="center", va="center")
    panel.set_xticks(range(len(tasks)), tasks.values(), rotation=45, ha="right")
    panel.set_yticks(range(len(methods)), methods.values())
    panel.set_title(
        f"Relative change in accuracy, in percent. Profile: {profile.name}", size="medium"
    )
    save(figure, output / "left-out-tasks.png")
