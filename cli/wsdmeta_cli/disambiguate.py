"""wsdmeta disambiguate"""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

from typer import Argument, Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.teaching import teach_files
from wsdmeta_cli.terminal import print_table, printable, say, styled

EXAMPLES = """\b
Examples:
  wsdmeta disambiguate "We moored by the bank." \\
      -x "money: The [bank] froze my account." -x "river: Reeds lined both [banks]."
  wsdmeta disambiguate "We moored by the bank." --examples bank.csv --json
  wsdmeta disambiguate "A bass leapt." -w bass -d "fish: a perch-like fish" -d "voice: a low voice"
  wsdmeta disambiguate "We moored by the bank." --wordnet
  wsdmeta disambiguate --examples bank.csv"""
CONTEXT = 100  # characters shown on each side of a target
COLOURS = {"ok": "green", "doubtful": "yellow", "none": "red"}


def disambiguate(
    texts: Annotated[
        list[str] | None,
        Argument(metavar="[TEXT]...", help="Without any, lines are read from standard input."),
    ] = None,
    example: Annotated[
        list[str] | None,
        Option("--example", "-x", metavar="LINE", help='"sense: a [marked] example". Repeatable.'),
    ] = None,
    examples: options.ExampleFiles = None,
    definition: Annotated[
        list[str] | None,
        Option("--definition", "-d", metavar="LINE", help='"sense: what it means". Repeatable.'),
    ] = None,
    words: Annotated[
        list[str] | None,
        Option(
            "--word",
            "-w",
            help="The word that -x and -d teach, if no example marks it. "
            "With --wordnet, a word to tag; repeatable.",
        ),
    ] = None,
    wordnet: options.WordNet = False,
    as_json: options.Json = False,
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
) -> None:
    """Show the sense of each taught word in some texts."""
    if not (example or examples or definition or wordnet):
        remedy = (
            'Give --examples FILE, --wordnet, or lines as in -x "river: Reeds line the [bank]."'
        )
        raise wsdmeta.WsdmetaError("no senses were taught.", remedy)
    # With -x or -d, the last --word is the one that they teach. Any others are WordNet's.
    word = words[-1] if words and (example or definition) else None
    wordnet_words = [other for other in words or () if other != word]
    with progress() as report:
        wsd = wsdmeta.Disambiguator.load(
            model,
            language=language,
            match_case=match_case,
            threads=threads,
            doubtful_below=doubtful_below,
            none_below=none_below,
            wordnet=wordnet_words if wordnet and wordnet_words else wordnet,
            device=device,
            cache=not no_cache,
            report=report,
        )
        teach_files(wsd, examples, encoding, sheet, text_column, column)
    wsd.teach_lines(example or (), definitions=definition or (), word=word)
    lines = texts or (_prompted() if sys.stdin.isatty() else wsdmeta.piped_lines(encoding=encoding))
    for text in lines:
        predictions = wsd.predict(text)
        if as_json:
            senses = [found.as_dict(probabilities=probabilities) for found in predictions]
            print(json.dumps({"text": text, "senses": senses}))
        else:
            _print_answers(text, predictions, wordnet, probabilities)
        sys.stdout.flush()


def _prompted() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` line editing and history)
    say("Type a sentence, or Ctrl-D to stop.")
    with suppress(EOFError):
        while True:
            yield input("> " if sys.stdout.isatty() else "")
    say("")


def _print_answers(
    text: str, predictions: list[wsdmeta.Prediction], wordnet: bool, probabilities: bool
) -> None:
    if (
        predictions and wordnet and not probabilities
    ):  # a sentence has many, so each gets only a line
        print(printable(text[: 10 * CONTEXT]))
        print_table([_table_row(text, found) for found in predictions])
        print()
    elif predictions:
        for found in predictions:
            print(_in_context(text, found))
            print(f"  {_verdict(found)}")
            if probabilities:
                shares = found.probabilities.items()
                print_table([("  ", sense, f"{share:.1%}") for sense, share in shares], numbers=[2])
            print(f"  nearest example: {printable(found.nearest)}\n")
    elif text.strip():
        kind = "known" if wordnet else "taught"
        print(f"{printable(text[: 2 * CONTEXT])}\n  no {kind} word occurs here\n")


def _table_row(text: str, found: wsdmeta.Prediction) -> list[str]:
    confidence = f"{found.confidence:.0%}"
    if found.flag != "ok":
        confidence += f" ({found.flag})"
    target = text[found.start : found.end]
    return ["", target, found.sense, found.synset or "", confidence, found.definition or ""]


def _in_context(text: str, found: wsdmeta.Prediction) -> str:
    before = text[max(0, found.start - CONTEXT) : found.start]
    if found.start > CONTEXT:
        before = f"...{before}"
    after = text[found.end : found.end + CONTEXT]
    if found.end + CONTEXT < len(text):
        after = f"{after}..."
    target = styled(f"[{text[found.start : found.end]}]", COLOURS[found.flag], bold=True)
    return printable(before) + target + printable(after)


def _verdict(found: wsdmeta.Prediction) -> str:
    colour = COLOURS[found.flag]
    sense = styled(found.sense, colour, bold=True)
    if found.runner_up is None:
        verdict = f"{sense}, fit {found.fit:.0%}"
    else:
        verdict = f"{sense} {found.confidence:.0%}, runner-up {printable(found.runner_up)}"
    if found.flag == "none":
        return f"{styled('none of the taught senses', colour, bold=True)}; closest: {verdict}"
    if found.flag == "doubtful":
        return f"{verdict} (doubtful)"
    return verdict
