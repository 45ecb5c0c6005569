"""wsdmeta abbreviations"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import FailedRows, count, print_table, say, until_pipe_closes

EXAMPLES = """\b
Examples:
  wsdmeta abbreviations papers
  wsdmeta abbreviations papers --output glossary.csv
  wsdmeta annotate notes.txt --examples glossary.csv
\b
Exit 0: all done. 1: some rows or files could not be read. 2: nothing was written."""


def abbreviations(
    inputs: options.Inputs,
    *,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Examples, as .csv, .tsv, .xlsx or .jsonl."),
    ] = None,
    min_documents: Annotated[
        int, Option(metavar="N", help="Leave out a long form that fewer documents give.")
    ] = 1,
    max_examples: Annotated[int, Option(metavar="N", help="The most for each long form.")] = 20,
    force: options.Force = False,
    as_json: options.Json = False,
    language: options.Language = None,
    reading: options.CorpusFlags,
) -> None:
    """Make examples from the acronyms that texts define.

    It finds "long form (SF)" and "SF (long form)". Without --output, it lists them.
    """
    failed = FailedRows()
    with progress() as report:
        found = wsdmeta.abbreviations(
            reading.corpus(inputs),
            output,
            min_documents=min_documents,
            max_examples=max_examples,
            force=force,
            language="en" if language is None else language,
            on_error=failed,
            report=report,
        )
    with until_pipe_closes():
        if as_json:
            for abbreviation in found:
                print(json.dumps(asdict(abbreviation)))
        elif not output:
            print_table([(x.word, x.sense, count(x.documents, "document")) for x in found])
    short_forms = count(len({abbreviation.word for abbreviation in found}), "short form")
    say(f"Found {short_forms} with {count(len(found), 'long form')}.")
    if output:
        say(f"Wrote {count(sum(len(x.examples) for x in found), 'example')} to {output}.")
    failed.exit_if_any()
