"""Line plots with a panel for each learner or set of tasks, and a line for each method."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from matplotlib import colormaps
from matplotlib.figure import Figure

from wsdmeta.reproduction.profile import Profile
from wsdmeta.reproduction.records import Record
from wsdmeta.reproduction.tables import Curves, titles
from wsdmeta.system.files import atomic_file

MOST_SENSES = 8
MARKERS = "osD^v<>pXP*h"
Points = Callable[[Record], Sequence[tuple[int, float]]]


def write_plots(profile: Profile, records: Sequence[Record], output: Path) -> None:
    """F1 by support size, and by number of senses."""
    if not records:
        return
    senses = f"senses in the support, over all sizes ({MOST_SENSES} includes more)"
    for name, points, label in (("size", _by_size, "support size"), ("senses", _by_senses, senses)):
        curves = _curves(profile, records, points)
        plot(curves, profile, label, "macro F1", output / f"f1-by-{name}.png")


def _by_size(record: Record) -> Sequence[tuple[int, float]]:
    return [(record.support_size, record.f1)]


def _by_senses(record: Record) -> Sequence[tuple[int, float]]:
    pairs = zip(record.episode_senses, record.episode_f1, strict=True)
    return [(min(senses, MOST_SENSES), f1) for senses, f1 in pairs]


def _curves(profile: Profile, records: Sequence[Record], points: Points) -> Curves:
    encoders, methods = titles(profile, (record.key for record in records))
    return {
        panel: {
            line: [xy for r in records if r.key[:2] == (encoder, method) for xy in points(r)]
            for method, line in methods.items()
        }
        for encoder, panel in encoders.items()
    }


def plot(curves: Curves, profile: Profile, across: str, up: str, path: Path) -> None:
    """The points that share an x are averaged."""
    places = sorted({x for panel in curves.values() for line in panel.values() for x, _ in line})
    figure, lines = Figure((2 + 3.6 * len(curves), 4.2), layout="constrained"), {}
    panels = figure.subplots(1, len(curves), sharey=True, squeeze=False)[0]
    for panel, (title, methods) in zip(panels, curves.items(), strict=True):
        for number, (method, points) in enumerate(methods.items()):
            scores = defaultdict(list)
            for x, y in points:
                scores[places.index(x)].append(y)
            (lines[method],) = panel.plot(
                sorted(scores),
                [fmean(scores[x]) for x in sorted(scores)],
                color=colormaps["tab10"](number % 10) if number < 10 else "black",
                marker=MARKERS[number % len(MARKERS)],
                markersize=4,
            )
        panel.set_title(title)
        panel.set_xticks(range(len(places)), list(map(str, places)))
        panel.grid(alpha=0.3)
    panels[0].set_ylabel(up)
    figure.supxlabel(across, fontsize="medium")
    figure.suptitle(f"Profile: {profile.name}", fontsize="medium")
    figure.legend(lines.values(), lines, loc="outside right center", frameon=False)
    with atomic_file(path) as scratch:
        figure.savefig(scratch, format="png", dpi=110, metadata={"Software": None})
