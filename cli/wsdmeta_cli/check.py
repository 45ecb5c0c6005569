"""wsdmeta check"""

import json
from dataclasses import asdict
from typing import Annotated

from typer import Argument

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import count, printable, say, styled

EXAMPLES = """\b
Examples:
  wsdmeta check bank.csv
  wsdmeta check glossary.jsonl --model accurate --json
  wsdmeta check labelled-tickets.csv --classify"""


def check(
    examples: Annotated[list[str], Argument(metavar="EXAMPLES", help="Examples files.")],
    *,
    classify: options.Classify = False,
    as_json: options.Json = False,
    reading: options.FileFlags,
    labels: options.LabelFlags,
    loading: options.WordModelFlags,
) -> None:
    """Find mislabelled examples and weak senses.

    Each example is left out in turn and judged by the others.
    """
    with progress() as report:
        if classify:
            classifier = loading.classifier(report)
            for path in examples:
                classifier.teach_file(path, **(reading.options | labels.options))
            words = [classifier.check(report=report)]
        else:
            labels.refuse()
            wsd = loading.disambiguator(report)
            options.teach_files(wsd, examples, reading)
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
    senses = count(
        len(word.examples.keys() - {wsdmeta.NO_SENSE}), "sense" if word.word else "label"
    )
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
