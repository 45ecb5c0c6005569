"""wsdmeta check"""

import json
from dataclasses import asdict
from typing import Annotated

from typer import Argument

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.teaching import teach_files
from wsdmeta_cli.terminal import count, printable, say, styled

EXAMPLES = """\b
Examples:
  wsdmeta check bank.csv
  wsdmeta check glossary.jsonl --model accurate --json"""


def check(
    examples: Annotated[list[str], Argument(metavar="EXAMPLES...", help="Examples files.")],
    as_json: options.Json = False,
    model: options.Model = "default",
    language: options.Language = "en",
    encoding: options.Encoding = None,
    text_column: options.TextColumn = None,
    threads: options.Threads = None,
) -> None:
    """Find mislabelled examples, and thin or confusable senses.

    Each example is left out in turn and judged by the others.
    """
    with progress() as report:
        wsd = wsdmeta.Disambiguator.load(model, language=language, threads=threads, report=report)
        teach_files(wsd, examples, encoding, text_column)
        words = wsd.check(report=report)
    for word in words:
        if as_json:
            print(json.dumps(asdict(word)))
        else:
            _print_word(word)
    problems = sum(len(word.problems) for word in words)
    say(f"Checked {count(len(words), 'word')} and found {count(problems, 'problem')}.")


def _print_word(word: "wsdmeta.WordCheck") -> None:
    senses = count(len(word.examples), "sense")
    examples = count(sum(word.examples.values()), "example")
    if word.accuracy is None:
        accuracy = "nothing to tell apart by leaving one out"
    else:
        accuracy = f"leave-one-out accuracy {word.accuracy:.0%} of {word.tested}"
    print(f"{styled(word.word, bold=True)}: {senses}, {examples}, {accuracy}")
    for problem in word.problems:
        place = f"{problem.place}: " if problem.place else ""
        print(f"  {styled(problem.kind, 'yellow')}: {printable(place + problem.message)}")
