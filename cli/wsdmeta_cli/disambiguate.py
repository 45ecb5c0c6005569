"""wsdmeta disambiguate"""

import json
import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Annotated

from typer import Argument

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import print_table, printable, say, styled

EXAMPLES = """\b
Examples:
  wsdmeta disambiguate "We moored by the [bank]."
  wsdmeta disambiguate "We moored by the bank." \\
      -x "money: The [bank] froze my account." -x "river: Reeds lined both [banks]."
  wsdmeta disambiguate "We moored by the bank." --examples bank.csv --json
  wsdmeta disambiguate "A bass leapt." -w bass -d "fish: a perch-like fish" -d "voice: a low voice"
  wsdmeta disambiguate --examples bank.csv"""
CONTEXT = 100  # characters shown on each side of a target
MARK = re.compile(r"\[([^\W\d_][^\[\]]{0,100})\]")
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
    """Show the sense of each word in some texts.

    With no examples, the senses are WordNet's, and [brackets] pick a word.
    """
    for text in texts or ():
        # A bare word may be meant as one, and "." is hardly meant as a folder.
        if os.path.exists(text) and text.strip("./") and not text.isalnum():
            raise _not_a_text(text)
    is_first_try = not senses.are_taught and not senses.wordnet
    if is_first_try:
        senses = replace(senses, wordnet=True)
    takes_marks = is_first_try or (senses.wordnet and bool(texts))
    words = words or []
    with progress() as report:
        wsd = loading.disambiguator(report, wordnet=senses.for_wordnet(words), **asdict(thresholds))
        senses.teach(wsd, reading, words)
    for text in texts or _typed_or_piped(reading.encoding):
        predictions = _marked(wsd, text) if takes_marks and MARK.search(text) else wsd.predict(text)
        if texts and not predictions and text.isalnum() and os.path.exists(text):
            raise _not_a_text(text)
        if as_json:
            answers = [found.as_dict(probabilities=probabilities) for found in predictions]
            print(json.dumps({"text": text, "senses": answers}))
        else:
            _print_answers(text, predictions, senses.wordnet, probabilities)
        sys.stdout.flush()
        if is_first_try and predictions and not as_json:
            _show_how_to_teach(text[predictions[-1].start : predictions[-1].end])
            is_first_try = False


def _marked(wsd: "wsdmeta.Disambiguator", text: str) -> list[wsdmeta.Prediction]:
    """The answers for the words in brackets. The model reads the text without those."""
    plain = MARK.sub(r"\1", text)
    by_span = {found.span: found for found in wsd.predict(plain)}
    answers = []
    for number, mark in enumerate(MARK.finditer(text)):
        start, end = mark.span(1)
        span = start - 2 * number - 1, end - 2 * number - 1
        with suppress(wsdmeta.WsdmetaError):  # if it is no known word
            found = by_span.get(span) or wsd.predict_span(plain, mark[1], span)
            answers.append(replace(found, start=start, end=end))
    return answers


def _show_how_to_teach(form: str) -> None:
    say("These are WordNet's senses. To use your own, give an example of each:")
    say(f'  -x "one sense: a sentence with [{form}]" -x "another: a sentence with [{form}]"')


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
    meaning = found.definition or found.looks_like
    return ["", target, found.sense, found.synset or "", confidence, meaning or ""]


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
    if found.flag == "none":
        return _no_sense(found)
    if found.decided_by == "definition":
        return f"{sense}, as the text defines it"
    if found.runner_up is None:
        verdict = f"{sense}, fit {found.fit:.0%}"
    else:
        verdict = f"{sense} {found.confidence:.0%}, runner-up {printable(found.runner_up)}"
    return f"{verdict} (doubtful)" if found.flag == "doubtful" else verdict


def _no_sense(found: wsdmeta.Prediction) -> str:
    none = styled("none of the taught senses", COLOURS["none"], bold=True)
    verdict = f"{none} {found.confidence:.0%}, closest {printable(found.closest)}"
    if not found.looks_like:
        return verdict
    lead = "the text defines it as" if found.decided_by == "definition" else "it looks like"
    return f"{verdict}\n  {lead}: {printable(found.looks_like)}"
