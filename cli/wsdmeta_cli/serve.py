"""wsdmeta serve"""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import say

EXAMPLES = """\b
Examples:
  wsdmeta serve speeches --examples senses.csv
  wsdmeta serve speeches --examples senses.csv --metadata speeches.csv
  WSDMETA_TOKEN=secret wsdmeta serve --examples senses.csv --port 8000 --no-browser"""


def serve(
    inputs: Annotated[
        list[str] | None, Argument(metavar="CORPUS", help="Files or folders. The API needs none.")
    ] = None,
    *,
    port: Annotated[
        int | None,
        Option(metavar="N", help="0 takes a free one. By default 8765, if that is free."),
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    wordnet: Annotated[
        bool, Option("--wordnet", help="In the API, give WordNet's senses to other words.")
    ] = False,
    examples: options.ExampleFiles = None,
    thresholds: options.Thresholds,
    reading: options.CorpusFlags,
    loading: options.WordModelFlags,
) -> None:
    """Open the workbench in a browser, and answer other programs over HTTP.

    Each label is saved at once to the last --examples file, which may be a new one.
    """
    if not examples:
        remedy = "Add --examples senses.csv. The file need not exist yet."
        raise wsdmeta.WsdmetaError("your labels need a file.", remedy)
    *known, labels = examples
    with progress() as report:
        wsd = loading.disambiguator(report, wordnet=wordnet, **asdict(thresholds))
        options.teach_files(wsd, known, reading)
        corpus = reading.corpus(inputs) if inputs else None
        workbench = wsd.workbench(corpus, labels, report=report, **reading.options)
    wsdmeta.serve(wsd, workbench, port=port, browser=not no_browser, on_start=_announce)


def _announce(address: str) -> None:
    print(address, flush=True)
    say("The workbench is at that address. Every label is saved at once, and Ctrl-C stops it.")
