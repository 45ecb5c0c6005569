"""wsdmeta disambiguate"""

import codecs
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

from typer import Argument, Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.loading import taught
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
CONTEXT = 100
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
    doubtful_below: options.DoubtfulBelow = wsdmeta.DOUBTFUL_BELOW,
    none_below: options.NoneBelow = wsdmeta.NONE_BELOW,
    encoding: options.Encoding = None,
    text_column: options.TextColumn = None,
    threads: options.Threads = None,
    device: options.Processor = "cpu",
    no_cache: options.NoCache = False,
) -> None:
    """Show the sense of each taught word in some texts."""
    if not (example or examples or definition or wordnet):
        remedy = (
            'Give --examples FILE, --wordnet, or lines as in -x "river: Reeds line the [bank]."'
        )
        raise wsdmeta.WsdmetaError("no senses were taught.", remedy)
    word = words[-1] if words and (example or definition) else None
    listed = [other for other in words or () if other != word]
    how = {"doubtful_below": doubtful_below, "none_below": none_below, "device": device}
    how |= {"cache": not no_cache, "wordnet": wordnet and (listed or True)}
    with progress() as report:
        wsd = taught(examples, model, language, threads, encoding, text_column, report, **how)
    wsd.teach_lines(example or (), definitions=definition or (), word=word)
    for text in texts or (_prompted() if sys.stdin.isatty() else _piped(encoding)):
        predictions = wsd.predict(text)
        if as_json:
            print(json.dumps({"text": text, "senses": [p.as_dict() for p in predictions]}))
        elif predictions and wordnet:
            print(printable(text[: 10 * CONTEXT]))
            print_table([_row(text, prediction) for prediction in predictions])
            print()
        elif predictions:
            print("\n\n".join(_shown(text, prediction) for prediction in predictions) + "\n")
        elif text.strip():
            kind = "known" if wordnet else "taught"
            print(f"{printable(text[: 2 * CONTEXT])}\n  no {kind} word occurs here\n")
        sys.stdout.flush()


def _prompted() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` line editing and history)
    say("Type a sentence, or Ctrl-D to stop.")
    with suppress(EOFError):
        while True:
            yield input("> " if sys.stdout.isatty() else "")
    say("")


def _piped(encoding: str | None) -> Iterator[str]:
    """Line by line, so that a program at the other end gets each answer before it asks again."""
    remedy = "Send UTF-8, or name the encoding, as in --encoding cp1252."
    try:
        lines = codecs.iterdecode(sys.stdin.buffer, encoding or "utf-8-sig")
        number = 1
        for line in lines:
            yield line.rstrip("\r\n")
            number += 1
    except LookupError as error:
        raise wsdmeta.WsdmetaError(f"there is no encoding {encoding}.", remedy) from error
    except UnicodeError as error:
        cause = f"this is not {encoding or 'UTF-8'}."
        raise wsdmeta.WsdmetaError(cause, remedy, f"standard input, line {number}") from error


def _row(text: str, found: "wsdmeta.Prediction") -> list[str]:
    """One line, since a sentence may have many."""
    sure = f"{found.confidence:.0%}" + f" ({found.flag})" * (found.flag != "ok")
    return [
        "",
        text[found.start : found.end],
        found.sense,
        found.synset or "",
        sure,
        found.definition or "",
    ]


def _shown(text: str, found: "wsdmeta.Prediction") -> str:
    colour, start, end = COLOURS[found.flag], found.start, found.end
    before = "..." * (start > CONTEXT) + text[max(0, start - CONTEXT) : start]
    after = text[end : end + CONTEXT] + "..." * (end + CONTEXT < len(text))
    target = styled(f"[{text[start:end]}]", colour, bold=True)
    sense = styled(found.sense, colour, bold=True)
    if found.runner_up is None:
        verdict = f"{sense}, fit {found.fit:.0%}"
    else:
        verdict = f"{sense} {found.confidence:.0%}, runner-up {printable(found.runner_up)}"
    if found.flag == "none":
        verdict = f"{styled('none of the taught senses', colour, bold=True)}; closest: {verdict}"
    elif found.flag == "doubtful":
        verdict += " (doubtful)"
    sentence = printable(before) + target + printable(after)
    return f"{sentence}\n  {verdict}\n  nearest example: {printable(found.nearest)}"
