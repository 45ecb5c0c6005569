"""wsdmeta review"""

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

import typer

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.loading import taught
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import complain, count, printable, say, styled

if TYPE_CHECKING:
    from wsdmeta.lexicography.reviewing import Question, Review

EXAMPLES = """\b
Examples:
  wsdmeta review export1.csv export2.csv --examples bank.csv
  wsdmeta review sheet.xlsx --examples sheet.xlsx
  wsdmeta review corpus.conllu --examples gold.conllu --examples answers.csv"""
KEYS = "Enter accept   1-9 that sense   n name a sense   s skip   u undo   q quit"
CONTEXT = 160


def review(
    sources: options.Inputs,
    examples: options.ExampleFiles = None,
    sample: options.Sample = 2000,
    model: options.Model = "default",
    language: options.Language = "en",
    encoding: options.Encoding = None,
    text_column: options.TextColumn = None,
    threads: options.Threads = None,
) -> None:
    """Label the most informative lines, one keystroke each.

    Each answer is saved at once to the last --examples file, which may be a new one.
    """
    *known, answers = examples or [""]
    known += [answers] if os.path.exists(answers) else []
    if not known:
        raise wsdmeta.WsdmetaError("no senses were taught.", "Give --examples an existing file.")
    if "-" in sources:
        raise wsdmeta.WsdmetaError("standard input is needed for your keys.", "Name a file.")
    with progress() as report:
        wsd = taught(known, model, language, threads, encoding, text_column, report)
        sitting = wsd.review(
            sources,
            answers,
            sample=sample,
            encoding=encoding,
            text_column=text_column,
            report=report,
        )
    print(KEYS)
    with suppress(KeyboardInterrupt, EOFError):
        while True:
            question = sitting.question()
            print(_shown(question) if question else "\nNo line is left.", flush=True)
            if not question and not sitting.labelled:
                break
            _act(sitting, question)
    print()
    say(f"Saved {count(sitting.labelled, 'answer')} to {answers}.")


def _shown(question: "Question") -> str:
    found, text = question.prediction, question.text
    left, right = text[: found.start][-CONTEXT:], text[found.end :][:CONTEXT]
    target = styled(f"[{text[found.start : found.end]}]", "yellow", bold=True)
    guess = f"{found.confidence:.0%}" + ", but it may fit no sense" * (found.flag == "none")
    senses = (
        styled(f"{n} {sense} ({guess})", "green", bold=True)
        if sense == found.sense
        else printable(f"{n} {sense}")
        for n, sense in enumerate(question.senses, 1)
    )
    line = printable(left) + target + printable(right)
    return f"\n{printable(question.place)}\n  {line}\n  {'   '.join(senses)}"


def _act(sitting: "Review", question: "Question | None") -> None:
    """Wait for a key that does something. Quitting is an EOFError, as Ctrl-D is."""
    while True:
        key = _key()
        if key == "q" or (not question and key != "u"):
            raise EOFError
        try:
            if done := _do(key, sitting, question):
                print(f"  {printable(done)}")
                return
        except wsdmeta.WsdmetaError as error:  # a file that Excel has locked, say
            complain("error", f"that was not saved: {error}")
        print(f"  {KEYS}", flush=True)


def _do(key: str, sitting: "Review", question: "Question | None") -> str | None:
    if key == "u" or not question:
        return "undone" if sitting.undo() else None
    if key in ("s", " "):
        sitting.skip()
        return "skipped"
    senses = {str(n): sense for n, sense in enumerate(question.senses, 1)}
    senses |= dict.fromkeys("\r\nya", question.prediction.sense)
    typed = input("  sense: ").strip() if key == "n" else ""
    if not (sense := senses.get(key) or (senses.get(typed) if typed.isdigit() else None) or typed):
        return None
    sitting.answer(sense)
    return f"saved as {sense}"


def _key() -> str:
    if key := typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1):
        return key.lower()
    raise EOFError
