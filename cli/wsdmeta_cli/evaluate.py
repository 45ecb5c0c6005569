"""wsdmeta evaluate"""

import json
from dataclasses import asdict
from itertools import groupby
from typing import Annotated

from typer import Argument, Exit, Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.teaching import teach_files
from wsdmeta_cli.terminal import print_table, say

EXAMPLES = """\b
Examples:
  wsdmeta evaluate episodes/test.jsonl --model runs/mine
  wsdmeta evaluate gold.csv --examples bank.csv --fail-under 0.85
  wsdmeta evaluate gold.csv
  wsdmeta evaluate ALL.gold.key.txt ALL.key"""


def evaluate(
    gold: Annotated[
        str,
        Argument(
            metavar="GOLD", help="A file from `wsdmeta episodes`, a labelled file or gold keys."
        ),
    ],
    answers: Annotated[
        str | None, Argument(metavar="[ANSWERS]", help="A key file to score against GOLD's keys.")
    ] = None,
    examples: options.ExampleFiles = None,
    fail_under: Annotated[
        float, Option(min=0, max=1, metavar="F1", help="Exit with 1 if the F1 is lower.")
    ] = 0,
    as_json: options.Json = False,
    model: options.Model = "default",
    language: options.Language = "en",
    encoding: options.Encoding = None,
    text_column: options.TextColumn = None,
    threads: options.Threads = None,
) -> None:
    """Score a model on episodes or on a labelled file, or score a key file.

    A labelled file takes any form that examples do. Without --examples, each of its uses is judged
    by all the others. Nothing is trained and nothing is written.
    """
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
        wsd = wsdmeta.Disambiguator.load(model, language=language, threads=threads, report=report)
        teach_files(wsd, examples, encoding, text_column)
        score = wsd.evaluate(gold, encoding=encoding, text_column=text_column, report=report)
    if as_json:
        print(json.dumps(asdict(score)))
    else:
        for _, senses in groupby(score.senses, key=lambda sense: sense.word):
            _print_word(list(senses))
        _print_totals(score)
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


def _print_word(senses: "list[wsdmeta.SenseScore]") -> None:
    """Print a row for each gold sense: its figures, and then what its uses were taken for."""
    answers = sorted({name for s in senses for name in (s.sense, *s.answers)})
    rows = [[senses[0].word, "uses", "precision", "recall", "F1", *(f"as {a}" for a in answers)]]
    for s in senses:
        figures = (f"{figure:.3f}" for figure in (s.precision, s.recall, s.f1))
        confusion = (f"{s.answers.get(answer, 0):,}" for answer in answers)
        rows.append([f"  {s.sense}", f"{s.uses:,}", *figures, *confusion])
    print_table(rows)
    print()


def _print_totals(score: "wsdmeta.Evaluation") -> None:
    print_table(
        [
            ("macro F1", f"{score.f1:.3f}"),
            ("accuracy", f"{score.accuracy:.3f}"),
            ("calibration error", f"{score.ece:.3f}"),
            ("wrongly flagged none", f"{score.false_none:.3f}"),
            ("words or episodes", f"{score.tasks:,}"),
            ("uses scored", f"{score.uses:,}"),
            ("uses of untaught senses, not scored", f"{score.untaught:,}"),
        ]
    )
