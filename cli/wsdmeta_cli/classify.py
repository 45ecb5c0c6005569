"""wsdmeta classify"""

import sys
from dataclasses import asdict
from typing import Annotated

from typer import Option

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
  wsdmeta classify tickets.csv --examples labelled.csv --output sorted.csv
  wsdmeta classify pairs.jsonl -e few.jsonl --model runs/leopard-cpu/models/leopard
\b
Each row gains `predicted`, `runner_up`, `confidence`, `fit` and `flag`. The exit codes are those
of annotate. To test the examples, give --classify to `wsdmeta check` or `wsdmeta evaluate`."""
MOST_LABELS_LISTED = 60


def classify(
    inputs: options.Inputs,
    *,
    examples: Annotated[
        list[str],
        Option("--examples", "-e", metavar="FILE", help="Texts or pairs with labels. Repeatable."),
    ],
    output: options.Output = None,
    output_format: Annotated[
        str | None,
        Option("--to", metavar="FORMAT", help="text, jsonl, json, csv, tsv, xlsx or parquet."),
    ] = None,
    force: options.ForceOverLabels = False,
    thresholds: options.Thresholds,
    probabilities: options.Probabilities = False,
    reading: options.CorpusFlags,
    labels: options.LabelFlags,
    loading: options.ModelFlags,
) -> None:
    """Label whole texts, pairs or mentions."""
    if output == options.STANDARD_OUTPUT:
        output = None
    with progress(streaming=output is None) as report, until_pipe_closes():
        classifier = loading.classifier(report, **asdict(thresholds))
        for path in examples:
            classifier.teach_file(path, **(reading.options | labels.options))
        summary = classifier.classify(
            reading.corpus(inputs),
            output,
            output_format=output_format,
            probabilities=probabilities,
            force=force,
            on_error=FailedRows(),
            report=report,
            **labels.options,
        )
    say(f"Labelled {summary.labels.total():,} of {count(summary.rows, 'row')}.")
    if len(summary.labels) <= MOST_LABELS_LISTED:
        counts = sorted(summary.labels.items())
        print_table([("", label, f"{n:,}") for label, n in counts], sys.stderr)
    if summary.flags["none"]:
        say(f"Flagged {count(summary.flags['none'], 'row')} `none`, as fitting no label well.")
    exit_if_any_failed(summary.failed, len(summary.failed_files), "unlabelled")
