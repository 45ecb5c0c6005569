"""wsdmeta evaluate"""

import json
from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.loading import taught
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import print_table, say

if TYPE_CHECKING:
    from wsdmeta.lexicography.evaluation import Evaluation, SenseScore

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
        _require(_score_keys(gold, answers, as_json), "F1", fail_under)
        return
    if gold.lower().endswith((".key", ".key.txt", ".data.xml")):
        remedy = "Write them with `wsdmeta annotate NAME.data.xml --wordnet -o NAME.key`, and give "
        raise wsdmeta.WsdmetaError("there are no answers to score.", f"{remedy}both files.", gold)
    with progress() as report:
        wsd = taught(examples, model, language, threads, encoding, text_column, report)
        score = wsd.evaluate(gold, encoding=encoding, text_column=text_column, report=report)
    if as_json:
        print(json.dumps(asdict(score)))
    else:
        for _, senses in groupby(score.senses, key=lambda sense: sense.word):
            _print_word(list(senses))
        _print_totals(score)
    _require(score.f1, "macro F1", fail_under)


def _require(figure: float, name: str, least: float) -> None:
    if not figure >= least:
        say(f"The {name}, {figure:.4f}, is under {least}.")
        raise Exit(1)


def _score_keys(gold: str, answers: str, as_json: bool) -> float:
    with progress() as report:
        scores = wsdmeta.score_keys(gold, answers, report=report)
    rows = [["", "instances", "answered", "precision", "recall", "F1"]]
    for s in scores:
        figures = (f"{100 * figure:.1f}" for figure in (s.precision, s.recall, s.f1))
        rows.append([s.part, f"{s.instances:,}", f"{s.answered:,}", *figures])
    if as_json:
        print(*(json.dumps(asdict(score)) for score in scores), sep="\n")
    else:
        print_table(rows)
    return scores[0].f1


def _print_word(senses: "list[SenseScore]") -> None:
    """A row for each gold sense: its figures, and then what its uses were taken for."""
    answers = sorted({name for s in senses for name in (s.sense, *s.answers)})
    rows = [[senses[0].word, "uses", "precision", "recall", "F1", *(f"as {a}" for a in answers)]]
    for s in senses:
        figures = (f"{figure:.3f}" for figure in (s.precision, s.recall, s.f1))
        confusion = (f"{s.answers.get(answer, 0):,}" for answer in answers)
        rows.append([f"  {s.sense}", f"{s.uses:,}", *figures, *confusion])
    print_table(rows)
    print()


def _print_totals(score: "Evaluation") -> None:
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
