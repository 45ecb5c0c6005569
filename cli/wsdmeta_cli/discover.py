"""wsdmeta discover"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import FailedRows, count, printable, say, styled, wrapped

EXAMPLES = """\b
Examples:
  wsdmeta discover export1.csv export2.csv --output bank.csv
  wsdmeta discover corpus.txt --word bank --groups 4 --output bank.txt
  wsdmeta discover corpus.txt --examples bank.csv --output new-senses.csv"""


def discover(
    inputs: options.Inputs,
    *,
    words: Annotated[
        list[str] | None,
        Option(
            "--word", "-w", metavar="WORD", help="Needed unless it is a concordance. Repeatable."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="A starter examples file to write."),
    ] = None,
    groups: Annotated[
        int | None, Option("--groups", "-k", metavar="N", help="By default up to 16, by the uses.")
    ] = None,
    sample: options.Sample = 2000,
    force: options.Force = False,
    as_json: options.Json = False,
    examples: options.ExampleFiles = None,
    none_below: options.NoneBelow = wsdmeta.NONE_BELOW,
    reading: options.CorpusFlags,
    loading: options.WordModelFlags,
) -> None:
    """Sort a word's uses into groups, for you to name.

    With --examples, only the uses that fit no taught sense are grouped.
    """
    failed = FailedRows()
    with progress() as report:
        wsd = loading.disambiguator(report, none_below=none_below)
        options.teach_files(wsd, examples, reading)
        found = wsd.discover(
            reading.corpus(inputs),
            output,
            word=words,
            groups=groups,
            sample=sample,
            force=force,
            on_error=failed,
            report=report,
        )
    for group in found:
        if as_json:
            print(json.dumps(asdict(group)))
        else:
            _print_group(group, sum(other.size for other in found if other.word == group.word))
    if not found:
        say("Every use fits a taught sense, so nothing was written.")
    elif output:
        say(f"Wrote these lines to {output}. Put your own senses in place of the groups' names.")
    else:
        say("Add --output FILE to save these lines as a starter examples file.")
    failed.exit_if_any()


def _print_group(group: "wsdmeta.Group", uses_of_word: int) -> None:
    title = styled(f"{group.word}: {group.name}", bold=True)
    print(f"{title} ({count(group.size, 'use')}, {group.size / uses_of_word:.0%})")
    if group.looks_like:
        print(wrapped(f"looks like: {printable(group.looks_like)}".split(), hanging=True))
    for line in group.lines:
        print(wrapped(printable(" ".join(line.split())).split(" "), hanging=True))
    print()
