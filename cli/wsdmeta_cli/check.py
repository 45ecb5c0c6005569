"""wsdmeta check"""

import json
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Context

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.teaching import classifier_model, require_classify, teach_files
from wsdmeta_cli.terminal import count, printable, say, styled

EXAMPLES = """\b
Examples:
  wsdmeta check bank.csv
  wsdmeta check glossary.jsonl --model accurate --json
  wsdmeta check labelled-tickets.csv --classify"""


def check(
    context: Context,
    examples: Annotated[list[str], Argument(metavar="EXAMPLES...", help="Examples files.")],
    classify: options.Classify = False,
    as_json: options.Json = False,
    model: options.Model = "default",
    language: options.Language = "en",
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    text_column: options.TextColumn = None,
    column: options.Column = None,
    second_column: options.SecondColumn = None,
    label_column: options.LabelColumn = None,
    threads: options.Threads = None,
) -> None:
    """Find mislabelled examples, and thin or confusable senses.

    Each example is left out in turn and judged by the others.
    """
    with progress() as report:
        if classify:
            classifier = wsdmeta.TextClassifier.load(
                classifier_model(context), threads=threads, report=report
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
            words = [classifier.check(report=report)]
        else:
            require_classify(second_column, label_column)
            wsd = wsdmeta.Disambiguator.load(
                model, language=language, threads=threads, report=report
            )
            teach_files(wsd, examples, encoding, sheet, text_column, column)
            words = wsd.check(report=report)
    for word in words:
        if as_json:
            print(json.dumps(asdict(word)))
        else:
            _print_word(word)
    problems = sum(len(word.problems) for word in words)
    checked = count(len(words[0].examples), "label") if classify else count(len(words), "word")
    say(f"Checked {checked} and found {count(problems, 'problem')}.")


def _print_word(word: "wsdmeta.WordCheck") -> None:
    senses = count(len(word.examples), "sense" if word.word else "label")
    examples = count(sum(word.examples.values()), "example")
    if word.accuracy is None:
        accuracy = "nothing to tell apart by leaving one out"
    else:
        accuracy = f"leave-one-out accuracy {word.accuracy:.0%} of {word.tested}"
    name = f"{styled(word.word, bold=True)}: " if word.word else ""
    print(f"{name}{senses}, {examples}, {accuracy}")
    for problem in word.problems:
        place = f"{problem.place}: " if problem.place else ""
        print(f"  {styled(problem.kind, 'yellow')}: {printable(place + problem.message)}")
