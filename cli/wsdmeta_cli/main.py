"""The app, and the one place where errors and warnings become messages and exit codes."""

import atexit
import gc
import io
import signal
import sys
import warnings
from typing import Annotated

import typer

import wsdmeta
from wsdmeta_cli import (
    abbreviations,
    annotate,
    check,
    classify,
    concordance,
    data,
    disambiguate,
    discover,
    episodes,
    evaluate,
    export,
    reproduce,
    review,
    senses,
    stats,
    teach,
    train,
)
from wsdmeta_cli.terminal import WarningPrinter, complain, discard_standard_output, say

FAILED = 2
INTERRUPTED = 130  # what Typer makes of Ctrl-C

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # plain help starts sooner, and leaves [brackets] alone
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command(epilog=disambiguate.EXAMPLES)(disambiguate.disambiguate)
app.command(epilog=annotate.EXAMPLES)(annotate.annotate)
app.command(epilog=classify.EXAMPLES)(classify.classify)
app.command(epilog=senses.EXAMPLES)(senses.senses)
app.command(epilog=concordance.EXAMPLES)(concordance.concordance)
app.command(epilog=discover.EXAMPLES)(discover.discover)
app.command(epilog=review.EXAMPLES)(review.review)
app.command(epilog=stats.EXAMPLES)(stats.stats)
app.command(epilog=abbreviations.EXAMPLES)(abbreviations.abbreviations)
app.command(epilog=teach.EXAMPLES)(teach.teach)
app.command(epilog=check.EXAMPLES)(check.check)
app.command(epilog=evaluate.EXAMPLES)(evaluate.evaluate)
app.command(epilog=episodes.EXAMPLES)(episodes.episodes)
app.command(epilog=train.EXAMPLES)(train.train)
app.command(epilog=export.EXAMPLES)(export.export)
app.add_typer(data.app, name="data")
app.add_typer(reproduce.app, name="reproduce")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"wsdmeta {wsdmeta.__version__}")
        raise typer.Exit


@app.callback(
    epilog="""\b
Examples:
  wsdmeta disambiguate "We moored by the bank." \\
      -x "money: The [bank] froze my account." -x "river: Reeds lined both [banks]."
  wsdmeta annotate corpus.jsonl --examples bank.csv --output tagged.jsonl"""
)
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Learn a word's senses from a few examples, then tag every use of it."""


def _prepare_process() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.isatty():
            stream.reconfigure(errors="backslashreplace")
        elif isinstance(stream, io.TextIOWrapper):  # the same bytes in every locale
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # Unwinding, as Ctrl-C does, removes a half-written output.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # After a full disk or Ctrl-C, a library's half-written files fail again as they are collected.
    sys.unraisablehook = lambda _: None
    atexit.register(gc.freeze)  # or exit would take a tenth of a second to look for garbage


def main() -> None:
    _prepare_process()
    printer = WarningPrinter()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # our libraries' warnings are for us, not for users
            warnings.simplefilter("always", wsdmeta.WsdmetaWarning)
            warnings.showwarning = printer
            app(prog_name="wsdmeta")
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            say("Interrupted.")
        raise
    except wsdmeta.WsdmetaError as error:
        complain("error", str(error))
        sys.exit(FAILED)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        remedy = "Check the path, its permissions and the disk."
        complain("error", f"{place}{error.strerror or error}.\n  {remedy}")
        discard_standard_output()
        sys.exit(FAILED)
    finally:
        printer.close()
