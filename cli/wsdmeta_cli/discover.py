"""wsdmeta discover"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.teaching import teach_files
from wsdmeta_cli.terminal import count, printable, say, styled, wrapped

EXAMPLES = """\b
Examples:
  wsdmeta discover export1.csv export2.csv --output bank.csv
  wsdmeta discover corpus.txt --word bank --groups 4 --output bank.txt
  wsdmeta discover corpus.txt --examples bank.csv --output new-senses.csv"""


def discover(
    sources: options.Inputs,
    words: Annotated[
        list[str] | None,
        Option("--word", "-w", help="Needed unless the input is a concordance. Repeatable."),
    ] = None,
    examples: options.ExampleFiles = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="A starter examples file to write."),
    ] = None,
    groups: Annotated[
        int | None, Option("--groups", "-k", metavar="N", help="By default, 2 to 8, as fits best.")
    ] = None,
    sample: options.Sample = 2000,
    force: Annotated[bool, Option("--force", help="Replace an existing --output.")] = False,
    as_json: options.Json = False,
    model: options.Model = "default",
    language: options.Language = "en",
    match_case: options.MatchCase = False,
    none_below: options.NoneBelow = wsdmeta.NONE_BELOW,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    text_column: options.TextColumn = None,
    column: options.Column = None,
    threads: options.Threads = None,
) -> None:
    """Sort a word's uses into groups, for you to name as senses.

    With --examples, only the uses that fit no taught sense are grouped.
    """
    with progress() as report:
        wsd = wsdmeta.Disambiguator.load(
            model,
            language=language,
            match_case=match_case,
            threads=threads,
            none_below=none_below,
            report=report,
        )
        teach_files(wsd, examples, encoding, sheet, text_column, column)
        found = wsd.discover(
            sources,
            output,
            word=words,
            groups=groups,
            sample=sample,
            force=force,
            encoding=encoding,
            sheet=sheet,
            columns=options.by_role(column),
            text_column=text_column,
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


def _print_group(group: "wsdmeta.Group", uses_of_word: int) -> None:
    title = styled(f"{group.word}: {group.name}", bold=True)
    print(f"{title} ({count(group.size, 'use')}, {group.size / uses_of_word:.0%})")
    for line in group.lines:
        print(wrapped(printable(" ".join(line.split())).split(" "), hanging=True))
    print()
