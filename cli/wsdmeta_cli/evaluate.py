"""wsdmeta evaluate"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.scores import print_evaluation, print_prediction_score
from wsdmeta_cli.terminal import print_table, say

EXAMPLES = """\b
Examples:
  wsdmeta evaluate episodes/test.jsonl --model runs/mine
  wsdmeta evaluate episodes/test.jsonl predictions.jsonl
  wsdmeta evaluate gold.csv --examples bank.csv --fail-under 0.85
  wsdmeta evaluate gold.csv --examples bank.csv --none-below 0.6 --mistakes wrong.csv
  wsdmeta evaluate gold.csv
  wsdmeta evaluate gold-tickets.csv --examples labelled-tickets.csv --classify
  wsdmeta evaluate ALL.gold.key.txt ALL.key"""


def evaluate(
    gold: Annotated[
        str,
        Argument(
            metavar="GOLD", help="A file from `wsdmeta episodes`, a labelled file or gold keys."
        ),
    ],
    answers: Annotated[
        str | None,
        Argument(metavar="ANSWERS", help="A system's predictions for episodes, or its key file."),
    ] = None,
    *,
    examples: options.ExampleFiles = None,
    fail_under: Annotated[
        float, Option(min=0, max=1, metavar="F1", help="Exit with 1 if the F1 is lower.")
    ] = 0,
    none_below: options.NoneBelow = wsdmeta.NONE_BELOW,
    mistakes: Annotated[
        Path | None, Option(metavar="FILE", help="Write the lines that were counted wrong here.")
    ] = None,
    force: options.ForceOverLabels = False,
    classify: options.Classify = False,
    as_json: options.Json = False,
    reading: options.FileFlags,
    labels: options.LabelFlags,
    loading: options.WordModelFlags,
) -> None:
    """Score a model, or another system, against gold labels.

    A labelled file takes any form that examples do. Without --examples, each of its uses is judged
    by all the others. If it has uses of senses that were not taught, they should be flagged `none`,
    and the best --none-below is suggested. Nothing is trained.
    """
    if answers and (mistakes or classify):
        cause = "--mistakes and --classify are not for a file of answers."
        raise wsdmeta.WsdmetaError(cause, "Name one gold file, and give examples with --examples.")
    if answers and gold.lower().endswith(".jsonl"):
        scored = wsdmeta.score_predictions(gold, answers, encoding=reading.encoding)
        if as_json:
            print(json.dumps(asdict(scored)))
        else:
            print_prediction_score(scored)
        _exit_if_under(scored.f1, "macro F1", fail_under)
        return
    if answers:
        with progress() as report:
            parts = wsdmeta.score_keys(gold, answers, report=report)
        _print_key_scores(parts, as_json)
        _exit_if_under(parts[0].f1, "F1", fail_under)
        return
    if gold.lower().endswith((".key", ".key.txt", ".data.xml")):
        remedy = (
            "Write them with `wsdmeta annotate NAME.data.xml --wordnet -o NAME.key`, "
            "and give both files."
        )
        raise wsdmeta.WsdmetaError("there are no answers to score.", remedy, gold)
    with progress() as report:
        if classify:
            columns = reading.options | labels.options
            classifier = loading.classifier(report, none_below=none_below)
            for path in examples or ():
                classifier.teach_file(path, **columns)
            score = classifier.evaluate(
                gold, mistakes=mistakes, force=force, report=report, **columns
            )
        else:
            labels.refuse()
            wsd = loading.disambiguator(report, none_below=none_below)
            options.teach_files(wsd, examples, reading)
            score = wsd.evaluate(
                gold, mistakes=mistakes, force=force, report=report, **reading.options
            )
    if as_json:
        print(json.dumps(asdict(score)))
    else:
        print_evaluation(score, classify)
    _exit_if_under(score.f1, "macro F1", fail_under)


def _exit_if_under(figure: float, name: str, least: float) -> None:
    if not figure >= least:  # NaN fails too
        say(f"The {name}, {figure:.4f}, is under {least}.")
        raise Exit(1)


def _print_key_scores(scores: "list[wsdmeta.KeyScore]", as_json: bool) -> None:
    if as_json:
        for score in scores:
            print(json.dumps(asdict(score)))
        return
    rows = [["", "instances", "answered", "precision", "recall", "F1"]]
    for score in scores:
        figures = (f"{100 * figure:.1f}" for figure in (score.precision, score.recall, score.f1))
        rows.append([score.part, f"{score.instances:,}", f"{score.answered:,}", *figures])
    print_table(rows)
