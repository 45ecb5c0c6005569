"""Mean accuracy by k, with a panel for each set of tasks."""

from collections.abc import Sequence
from pathlib import Path

from wsdmeta.reproduction.leopard.cells import Record
from wsdmeta.reproduction.leopard.profile import LeopardProfile
from wsdmeta.reproduction.leopard.tables import accuracies, average, task_sets
from wsdmeta.reproduction.plots import Points, plot
from wsdmeta.reproduction.tables import titles_of


def write_plot(profile: LeopardProfile, records: Sequence[Record], output: Path) -> None:
    """Nothing is written if there are too few tasks to average."""
    scores = accuracies(records)
    sizes = sorted({record.k for record in records})
    methods = titles_of((record.method for record in records), profile.methods)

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
