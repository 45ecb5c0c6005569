"""wsdmeta review"""

import os
from pathlib import Path
from typing import Annotated

from typer import Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.questions import Interview
from wsdmeta_cli.teaching import teach_files
from wsdmeta_cli.terminal import count, say

EXAMPLES = """\b
Examples:
  wsdmeta review export1.csv export2.csv --examples bank.csv
  wsdmeta review sheet.xlsx --examples sheet.xlsx
  wsdmeta review corpus.conllu --examples gold.conllu --examples answers.csv
  wsdmeta review novels --examples bank.csv --audit 100 --output checked.csv"""
AUDIT_FILE = Path("checked.csv")


def review(
    sources: options.Inputs,
    examples: options.ExampleFiles = None,
    audit: Annotated[
        int | None,
        Option(metavar="N", help="Ask about N random uses of each word, for `stats --audit`."),
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help=f"For an audit's answers. By default, {AUDIT_FILE}.",
        ),
    ] = None,
    sample: options.Sample = 2000,
    model: options.Model = "default",
    language: options.Language = "en",
    match_case: options.MatchCase = False,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    text_column: options.TextColumn = None,
    column: options.Column = None,
    threads: options.Threads = None,
) -> None:
    """Label the most informative lines, one keystroke each.

    Each answer is saved at once to the last --examples file, which may be a new one. With --audit,
    the lines are drawn at random, the model's guess is hidden, and the answers go to --output.
    """
    known, answers = _known_and_answers(examples or [], audit is not None, output)
    if "-" in sources:
        raise wsdmeta.WsdmetaError("standard input is needed for your keys.", "Name a file.")
    session: wsdmeta.Review | wsdmeta.Audit
    with progress() as report:
        wsd = wsdmeta.Disambiguator.load(
            model, language=language, match_case=match_case, threads=threads, report=report
        )
        teach_files(wsd, known, encoding, sheet, text_column, column)
        if audit is None:
            session = wsd.review(
                sources,
                answers,
                sample=sample,
                encoding=encoding,
                sheet=sheet,
                columns=options.by_role(column),
                text_column=text_column,
                report=report,
            )
        else:
            session = wsd.audit(
                sources,
                answers,
                size=audit,
                encoding=encoding,
                sheet=sheet,
                columns=options.by_role(column),
                text_column=text_column,
                report=report,
            )
    Interview(session).run()
    say(f"Saved {count(session.labelled, 'answer')} to {answers}.")
    if audit is not None and os.path.exists(answers):
        say(f"To correct the shares with them, give `wsdmeta stats` --audit {answers}.")


def _known_and_answers(
    examples: list[str], is_audit: bool, output: Path | None
) -> tuple[list[str], str]:
    """The files to teach, and the one to save the answers in."""
    if output and not is_audit:
        remedy = "Add --audit N, or name the file for your answers with a last --examples."
        raise wsdmeta.WsdmetaError("--output is for an audit.", remedy)
    known = examples
    if examples and not os.path.exists(examples[-1]):
        if is_audit:
            remedy = "Check the name. To save an audit's answers in it, give it to --output."
            raise wsdmeta.WsdmetaError("there is no such file of examples.", remedy, examples[-1])
        known = examples[:-1]
    if not known:
        raise wsdmeta.WsdmetaError("no senses were taught.", "Give --examples an existing file.")
    return known, str(output or AUDIT_FILE) if is_audit else examples[-1]
