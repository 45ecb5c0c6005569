"""wsdmeta teach"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import count, say

EXAMPLES = """\b
Examples:
  wsdmeta teach glossary.csv --output glossary.wsd
  wsdmeta annotate corpus.jsonl --examples glossary.wsd"""


def teach(
    examples: Annotated[list[str], Argument(metavar="EXAMPLES", help="Examples files.")],
    *,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="Ending in .wsd.")],
    reading: options.FileFlags,
    loading: options.WordModelFlags,
) -> None:
    """Encode examples once, and save them as a lexicon."""
    with progress() as report:
        wsd = loading.disambiguator(report)
        options.teach_files(wsd, examples, reading)
        wsd.save(output, report=report)
    say(f"Saved {count(len(wsd.senses), 'word')} to {output}.")
