"""wsdmeta classify"""

import sys
from typing import Annotated

from typer import Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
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
  wsdmeta classify tickets.csv --examples labelled.csv --output sorted.csv
  wsdmeta classify pairs.jsonl -e few.jsonl --model runs/leopard-cpu/models/leopard
\b
Each row gains `predicted`, `runner_up`, `confidence`, `fit` and `flag`. The exit codes are those
of annotate. To test the examples, give --classify to `wsdmeta check` or `wsdmeta evaluate`."""
MOST_LABELS_LISTED = 60


def classify(
    sources: options.Inputs,
    examples: Annotated[
        list[str],
        Option("--examples", "-e", metavar="FILE", help="Texts or pairs with labels. Repeatable."),
    ],
    output: options.Output = None,
    model: Annotated[
        str | None,
        Option(
            "--model",
            "-m",
            metavar="NAME",
            help="A checkpoint, or a Hugging Face sentence encoder; by default all-MiniLM-L6-v2.",
        ),
    ] = None,
    text_column: options.TextColumn = None,
    column: options.Column = None,
    second_column: options.SecondColumn = None,
    label_column: options.LabelColumn = None,
    input_format: options.InputFormat = None,
    output_format: Annotated[
        str | None, Option("--to", metavar="FORMAT", help="Those, but not conllu or xml.")
    ] = None,
    probabilities: options.Probabilities = False,
    doubtful_below: options.DoubtfulBelow = wsdmeta.DOUBTFUL_BELOW,
    none_below: options.NoneBelow = wsdmeta.NONE_BELOW,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    no_cache: options.NoCache = False,
) -> None:
    """Label whole texts, pairs of texts or entity mentions from a few examples."""
    if output == options.STANDARD_OUTPUT:
        output = None
    with progress(streaming=output is None) as report, until_pipe_closes():
        classifier = wsdmeta.TextClassifier.load(
            model,
            threads=threads,
            doubtful_below=doubtful_below,
            none_below=none_below,
            device=device,
            cache=not no_cache,
            report=report,
        )
        for path in examples:
            classifier.teach_file(
                path,
                encoding=encoding,
                sheet=sheet,
                columns=options.by_role(column),
                text_column=text_column,
                second_column=second_column,
                label_column=label_column,
            )
        summary = classifier.classify(
            sources,
            output,
            encoding=encoding,
            sheet=sheet,
            columns=options.by_role(column),
            text_column=text_column,
            second_column=second_column,
            input_format=input_format,
            output_format=output_format,
            probabilities=probabilities,
            on_error=lambda error: complain("error", str(error)),
            report=report,
        )
    say(f"Labelled {summary.labels.total():,} of {count(summary.rows, 'row')}.")
    if len(summary.labels) <= MOST_LABELS_LISTED:
        counts = sorted(summary.labels.items())
        print_table([("", label, f"{n:,}") for label, n in counts], sys.stderr)
    if summary.flags["none"]:
        say(f"Flagged {count(summary.flags['none'], 'row')} `none`, as fitting no label well.")
    exit_if_any_failed(summary.failed, len(summary.failed_files), "unlabelled")
