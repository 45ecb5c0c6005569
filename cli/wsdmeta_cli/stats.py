"""wsdmeta stats"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from wsdmeta_cli import options
from wsdmeta_cli.figures import print_statistics
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import FailedRows, say, until_pipe_closes

EXAMPLES = """\b
Examples:
  wsdmeta stats novels blog --examples senses.csv --by folder
  wsdmeta stats tweets.csv -e senses.csv --by date --output stats.xlsx --report stats.html
  wsdmeta stats speeches -e senses.csv --by decade --audit checked.csv --output figure.svg
  wsdmeta stats speeches -e senses.csv --metadata speeches.csv --by party --json
  wsdmeta stats novels --wordnet --word charge
\b
Exit 0: all done. 1: some rows could not be read, and are not counted. 2: nothing was counted."""


def stats(
    inputs: options.Inputs,
    *,
    words: Annotated[
        list[str] | None,
        Option("--word", "-w", metavar="WORD", help="Count only this word. Repeatable."),
    ] = None,
    by: options.By = None,
    audit: Annotated[
        Path | None,
        Option(metavar="FILE", help="Answers to `review --audit`, for intervals and tests."),
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", metavar="FILE", help="A figure (.svg, .pdf, .png), .xlsx or .json."
        ),
    ] = None,
    force: options.ForceOverLabels = False,
    page: options.Page = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    senses: options.SenseFlags,
    thresholds: options.Thresholds,
    reading: options.CorpusFlags,
    loading: options.WordModelFlags,
) -> None:
    """Count each sense, with collocates and quotations."""
    senses.require()
    words = words or []
    failed = FailedRows()
    with progress() as report:
        wsd = loading.disambiguator(report, wordnet=senses.for_wordnet(words), **asdict(thresholds))
        senses.teach(wsd, reading, words)
        statistics = wsd.stats(
            reading.corpus(inputs),
            output,
            word=words,
            by=by,
            audit=audit,
            html=page,
            force=force,
            on_error=failed,
            report=report,
        )
    with until_pipe_closes():
        if as_json:
            print(json.dumps(asdict(statistics)))
        else:
            print_statistics(statistics)
    for path in filter(None, (output, page)):
        say(f"Wrote {path}.")
    failed.exit_if_any()
