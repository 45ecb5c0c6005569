"""wsdmeta stats"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.figures import print_statistics
from wsdmeta_cli.progress import progress
from wsdmeta_cli.teaching import teach_files
from wsdmeta_cli.terminal import complain, count, say, until_pipe_closes

EXAMPLES = """\b
Examples:
  wsdmeta stats novels blog --examples senses.csv --by folder
  wsdmeta stats tweets.csv -e senses.csv --by date --output stats.xlsx --report stats.html
  wsdmeta stats novels -e senses.csv --audit checked.csv --json
  wsdmeta stats novels --wordnet --word charge
\b
Exit 0: all done. 1: some rows could not be read, and are not counted. 2: nothing was counted."""


def stats(
    sources: options.Inputs,
    examples: options.ExampleFiles = None,
    wordnet: options.WordNet = False,
    words: Annotated[
        list[str] | None, Option("--word", "-w", help="Count only this word. Repeatable.")
    ] = None,
    by: Annotated[
        str | None,
        Option(metavar="folder|file|COLUMN", help="Also count in groups, and compare them."),
    ] = None,
    audit: Annotated[
        Path | None,
        Option(metavar="FILE", help="Correct the shares by these answers to `review --audit`."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Also write an .xlsx or .json file."),
    ] = None,
    page: Annotated[
        Path | None, Option("--report", metavar="FILE", help="Also write an HTML report.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    input_format: options.InputFormat = None,
    model: options.Model = "default",
    language: options.Language = "en",
    match_case: options.MatchCase = False,
    doubtful_below: options.DoubtfulBelow = wsdmeta.DOUBTFUL_BELOW,
    none_below: options.NoneBelow = wsdmeta.NONE_BELOW,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    text_column: options.TextColumn = None,
    column: options.Column = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    no_cache: options.NoCache = False,
) -> None:
    """Count each sense, with intervals, collocates and quotations."""
    if not examples and not wordnet:
        raise wsdmeta.WsdmetaError("no senses were taught.", "Give --examples FILE, or --wordnet.")
    with progress() as report:
        wsd = wsdmeta.Disambiguator.load(
            model,
            language=language,
            match_case=match_case,
            threads=threads,
            doubtful_below=doubtful_below,
            none_below=none_below,
            wordnet=wordnet and (words or True),
            device=device,
            cache=not no_cache,
            report=report,
        )
        teach_files(wsd, examples, encoding, sheet, text_column, column)
        statistics = wsd.stats(
            sources,
            output,
            word=words,
            by=by,
            audit=audit,
            html=page,
            encoding=encoding,
            sheet=sheet,
            columns=options.by_role(column),
            text_column=text_column,
            input_format=input_format,
            on_error=lambda error: complain("error", str(error)),
            report=report,
        )
    with until_pipe_closes():
        if as_json:
            print(json.dumps(asdict(statistics)))
        else:
            print_statistics(statistics)
    for path in filter(None, (output, page)):
        say(f"Wrote {path}.")
    if statistics.failed:
        say(f"The counts leave out {count(statistics.failed, 'row')} that could not be read.")
        raise Exit(1)
