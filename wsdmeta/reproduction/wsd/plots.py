"""F1 by support size and by number of senses, with a panel for each encoder."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from wsdmeta.reproduction.plots import Curves, Points, plot
from wsdmeta.reproduction.wsd.cells import Record
from wsdmeta.reproduction.wsd.profile import WsdProfile
from wsdmeta.reproduction.wsd.tables import titles

MOST_SENSES = 8


def write_plots(profile: WsdProfile, records: Sequence[Record], output: Path) -> None:
    if not records:
        return
    plot(
        _curves(profile, records, _by_size),
        output / "f1-by-size.png",
        profile=profile.name,
        x_label="support size",
        y_label="macro F1",
    )
    plot(
        _curves(profile, records, _by_senses),
        output / "f1-by-senses.png",
        profile=profile.name,
        x_label=f"senses in the support, over all sizes ({MOST_SENSES} includes more)",
        y_label="macro F1",
    )


def _by_size(record: Record) -> Points:
    return [(record.support_size, record.f1)]


def _by_senses(record: Record) -> Points:
    pairs = zip(record.episode_senses, record.episode_f1, strict=True)
    return [(min(senses, MOST_SENSES), f1) for senses, f1 in pairs]


def _curves(
    profile: WsdProfile, records: Sequence[Record], points_of: Callable[[Record], Points]
) -> Curves:
    points: dict[tuple[str, str], list[tuple[int, float]]] = defaultdict(list)
    for record in records:
        points[record.encoder, record.method] += points_of(record)
    encoders, methods = titles(profile, [record.key for record in records])
    return {
        panel: {line: points[encoder, method] for method, line in methods.items()}
        for encoder, panel in encoders.items()
    }
