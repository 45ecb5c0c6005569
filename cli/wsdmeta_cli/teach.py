"""wsdmeta teach"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.teaching import teach_files
from wsdmeta_cli.terminal import count, say

EXAMPLES = """\b
Examples:
  wsdmeta teach glossary.csv --output glossary.wsd
  wsdmeta annotate corpus.jsonl --examples glossary.wsd"""


def teach(
    examples: Annotated[list[str], Argument(metavar="EXAMPLES...", help="Examples files.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="Ending in .wsd.")],
    model: options.Model = "default",
    language: options.Language = "en",
    match_case: options.MatchCase = False,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    text_column: options.TextColumn = None,
    column: options.Column = None,
    threads: options.Threads = None,
) -> None:
    """Encode examples once, and save them as a lexicon."""
    with progress() as report:
        wsd = wsdmeta.Disambiguator.load(
            model, language=language, match_case=match_case, threads=threads, report=report
        )
        teach_files(wsd, examples, encoding, sheet, text_column, column)
        wsd.save(output, report=report)
    say(f"Saved {count(len(wsd.senses), 'word')} to {output}.")
