"""wsdmeta annotate"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.teaching import teach_files
from wsdmeta_cli.terminal import (
    complain,
    count,
    exit_if_any_failed,
    print_table,
    say,
    until_pipe_closes,
)

EXAMPLES = """\b
Examples:
  wsdmeta annotate corpus.jsonl --examples bank.csv --output tagged.jsonl
  wsdmeta annotate sheet.xlsx -e sheet.xlsx -o tagged.xlsx --report bank.html
  wsdmeta annotate lines.csv -e bank.csv -o tagged.csv --text-column quote --model accurate
  wsdmeta annotate novel.txt -e bank.csv --unit paragraph -o tagged.jsonl
  wsdmeta annotate ALL.data.xml --wordnet --output ALL.key
  wsdmeta annotate shards -e glossary.wsd -o tagged --ray local
  producer | wsdmeta annotate - -e glossary.wsd | consumer
\b
Exit 0: all done. 1: done, but some rows or a folder's files failed. 2: nothing was written."""
MOST_SENSES_LISTED = 60


def annotate(
    sources: options.Inputs,
    examples: options.ExampleFiles = None,
    output: options.Output = None,
    wordnet: options.WordNet = False,
    words: Annotated[
        list[str] | None,
        Option("--word", "-w", help="With --wordnet, tag only this word. Repeatable."),
    ] = None,
    page: Annotated[
        Path | None, Option("--report", metavar="FILE", help="Also write an HTML report.")
    ] = None,
    unit: Annotated[
        str | None,
        Option(
            metavar="line|paragraph",
            help="What a row of prose is. By default a line; paragraph also leaves out markup.",
        ),
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with an interrupted run.")] = False,
    input_format: options.InputFormat = None,
    output_format: Annotated[
        str | None,
        Option(
            "--to",
            metavar="FORMAT",
            help="text, jsonl, json, csv, tsv, xlsx, parquet, conllu, doccano, "
            "doccano-relations, prodigy, labelstudio, brat or key.",
        ),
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
    ray: options.Ray = None,
) -> None:
    """Tag every use of the taught words, or of WordNet's, in some files."""
    if not examples and not wordnet:
        raise wsdmeta.WsdmetaError("no senses were taught.", "Give --examples FILE, or --wordnet.")
    if words and not wordnet:
        raise wsdmeta.WsdmetaError("--word chooses among WordNet's words.", "Add --wordnet.")
    if output == options.STANDARD_OUTPUT:
        output = None
    with progress(streaming=output is None) as report:
        wsd = wsdmeta.Disambiguator.load(
            model,
            language=language,
            match_case=match_case,
            threads=threads,
            doubtful_below=doubtful_below,
            none_below=none_below,
            wordnet=words or wordnet,
            device=device,
            cache=not no_cache,
            for_ray=bool(ray),
            report=report,
        )
        teach_files(wsd, examples, encoding, sheet, text_column, column)
        with until_pipe_closes():
            summary = wsd.annotate(
                sources,
                output,
                encoding=encoding,
                sheet=sheet,
                columns=options.by_role(column),
                text_column=text_column,
                input_format=input_format,
                output_format=output_format,
                unit=unit,
                probabilities=probabilities,
                resume=resume,
                html=page,
                ray=ray,
                on_error=lambda error: complain("error", str(error)),
                report=report,
            )
    if resume:
        say(f"Took {count(summary.resumed, 'answer')} from the interrupted run.")
    _print_counts(summary)
    exit_if_any_failed(summary.failed, len(summary.failed_files), "untagged")


def _print_counts(summary: "wsdmeta.Summary") -> None:
    flags = summary.flags
    say(
        f"Tagged {count(flags.total(), 'use')} in {count(summary.rows, 'row')}: "
        f"{flags['ok']:,} ok, {flags['doubtful']:,} doubtful, {flags['none']:,} none."
    )
    if len(summary.senses) <= MOST_SENSES_LISTED:
        counts = sorted(summary.senses.items())
        print_table([("", word, sense, f"{n:,}") for (word, sense), n in counts], sys.stderr)
