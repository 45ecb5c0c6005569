"""Writing to a terminal, where a user's text must stay text."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO

import typer

# Control codes, and the marks that reorder the text around them.
UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
MOST_WARNINGS = 30
CLOSED_PIPE = 141  # as a shell reports SIGPIPE


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def styled(
    text: str, colour: str | None = None, *, bold: bool = False, to: IO[str] | None = None
) -> str:
    """Printable, and in colour if `to`, by default standard output, is a terminal that wants it."""
    plain = not (to or sys.stdout).isatty() or os.environ.get("NO_COLOR")
    return printable(text) if plain else typer.style(printable(text), colour, bold=bold)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def complain(level: str, message: str) -> None:
    label = styled(f"{level}:", "red" if level == "error" else "yellow", bold=True, to=sys.stderr)
    print(label, "\n  ".join(map(printable, message.split("\n  "))), file=sys.stderr)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def print_table(rows: Sequence[Sequence[str]], to: IO[str] | None = None) -> None:
    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip(), file=to)


@contextmanager
def until_pipe_closes() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # exit flushes it
        raise typer.Exit(CLOSED_PIPE) from None


class WarningPrinter:
    """Stands in for `warnings.showwarning`. A file with thousands of slips gets a count."""

    def __init__(self) -> None:
        self.seen: set[str] = set()

    def __call__(self, message: object, *_: object, **__: object) -> None:
        if str(message) not in self.seen and len(self.seen) < MOST_WARNINGS:
            complain("warning", str(message))
        self.seen.add(str(message))

    def close(self) -> None:
        if len(self.seen) > MOST_WARNINGS:
            complain("warning", f"and {len(self.seen) - MOST_WARNINGS:,} more.")
