"""wsdmeta annotate"""

import sys
from dataclasses import asdict
from typing import Annotated

from typer import Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import (
    FailedRows,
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
  wsdmeta annotate novel.txt -x "money: a [bank] loan" -x "river: a muddy [bank]"
  wsdmeta annotate ALL.data.xml --wordnet --output ALL.key
  wsdmeta annotate shards -e glossary.wsd -o tagged --ray local
  producer | wsdmeta annotate - -e glossary.wsd | consumer
\b
Exit 0: all done. 1: done, but some rows or a folder's files failed. 2: nothing was written."""
MOST_SENSES_LISTED = 60


def annotate(
    inputs: options.Inputs,
    *,
    output: options.Output = None,
    output_format: Annotated[
        str | None,
        Option(
            "--to",
            metavar="FORMAT",
            help="text, jsonl, json, csv, tsv, xlsx, parquet, conllu, doccano, "
            "doccano-relations, prodigy, labelstudio, brat or key.",
        ),
    ] = None,
    page: options.Page = None,
    words: options.WordsToTag = None,
    resume: Annotated[bool, Option("--resume", help="Go on with an interrupted run.")] = False,
    force: options.ForceOverLabels = False,
    ray: options.Ray = None,
    senses: options.SenseFlags,
    thresholds: options.Thresholds,
    probabilities: options.Probabilities = False,
    reading: options.CorpusFlags,
    loading: options.WordModelFlags,
) -> None:
    """Tag every use of some words in files."""
    senses.require()
    words = words or []
    if not senses.wordnet and any(word != senses.word_of_lines(words) for word in words):
        raise wsdmeta.WsdmetaError("--word chooses among WordNet's words.", "Add --wordnet.")
    if output == options.STANDARD_OUTPUT:
        output = None
    with progress(streaming=output is None) as report:
        wordnet = senses.for_wordnet(words)
        wsd = loading.disambiguator(
            report, wordnet=wordnet, for_ray=bool(ray), **asdict(thresholds)
        )
        senses.teach(wsd, reading, words)
        with until_pipe_closes():
            summary = wsd.annotate(
                reading.corpus(inputs),
                output,
                output_format=output_format,
                probabilities=probabilities,
                resume=resume,
                force=force,
                html=page,
                ray=ray,
                on_error=FailedRows(),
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
