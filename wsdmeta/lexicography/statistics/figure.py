"""One word's shares as a figure to print. Each sense has a panel, so it needs no colours."""

import io
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import ceil
from textwrap import fill
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.lexicography.statistics.results import Share, Statistics, Subcorpus
from wsdmeta.prediction import NO_SENSE

Sizes = Counter[str | None]
"""The uses in each group, and under None, in all."""
WIDTH = 6.5  # inches, which is that of a page's text
DOTS_AN_INCH = 300
INK = "#17406b"
MOST_PANELS = 12
PANELS_A_ROW = 4
MOST_GROUPS = 40  # that are not times
MOST_NAMED_PERIODS = 30
LONGEST_NAME = 40
STYLE: dict[Any, object] = {
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "figure.labelsize": 9,
    "figure.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "0.9",
    "text.parse_math": False,  # a sense's name may hold dollar signs
    "svg.fonttype": "none",
    "svg.hashsalt": "wsdmeta",
    "pdf.fonttype": 42,  # TrueType, since publishers refuse Type 3
}


def figure_of(statistics: Statistics, kind: str) -> bytes:
    """`kind` is svg, pdf or png."""
    shares, sizes = _to_draw(statistics)
    whole = [share for share in shares if share.group is None]
    is_timed = any(group.year for group in statistics.groups)
    if not is_timed and (groups := len(sizes) - 1) > MOST_GROUPS:
        warn(f"the figure has the {MOST_GROUPS} largest of {groups:,} groups.")
    file = io.BytesIO()
    with matplotlib.rc_context(STYLE), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = Figure(layout="constrained")
        if is_timed:
            _over_time(figure, shares, sizes, statistics)
        elif statistics.by:
            _by_group(figure, shares, sizes, statistics.by)
        else:
            figure.set_size_inches(WIDTH, 1.3 + 0.3 * len(whole))
            _dots(figure.subplots(), whole, [_short(share.sense) for share in whole])
            figure.supylabel("Sense")
            figure.supxlabel(_share_label(shares))
        figure.suptitle(_title(whole[0], sizes[None]))
        figure.savefig(file, format=kind, dpi=DOTS_AN_INCH)
    if kind != "svg" and any("missing from" in str(warning.message) for warning in caught):
        warn("the figure's font lacks some of its letters.\n  An .svg file shows them all.")
    return file.getvalue()


def _to_draw(statistics: Statistics) -> tuple[list[Share], Sizes]:
    """The commonest word's main senses, and its uses in each group. A sum names its subsenses."""
    shares = [share for share in statistics.shares if share.parent is None]
    sizes: Counter[str] = Counter()
    for share in shares:
        sizes[share.word] += share.uses
    if not sizes:
        raise WsdmetaError("no use was found, so there is nothing to draw.", "Check the word.")
    ((word, _),) = sizes.most_common(1)
    if len(sizes) > 1:
        warn(f"the figure is of the commonest word, {quoted(word)}.\n  Choose another with --word.")
    whole = [x for x in statistics.shares if x.word == word and x.group is None]
    main = [x for x in whole if x.parent is None and (x.share or x.sense != NO_SENSE)]
    if statistics.by and len(main) > MOST_PANELS:
        warn(f"the figure has the {MOST_PANELS} commonest of {len(main)} senses.")
        main = sorted(main, key=lambda x: -x.share)[:MOST_PANELS]
    names = {x.sense: x.sense for x in main}
    for name in names:
        if subsenses := [x.sense for x in whole if x.parent == name]:
            names[name] = f"{name} ({', '.join(subsenses)})"
    drawn = [
        replace(x, sense=names[x.sense]) for x in shares if x.word == word and x.sense in names
    ]
    return drawn, _sizes(x for x in shares if x.word == word)


def _title(first: Share, total: int) -> str:
    uses = f"{total:,} uses"
    if first.low is None:
        return f"Senses of “{first.word}”: {uses}, as the model counts them, unchecked"
    checked = f"{first.checked:,} checked" if first.checked else "all labelled"
    return f"Senses of “{first.word}”: {uses}, {checked}"


def _share_label(shares: Sequence[Share]) -> str:
    return "Share of uses" if shares[0].low is None else "Share of uses, with 95% interval"


def _by_sense(shares: Sequence[Share]) -> dict[str, dict[str, Share]]:
    table: dict[str, dict[str, Share]] = {}
    for share in shares:
        if share.group is not None:
            table.setdefault(share.sense, {})[share.group] = share
    return table


def _sizes(shares: Iterable[Share]) -> Sizes:
    sizes: Sizes = Counter()
    for share in shares:
        sizes[share.group] += share.uses
    return sizes


def _over_time(
    figure: Figure, shares: Sequence[Share], sizes: Sizes, statistics: Statistics
) -> None:
    table = _by_sense(shares)
    periods = [group for group in statistics.groups if group.year and group.group in sizes]
    years = [period.year or 0 for period in periods]
    columns = 1 if len(table) <= MOST_PANELS // 2 else 2
    rows = ceil(len(table) / columns)
    figure.set_size_inches(WIDTH, 1.2 + 1.15 * rows)
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False).flatten()
    for panel in panels[len(table) :]:
        panel.remove()
    for place, (panel, (sense, own)) in enumerate(zip(panels, table.items(), strict=False)):
        points = [own[period.group] for period in periods]
        heights = [point.share for point in points]
        panel.plot(years, heights, "o-", color=INK, markersize=3, linewidth=1, clip_on=False)
        if points and points[0].low is not None:
            panel.vlines(years, *_bounds(points), color=INK, linewidth=2.5, alpha=0.3)
        panel.set(title=_short(sense), ylim=(0, 1), yticks=(0, 0.5, 1))
        panel.yaxis.set_major_formatter(PercentFormatter(1))
        panel.grid(axis="y")
        _mark_periods(panel, periods, sizes, MOST_NAMED_PERIODS // columns)
        panel.tick_params(labelbottom=place >= len(table) - columns)
    figure.supxlabel(f"{_capitalised(str(statistics.by))} (uses)")
    figure.supylabel(_share_label(shares))


def _mark_periods(panel: Axes, periods: Sequence[Subcorpus], sizes: Sizes, most: int) -> None:
    marked = periods[:: max(1, ceil(len(periods) / most))]
    names = [f"{period.group} ({sizes[period.group]:,})" for period in marked]
    panel.set_xticks([period.year or 0 for period in marked], names, rotation=90)


def _by_group(figure: Figure, shares: Sequence[Share], sizes: Sizes, by: str) -> None:
    table = _by_sense(shares)
    largest = dict(sizes.most_common(1 + MOST_GROUPS))  # the whole is among them
    groups = [group for group in sizes if group is not None and group in largest]
    rows = ceil(len(table) / PANELS_A_ROW)
    columns = ceil(len(table) / rows)
    figure.set_size_inches(WIDTH, 0.8 + rows * (0.6 + 0.22 * len(groups)))
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False).flatten()
    for panel in panels[len(table) :]:
        panel.remove()
    for panel, (sense, own) in zip(panels, table.items(), strict=False):
        names = [f"{_short(group)} ({sizes[group]:,})" for group in groups]
        _dots(panel, [own[group] for group in groups], names)
        panel.set_title(fill(_short(sense), 2 * LONGEST_NAME // (columns + 1)))
    figure.supylabel(f"{_capitalised(by)} (uses)")
    figure.supxlabel(_share_label(shares))


def _dots(panel: Axes, shares: Sequence[Share], names: Sequence[str]) -> None:
    places = range(len(shares))
    panel.plot([x.share for x in shares], places, "o", color=INK, markersize=4, clip_on=False)
    if shares[0].low is not None:
        panel.hlines(places, *_bounds(shares), color=INK, linewidth=1.2)
    panel.set_yticks(places, names)
    panel.set(xlim=(0, 1), ylim=(len(shares) - 0.5, -0.5))
    panel.xaxis.set_major_locator(MaxNLocator("auto", steps=[2.5, 5, 10]))
    panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    panel.tick_params(left=False)
    panel.grid(axis="x")


def _bounds(shares: Sequence[Share]) -> tuple[list[float], list[float]]:
    return [share.low or 0 for share in shares], [share.high or 0 for share in shares]


def _short(name: str, most: int = LONGEST_NAME) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    return printable if len(printable) <= most else f"{printable[: most - 1]}…"


def _capitalised(name: str) -> str:
    return _short(name[:1].upper() + name[1:])
