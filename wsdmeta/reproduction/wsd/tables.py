"""Our macro F1 beside the published one, for each encoder, method and support size."""

from collections.abc import Mapping, Sequence
from itertools import product
from statistics import fmean, stdev

from wsdmeta.reproduction.records import by_setting
from wsdmeta.reproduction.tables import Table, titles_of
from wsdmeta.reproduction.wsd.cells import Key, Record
from wsdmeta.reproduction.wsd.profile import SPACY, WsdProfile
from wsdmeta.reproduction.wsd.published import published

LEGEND = (
    "Macro F1 on the test words: the mean over seeds, with ± their standard deviation if several."
)


def titles(profile: WsdProfile, keys: Sequence[Key]) -> tuple[dict[str, str], dict[str, str]]:
    """The titles of the encoders that `keys` have, and of the methods, in the profile's order."""
    encoders = titles_of((key.encoder for key in keys), profile.encoder_titles)
    methods = titles_of((key.method for key in keys), profile.methods)
    return encoders, methods


def results_table(
    profile: WsdProfile, records: Sequence[Record], states: Mapping[Key, str]
) -> Table:
    """A setting that has no record shows its state instead."""
    keys = [*states, *(record.key for record in records)]
    encoders, methods = titles(profile, keys)
    sizes = sorted({key.size for key in keys})
    pairs = {(key.encoder, key.method) for key in keys}
    groups = by_setting(records)
    most_seeds = max(map(len, groups.values()), default=0)
    shown = {key[:3]: state for key, state in states.items()}
    shown |= {setting: _summary(seeds, most_seeds) for setting, seeds in groups.items()}

    header = ["learner", "method"]
    for size in sizes:
        header += [f"size {size}", "paper"]
    rows = [header]
    for encoder, method in product(encoders, methods):
        if (encoder, method) in pairs:
            row = [encoders[encoder], methods[method]]
            for size in sizes:
                theirs = published(encoder, method, size)
                row += [shown.get((encoder, method, size), ""), f"{theirs:.3f}" if theirs else ""]
            rows.append(row)
    return Table(rows, [LEGEND, *profile.notes, *_notes(encoders, records, states)])


def _summary(seeds: Sequence[Record], most_seeds: int) -> str:
    scores = [record.f1 for record in seeds]
    summary = f"{fmean(scores):.3f}"
    if len(scores) > 1:
        summary += f" ± {stdev(scores):.3f}"
    if 1 < len(scores) < most_seeds:
        summary += f" ({len(scores)} of {most_seeds})"
    return summary


def _notes(
    encoders: Mapping[str, str], records: Sequence[Record], states: Mapping[Key, str]
) -> list[str]:
    """Which weights each encoder ran on, and whether support and query could overlap."""
    notes = []
    for name, title in encoders.items():
        weights = sorted({record.weights for record in records if record.encoder == name})
        if weights:
            notes.append(f"{title} ran on {', and on '.join(weights)}.")
        elif all(state == "not run" for key, state in states.items() if key.encoder == name):
            remedy = f"To run it, add `--{name} DIR`."
            notes.append(f"{title} was not run, for want of weights. {remedy}")
    if SPACY in encoders:
        notes.append(f"The paper's figures beside {encoders[SPACY]} are for GloVe.")
    if any(record.settings["data"]["overlap"] for record in records):
        notes.append("A sentence could be in both support and query, as in the authors' code.")
    return notes
