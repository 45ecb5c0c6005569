"""A table of results, as plain rows, Markdown and LaTeX."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

LATEX_ESCAPES = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "±": r"$\pm$",
    **{character: f"${character}$" for character in "|<>"},
    **{character: f"\\{character}" for character in "&%$#_{}"},
}
MARKDOWN_SPECIAL = re.compile(r"[\\|<*\[]")


@dataclass(frozen=True)
class Table:
    """The first row is the header. The first two columns are names, and the rest figures."""

    rows: list[list[str]]
    notes: list[str]

    def markdown(self) -> str:
        header, *body = ([MARKDOWN_SPECIAL.sub(r"\\\g<0>", c) for c in row] for row in self.rows)
        alignment = ["---"] * 2 + ["---:"] * (len(header) - 2)
        lines = [f"| {' | '.join(row)} |" for row in (header, alignment, *body)]
        notes = [f"- {note}" for note in self.notes]
        return "\n".join([*lines, "", *notes]) + "\n"

    def latex(self) -> str:
        escapes = str.maketrans(LATEX_ESCAPES)
        header, *body = (" & ".join(cell.translate(escapes) for cell in row) for row in self.rows)
        alignment = "ll" + "r" * (len(self.rows[0]) - 2)
        lines = [
            *(f"% {' '.join(note.split())}" for note in self.notes),
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\hline",
            rf"{header} \\",
            r"\hline",
            *(rf"{row} \\" for row in body),
            r"\hline",
            r"\end{tabular}",
        ]
        return "\n".join(lines) + "\n"


def titles_of(names: Iterable[str], titles: Mapping[str, str]) -> dict[str, str]:
    """The title of each name, in the order of `titles`. A name that has none comes last, as is."""
    present = dict.fromkeys(names)
    return {name: titles.get(name, name) for name in (*titles, *present) if name in present}
