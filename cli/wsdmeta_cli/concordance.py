"""wsdmeta concordance"""

import os
import shutil
import sys
from typing import Annotated, Any

from typer import Exit, Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.teaching import teach_files
from wsdmeta_cli.terminal import complain, count, printable, say, styled, until_pipe_closes

EXAMPLES = """\b
Examples:
  wsdmeta concordance novels blog --word charge
  wsdmeta concordance novels blog --word charge --output lines.xlsx
  wsdmeta concordance papers --examples senses.csv --output lines.csv
  wsdmeta concordance report.pdf --word interest --wordnet --output lines.csv
\b
Exit 0: all done. 1: some rows or files could not be read. 2: nothing was written."""
PLACE_WIDTH = 18
SENSE_WIDTH = 14
NARROWEST_CONTEXT = 12


def concordance(
    sources: options.Inputs,
    words: Annotated[
        list[str] | None,
        Option("--word", "-w", help="By default, every word that has senses. Repeatable."),
    ] = None,
    examples: options.ExampleFiles = None,
    wordnet: options.WordNet = False,
    output: options.Output = None,
    context: Annotated[
        int, Option(metavar="N", help="The most characters on each side of a hit.")
    ] = 200,
    input_format: options.InputFormat = None,
    output_format: Annotated[
        str | None, Option("--to", metavar="FORMAT", help="jsonl, json, csv, tsv, xlsx or parquet.")
    ] = None,
    model: options.Model = "default",
    language: options.Language = "en",
    match_case: options.MatchCase = False,
    doubtful_below: options.DoubtfulBelow = wsdmeta.DOUBTFUL_BELOW,
    none_below: options.NoneBelow = wsdmeta.NONE_BELOW,
    probabilities: options.Probabilities = False,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    text_column: options.TextColumn = None,
    column: options.Column = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    no_cache: options.NoCache = False,
) -> None:
    """List every use of some words in documents, one a row, with or without its sense.

    A terminal shows the hits lined up. A pipe gets JSONL.
    """
    if probabilities and not (examples or wordnet):
        raise wsdmeta.WsdmetaError("no senses were taught.", "Give --examples FILE, or --wordnet.")
    words = words or []
    to_terminal = (
        output is None and output_format is None and not probabilities and sys.stdout.isatty()
    )
    if output == options.STANDARD_OUTPUT:
        output = None
    with progress(streaming=output is None) as report:
        reading: dict[str, Any] = {
            "context": context,
            "encoding": encoding,
            "sheet": sheet,
            "columns": options.by_role(column),
            "text_column": text_column,
            "input_format": input_format,
            "on_error": lambda error: complain("error", str(error)),
            "report": report,
        }
        if examples or wordnet:
            # A taught word need not be in WordNet, so only with none can WordNet be held to these.
            wordnet_words = words if wordnet and not examples else []
            wsd = wsdmeta.Disambiguator.load(
                model,
                language=language,
                match_case=match_case,
                threads=threads,
                doubtful_below=doubtful_below,
                none_below=none_below,
                wordnet=wordnet_words or wordnet,
                device=device,
                cache=not no_cache,
                report=report,
            )
            teach_files(wsd, examples, encoding, sheet, text_column, column)
            wanted = () if wordnet_words else words
            lines = wsd.concordance(sources, wanted, probabilities=probabilities, **reading)
        else:
            language = "en" if language is None else language
            lines = wsdmeta.concordance(
                sources, words, language=language, match_case=match_case, **reading
            )
        with until_pipe_closes():
            if to_terminal:
                _show(lines)
            else:
                lines.write(output, output_format=output_format)
    say(f"Found {count(lines.uses, 'use')}.")
    if lines.failed:
        say(f"{lines.failed:,} of the rows or files could not be read.")
        raise Exit(1)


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
