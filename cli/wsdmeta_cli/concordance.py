"""wsdmeta concordance"""

import os
import shutil
import sys
from dataclasses import asdict
from typing import Annotated, Any

from typer import Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import (
    FailedRows,
    count,
    printable,
    say,
    styled,
    until_pipe_closes,
)

EXAMPLES = """\b
Examples:
  wsdmeta concordance novels blog --word charge
  wsdmeta concordance novels blog --word charge --output lines.xlsx
  wsdmeta concordance novels --word "charg*" --sort right --sample 50
  wsdmeta concordance papers --examples senses.csv --output lines.csv
  wsdmeta concordance report.pdf --word interest --wordnet --output lines.csv
\b
Exit 0: all done. 1: some rows or files could not be read. 2: nothing was written."""
PLACE_WIDTH = 18
SENSE_WIDTH = 14
NARROWEST_CONTEXT = 12


def concordance(
    inputs: options.Inputs,
    *,
    words: Annotated[
        list[str] | None,
        Option(
            "--word",
            "-w",
            metavar="WORD",
            help="Or a pattern, as in secur*. By default, all that have senses. Repeatable.",
        ),
    ] = None,
    output: options.Output = None,
    output_format: Annotated[
        str | None, Option("--to", metavar="FORMAT", help="jsonl, json, csv, tsv, xlsx or parquet.")
    ] = None,
    context: Annotated[
        int, Option(metavar="N", help="The most characters on each side of a hit.")
    ] = 200,
    sort: Annotated[
        str | None,
        Option(metavar="left|right|hit", help="Sort by the words on that side, or the hit."),
    ] = None,
    sample: Annotated[
        int | None, Option(metavar="N", help="List only so many uses, drawn evenly.")
    ] = None,
    force: options.ForceOverLabels = False,
    senses: options.SenseFlags,
    thresholds: options.Thresholds,
    probabilities: options.Probabilities = False,
    reading: options.CorpusFlags,
    loading: options.WordModelFlags,
) -> None:
    """List every use of some words, one a row.

    A terminal shows the hits lined up. A pipe gets JSONL. With senses, each use gets one.
    """
    words = words or []
    if probabilities:
        senses.require()
    if not (words or senses.are_taught or senses.wordnet):
        raise wsdmeta.WsdmetaError("there is no word to look for.", "Name one with --word.")
    to_terminal = (
        output is None and output_format is None and not probabilities and sys.stdout.isatty()
    )
    if output == options.STANDARD_OUTPUT:
        output = None
    corpus = reading.corpus(inputs)
    failed = FailedRows()
    with progress(streaming=output is None) as report:
        common: dict[str, Any] = {"context": context, "sort": sort, "sample": sample}
        common |= {"on_error": failed, "report": report}
        if senses.are_taught or senses.wordnet:
            # A taught word need not be in WordNet, so only with none can WordNet be held to these.
            wordnet_words = [] if senses.are_taught else words
            wordnet = wordnet_words or senses.wordnet
            wsd = loading.disambiguator(report, wordnet=wordnet, **asdict(thresholds))
            senses.teach(wsd, reading, words)
            wanted = () if wordnet_words else words
            lines = wsd.concordance(corpus, wanted, probabilities=probabilities, **common)
        else:
            language = "en" if loading.language is None else loading.language
            lines = wsdmeta.concordance(
                corpus, words, language=language, match_case=loading.match_case, **common
            )
        with until_pipe_closes():
            if to_terminal:
                _show(lines)
            else:
                lines.write(output, output_format=output_format, force=force)
    listed = f", and listed {sample:,}" if sample and sample < lines.uses else ""
    say(f"Found {count(lines.uses, 'use')}{listed}.")
    failed.exit_if_any()


def _show(lines: "wsdmeta.Concordance") -> None:
    """Print each use on one line of the terminal, with the hits under one another."""
    has_senses = "flag" in lines.columns
    room = shutil.get_terminal_size().columns - PLACE_WIDTH - len("  ") - 1
    if has_senses:
        room -= SENSE_WIDTH + len("  ")
    side = max(NARROWEST_CONTEXT, room // 2)
    for row in lines:
        place = printable(f"{os.path.basename(row['file'])}:{row['line']}")
        cells = [_end_of(place, PLACE_WIDTH)]
        if has_senses:
            cells.append(_start_of(_sense(row), SENSE_WIDTH))
        hit = " ".join(row["hit"].split())
        left = _end_of(printable(row["left"]), side - 1)
        right = _start_of(printable(row["right"]), max(0, side - len(hit) - 1)).rstrip()
        print(*cells, f"{left} {styled(hit, bold=True)} {right}", sep="  ")


def _sense(row: dict[str, Any]) -> str:
    if row["flag"] == "none":
        return "?"
    sense = printable(row.get("synset") or row["sense"])
    return f"{sense[: SENSE_WIDTH - 1]}?" if row["flag"] == "doubtful" else sense


def _start_of(text: str, width: int) -> str:
    """The text cut or padded to so many columns of a terminal. Some characters take two."""
    from rich.cells import set_cell_size

    return set_cell_size(text, width)


def _end_of(text: str, width: int) -> str:
    return _start_of(text[::-1], width)[::-1]
