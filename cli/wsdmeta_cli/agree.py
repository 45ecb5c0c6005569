"""wsdmeta agree"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.terminal import count, print_table, say

EXAMPLES = """\b
Examples:
  wsdmeta agree mine.csv yours.csv
  wsdmeta agree mine.xlsx yours.xlsx --output disagreements.csv"""


def agree(
    first: Annotated[str, Argument(metavar="FIRST", help="A labelled file, as examples are.")],
    second: Annotated[str, Argument(metavar="SECOND", help="Another person's, of the same uses.")],
    *,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write the disagreements here, to settle."),
    ] = None,
    force: options.ForceOverLabels = False,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    language: options.Language = None,
    reading: options.FileFlags,
) -> None:
    """Measure how far two people's labels agree."""
    found = wsdmeta.agree(
        first, second, output, language=language or "en", force=force, **reading.options
    )
    if as_json:
        print(json.dumps(asdict(found)))
    else:
        rows = [["word", "uses", "agreement", "kappa"]]
        for word in found.words:
            kappa = "-" if word.kappa is None else f"{word.kappa:.3f}"
            rows.append([word.word, f"{word.uses:,}", f"{word.agreement:.1%}", kappa])
        print_table(rows, numbers=range(1, 4))
    for name, alone in ((first, found.only_first), (second, found.only_second)):
        if alone:
            say(f"Left out {count(alone, 'use')} that only {name} labels.")
    if output:
        say(f"Wrote {count(found.disagreements, 'disagreement')} to {output}.")
        if found.disagreements:
            say("Fill in its column `sense`, and it is an examples file.")
