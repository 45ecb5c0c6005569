"""wsdmeta disambiguate"""

import json
import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

from typer import Argument

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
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
        Argument(metavar="TEXT", help="Without any, lines are read from standard input."),
    ] = None,
    *,
    words: options.WordsToTag = None,
    as_json: options.Json = False,
    senses: options.SenseFlags,
    thresholds: options.Thresholds,
    probabilities: options.Probabilities = False,
    reading: options.FileFlags,
    loading: options.WordModelFlags,
) -> None:
    """Show the sense of each taught word in some texts."""
    for text in texts or ():
        # A bare word may be meant as one, and "." is hardly meant as a folder.
        if os.path.exists(text) and text.strip("./") and not text.isalnum():
            raise _not_a_text(text)
    senses.require()
    words = words or []
    with progress() as report:
        wsd = loading.disambiguator(report, wordnet=senses.for_wordnet(words), **asdict(thresholds))
        senses.teach(wsd, reading, words)
    for text in texts or _typed_or_piped(reading.encoding):
        predictions = wsd.predict(text)
        if texts and not predictions and text.isalnum() and os.path.exists(text):
            raise _not_a_text(text)
        if as_json:
            answers = [found.as_dict(probabilities=probabilities) for found in predictions]
            print(json.dumps({"text": text, "senses": answers}))
        else:
            _print_answers(text, predictions, senses.wordnet, probabilities)
        sys.stdout.flush()


def _not_a_text(path: str) -> wsdmeta.WsdmetaError:
    kind = "folder" if os.path.isdir(path) else "file"
    remedy = f"To tag what it holds, run `wsdmeta annotate {shlex.quote(path)}` with your senses."
    return wsdmeta.WsdmetaError(f"this is a {kind}, and disambiguate takes texts.", remedy, path)


def _typed_or_piped(encoding: str | None) -> Iterator[str]:
    return _prompted() if sys.stdin.isatty() else wsdmeta.piped_lines(encoding=encoding)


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
    if predictions and wordnet and not probabilities:
        # A sentence has many, so each gets only a line.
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
    if found.decided_by == "label":
        return f"{sense}, as you labelled it"
    if found.runner_up is None:
        verdict = f"{sense}, fit {found.fit:.0%}"
    else:
        verdict = f"{sense} {found.confidence:.0%}, runner-up {printable(found.runner_up)}"
    if found.flag == "none":
        return f"{styled('none of the taught senses', colour, bold=True)}; closest: {verdict}"
    if found.flag == "doubtful":
        return f"{verdict} (doubtful)"
    return verdict
