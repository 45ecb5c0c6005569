"""A line plot in several panels, with a line for each method."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

from matplotlib import colormaps
from matplotlib.figure import Figure

from wsdmeta.system.files import atomic_file

MARKERS = "osD^v<>pXP*h"
COLOURS = colormaps["tab10"]
Points = Sequence[tuple[int, float]]
Curves = Mapping[str, Mapping[str, Points]]
"""Points, by the title of their panel and then of their line."""


def plot(curves: Curves, path: Path, *, profile: str, x_label: str, y_label: str) -> None:
    """Write a PNG. The values of x are spaced evenly, and points that share one are averaged."""
    ticks = sorted({x for panel in curves.values() for line in panel.values() for x, _ in line})
    figure = Figure((2 + 3.6 * len(curves), 4.2), layout="constrained")
    (panels,) = figure.subplots(1, len(curves), sharey=True, squeeze=False)
    lines = {}
    for panel, (title, methods) in zip(panels, curves.items(), strict=True):
        for number, (method, points) in enumerate(methods.items()):
            means = _means_by_x(points)
            (lines[method],) = panel.plot(
                [ticks.index(x) for x in means],
                list(means.values()),
                color=COLOURS(number) if number < COLOURS.N else "black",
                marker=MARKERS[number % len(MARKERS)],
                markersize=4,
            )
        panel.set_title(title)
        panel.set_xticks(range(len(ticks)), list(map(str, ticks)))
        panel.grid(alpha=0.3)
    panels[0].set_ylabel(y_label)
    figure.supxlabel(x_label, fontsize="medium")
    figure.suptitle(f"Profile: {profile}", fontsize="medium")
    figure.legend(lines.values(), lines, loc="outside right center", frameon=False)
    save(figure, path)


def save(figure: Figure, path: Path) -> None:
    with atomic_file(path) as scratch:
        figure.savefig(scratch, format="png", dpi=110, metadata={"Software": None})


def _means_by_x(points: Points) -> dict[int, float]:
    values = defaultdict(list)
    for x, y in points:
        values[x].append(y)
    return {x: fmean(values[x]) for x in sorted(values)}
