"""wsdmeta review"""

import os
from pathlib import Path
from typing import Annotated

from typer import Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.questions import Interview
from wsdmeta_cli.terminal import FailedRows, count, say

EXAMPLES = """\b
Examples:
  wsdmeta review export1.csv export2.csv --examples bank.csv
  wsdmeta review sheet.xlsx --examples sheet.xlsx
  wsdmeta review corpus.conllu --examples gold.conllu --examples answers.csv
  wsdmeta review speeches -e bank.csv --sense river --by decade --group 1830s
  wsdmeta review novels --examples bank.csv --audit 100 --output checked.csv"""
AUDIT_FILE = Path("checked.csv")


def review(
    inputs: options.Inputs,
    *,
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
    sense: Annotated[
        str | None, Option(metavar="NAME", help="Ask only about the uses that get this sense.")
    ] = None,
    flag: Annotated[
        str | None, Option(metavar="ok|doubtful|none", help="Ask only about uses with this flag.")
    ] = None,
    by: options.By = None,
    group: Annotated[
        str | None, Option(metavar="NAME", help="Ask only about the uses in this group of --by.")
    ] = None,
    sample: options.Sample = 2000,
    examples: options.ExampleFiles = None,
    reading: options.CorpusFlags,
    loading: options.WordModelFlags,
) -> None:
    """Label the most informative lines, one keystroke each.

    Each answer is saved at once to the last --examples file, which may be a new one. With --audit,
    the lines are drawn at random, the model's guess is hidden, and the answers go to --output.
    Small groups of --by, and rare senses, then get more than their share of lines.
    """
    known, answers = _known_and_answers(examples or [], audit is not None, output)
    if audit is not None and (sense or flag or group):
        remedy = "Leave out --sense, --flag and --group."
        raise wsdmeta.WsdmetaError("an audit must be able to draw any use.", remedy)
    if "-" in inputs:
        raise wsdmeta.WsdmetaError("standard input is needed for your keys.", "Name a file.")
    corpus = reading.corpus(inputs)
    failed = FailedRows()
    session: wsdmeta.Review | wsdmeta.Audit
    with progress() as report:
        wsd = loading.disambiguator(report)
        options.teach_files(wsd, known, reading)
        if audit is None:
            session = wsd.review(
                corpus,
                answers,
                sample=sample,
                sense=sense,
                flag=flag,
                by=by,
                group=group,
                on_error=failed,
                report=report,
            )
        else:
            session = wsd.audit(corpus, answers, size=audit, by=by, on_error=failed, report=report)
    Interview(session).run()
    say(f"Saved {count(session.labelled, 'answer')} to {answers}.")
    if audit is not None and os.path.exists(answers):
        say(f"To correct the shares with them, give `wsdmeta stats` --audit {answers}.")
    failed.exit_if_any()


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
