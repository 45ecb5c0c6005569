"""wsdmeta review"""

import os
import sys
from contextlib import suppress

import typer

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.teaching import teach_files
from wsdmeta_cli.terminal import complain, count, printable, say, styled

EXAMPLES = """\b
Examples:
  wsdmeta review export1.csv export2.csv --examples bank.csv
  wsdmeta review sheet.xlsx --examples sheet.xlsx
  wsdmeta review corpus.conllu --examples gold.conllu --examples answers.csv"""
KEYS = "Enter accept   1-9 that sense   n name a sense   s skip   u undo   q quit"
ACCEPT_KEYS = ("\r", "\n", "y", "a")
CONTEXT = 160  # characters shown on each side of a target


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
    if os.path.exists(answers):
        known.append(answers)
    if not known:
        raise wsdmeta.WsdmetaError("no senses were taught.", "Give --examples an existing file.")
    if "-" in sources:
        raise wsdmeta.WsdmetaError("standard input is needed for your keys.", "Name a file.")
    with progress() as report:
        wsd = wsdmeta.Disambiguator.load(model, language=language, threads=threads, report=report)
        teach_files(wsd, known, encoding, text_column)
        session = wsd.review(
            sources,
            answers,
            sample=sample,
            encoding=encoding,
            text_column=text_column,
            report=report,
        )
    print(KEYS)
    with suppress(KeyboardInterrupt, EOFError):
        _ask_until_quit(session)
    print()
    say(f"Saved {count(session.labelled, 'answer')} to {answers}.")


def _ask_until_quit(session: "wsdmeta.Review") -> None:
    while True:
        question = session.question()
        print(_shown(question) if question else "\nNo line is left.", flush=True)
        if not question and not session.labelled:  # otherwise the last answer can be undone
            return
        if not _wait_for_action(session, question):
            return


def _shown(question: "wsdmeta.Question") -> str:
    found = question.prediction
    left = question.text[: found.start][-CONTEXT:]
    right = question.text[found.end :][:CONTEXT]
    target = styled(f"[{question.text[found.start : found.end]}]", "yellow", bold=True)
    guess = f"{found.confidence:.0%}"
    if found.flag == "none":
        guess += ", but it may fit no sense"
    choices = []
    for number, sense in enumerate(question.senses, 1):
        if sense == found.sense:
            choices.append(styled(f"{number} {sense} ({guess})", "green", bold=True))
        else:
            choices.append(printable(f"{number} {sense}"))
    line = printable(left) + target + printable(right)
    return f"\n{printable(question.place)}\n  {line}\n  {'   '.join(choices)}"


def _wait_for_action(session: "wsdmeta.Review", question: "wsdmeta.Question | None") -> bool:
    """Read keys until one does something. False if the user quits."""
    while True:
        key = _read_key()
        if key in ("q", "") or (not question and key != "u"):
            return False
        try:
            if done := _act(key, session, question):
                print(f"  {printable(done)}")
                return True
        except wsdmeta.WsdmetaError as error:  # a file that Excel has locked, say
            complain("error", f"that was not saved: {error}")
        print(f"  {KEYS}", flush=True)


def _act(key: str, session: "wsdmeta.Review", question: "wsdmeta.Question | None") -> str | None:
    """Do what a key asks, and say what was done. None if nothing was."""
    if key == "u" or not question:
        return "undone" if session.undo() else None
    if key in ("s", " "):
        session.skip()
        return "skipped"
    sense = _chosen_sense(key, question)
    if not sense:
        return None
    session.answer(sense)
    return f"saved as {sense}"


def _chosen_sense(key: str, question: "wsdmeta.Question") -> str | None:
    if key in ACCEPT_KEYS:
        return question.prediction.sense
    by_number = {str(number): sense for number, sense in enumerate(question.senses, 1)}
    if key == "n":
        typed = input("  sense: ").strip()
        return by_number.get(typed, typed)
    return by_number.get(key)


def _read_key() -> str:
    """Empty at the end of the input."""
    key = typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1)
    return key.lower()
