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
    agree,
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
    help,
    reproduce,
    review,
    senses,
    serve,
    stats,
    teach,
    train,
)
from wsdmeta_cli.options import with_flags
from wsdmeta_cli.terminal import WarningPrinter, complain, discard_standard_output, say

FAILED = 2
INTERRUPTED = 130  # what Typer makes of Ctrl-C
RESEARCH = "Train models, and rerun papers"

app = typer.Typer(
    cls=help.Commands,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # plain help starts sooner, and leaves [brackets] alone
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
COMMANDS = {
    "Tag texts": (disambiguate, annotate, classify),
    "Study a corpus": (serve, concordance, discover, review, stats),
    "Make and test examples": (senses, abbreviations, teach, check, evaluate, agree),
    RESEARCH: (episodes, train, export),
}
"""Each module has a function of its own name, and `EXAMPLES` of its use."""
for job, modules in COMMANDS.items():
    for module in modules:
        function = with_flags(getattr(module, module.__name__.rpartition(".")[-1]))
        app.command(cls=help.Command, epilog=module.EXAMPLES, rich_help_panel=job)(function)
app.add_typer(data.app, name="data", rich_help_panel=RESEARCH)
app.add_typer(reproduce.app, name="reproduce", rich_help_panel=RESEARCH)
app.command(cls=help.Command, hidden=True)(help.help)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"wsdmeta {wsdmeta.__version__}")
        raise typer.Exit


@app.callback(
    epilog="""\b
Examples:
  wsdmeta disambiguate "We moored by the bank." \\
      -x "money: The [bank] froze my account." -x "river: Reeds lined both [banks]."
  wsdmeta annotate corpus.jsonl --examples bank.csv --output tagged.jsonl
  wsdmeta help annotate"""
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
        complain("error", error.with_flags)
        sys.exit(FAILED)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        remedy = "Check the path, its permissions and the disk."
        complain("error", f"{place}{error.strerror or error}.\n  {remedy}")
        discard_standard_output()
        sys.exit(FAILED)
    finally:
        printer.close()
