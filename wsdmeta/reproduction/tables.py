"""Our figures beside the published ones, as plain rows, Markdown and LaTeX."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from wsdmeta.reproduction.profile import Key, Profile
from wsdmeta.reproduction.records import Record
from wsdmeta.reproduction.wsd.published import published

LEGEND = (
    "Macro F1 on the test words: the mean over seeds, with ± their standard deviation if several."
)
LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
LATEX |= {"±": r"$\pm$", "|": r"$|$", "<": "$<$", ">": "$>$"} | {c: f"\\{c}" for c in "&%$#_{}"}
Curves = Mapping[str, Mapping[str, Sequence[tuple[int, float]]]]
"""Points, by the titles of their panel and their line."""


@dataclass(frozen=True)
class Table:
    """The first row is the header, and the first two columns are names."""

    rows: list[list[str]]
    notes: list[str]

    def markdown(self) -> str:
        header, *body = ([re.sub(r"[\\|<*\[]", r"\\\g<0>", c) for c in row] for row in self.rows)
        rule = ["---"] * 2 + ["---:"] * (len(header) - 2)
        lines = [f"| {' | '.join(row)} |" for row in (header, rule, *body)]
        return "\n".join([*lines, "", *(f"- {note}" for note in self.notes)]) + "\n"

    def latex(self) -> str:
        escapes = str.maketrans(LATEX)
        header, *body = (
            " & ".join(c.translate(escapes) for c in row) + r" \\" for row in self.rows
        )
        opening = rf"\begin{{tabular}}{{ll{'r' * (len(self.rows[0]) - 2)}}}"
        notes = (f"% {' '.join(note.split())}" for note in self.notes)
        lines = *notes, opening, r"\hline", header, r"\hline", *body, r"\hline", r"\end{tabular}"
        return "\n".join(lines) + "\n"


def titles(profile: Profile, keys: Iterable[Key]) -> tuple[dict[str, str], dict[str, str]]:
    """Of the encoders and the methods that `keys` have, in the profile's order."""
    suffix = " stand-in" * profile.standins
    encoders = {profile.reported(name): title + suffix for name, title in profile.encoders.items()}
    methods, keys = dict(profile.methods), list(keys)
    for key in keys:
        encoders.setdefault(key.encoder, key.encoder)
        methods.setdefault(key.method, key.method)
    return (
        {name: t for name, t in encoders.items() if any(key.encoder == name for key in keys)},
        {name: t for name, t in methods.items() if any(key.method == name for key in keys)},
    )


def by_place(records: Iterable[Record]) -> dict[tuple[str, str, int], list[Record]]:
    """The seeds of each encoder, method and size."""
    groups = defaultdict(list)
    for record in records:
        groups[record.key[:3]].append(record)
    return dict(groups)


def results_table(profile: Profile, records: Sequence[Record], states: Mapping[Key, str]) -> Table:
    """`states` say what to show for a cell that has no record."""
    keys, groups = [*states, *(record.key for record in records)], by_place(records)
    (encoders, methods), sizes = titles(profile, keys), sorted({key.size for key in keys})
    waiting = {key[:3]: state for key, state in states.items()}
    most = max(map(len, groups.values()), default=0)
    rows = [["learner", "method", *(c for size in sizes for c in (f"size {size}", "paper"))]]
    for encoder, method in ((encoder, method) for encoder in encoders for method in methods):
        if any(key[:2] == (encoder, method) for key in keys):
            rows.append([encoders[encoder], methods[method]])
            for place in ((encoder, method, size) for size in sizes):
                theirs = published(*place)
                rows[-1].append(_summary(groups.get(place, []), most) or waiting.get(place, ""))
                rows[-1].append(f"{theirs:.3f}" if theirs else "")
    notes = [LEGEND, *profile.notes]
    for name, title in encoders.items():
        if weights := sorted({record.weights for record in records if record.encoder == name}):
            notes.append(f"{title} ran on {', and on '.join(weights)}.")
        elif all(state == "not run" for key, state in states.items() if key.encoder == name):
            notes.append(
                f"{title} was not run, for want of weights. To run it, add `--{name} DIR`."
            )
    if any(record.settings["data"]["overlap"] for record in records):
        notes.append("A sentence could be in both support and query, as in the authors' code.")
    return Table(rows, notes)


def _summary(seeds: Sequence[Record], most: int) -> str:
    scores = [record.f1 for record in seeds]
    if not scores:
        return ""
    spread = f" ± {stdev(scores):.3f}" if len(scores) > 1 else ""
    return f"{fmean(scores):.3f}{spread}" + f" ({len(scores)} of {most})" * (len(scores) < most)
