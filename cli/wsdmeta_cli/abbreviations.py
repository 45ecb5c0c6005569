"""wsdmeta abbreviations"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import complain, count, print_table, say, until_pipe_closes

EXAMPLES = """\b
Examples:
  wsdmeta abbreviations papers
  wsdmeta abbreviations papers --output glossary.csv
  wsdmeta annotate notes.txt --examples glossary.csv
\b
Exit 0: all done. 1: some rows or files could not be read. 2: nothing was written."""


def abbreviations(
    sources: options.Inputs,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Examples, as .csv, .tsv, .xlsx or .jsonl."),
    ] = None,
    min_documents: Annotated[
        int, Option(metavar="N", help="Leave out a long form that fewer documents give.")
    ] = 1,
    max_examples: Annotated[int, Option(metavar="N", help="The most for each long form.")] = 20,
    force: Annotated[bool, Option("--force", help="Replace an existing --output.")] = False,
    as_json: options.Json = False,
    input_format: options.InputFormat = None,
    language: options.Language = "en",
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    text_column: options.TextColumn = None,
    column: options.Column = None,
) -> None:
    """Make examples from the abbreviations that documents define.

    It finds "long form (SF)" and "SF (long form)". Without --output, it lists them.
    """
    errors = []

    def on_error(error: wsdmeta.WsdmetaError) -> None:
        errors.append(error.place)
        complain("error", str(error))

    with progress() as report:
        found = wsdmeta.abbreviations(
            sources,
            output,
            min_documents=min_documents,
            max_examples=max_examples,
            force=force,
            language="en" if language is None else language,
            encoding=encoding,
            sheet=sheet,
            columns=options.by_role(column),
            text_column=text_column,
            input_format=input_format,
            on_error=on_error,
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
    if errors:
        say(f"{len(errors):,} of the rows or files could not be read.")
        raise Exit(1)
