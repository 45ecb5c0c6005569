"""Writing to a terminal, where a user's text must stay text."""

import os
import re
import shutil
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO

import typer

import wsdmeta

# Control codes, and the marks that reorder the text around them.
UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
COLOUR_CODE = re.compile("\x1b\\[[0-9;]*m")
MOST_WARNINGS = 30
WIDEST_LINE = 100
CLOSED_PIPE = 141  # as a shell reports SIGPIPE


def printable(text: str) -> str:
    """Escape whatever could command the terminal."""
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def styled(
    text: str, colour: str | None = None, *, bold: bool = False, to: IO[str] | None = None
) -> str:
    """Escape text, and colour it if `to`, by default standard output, is a terminal."""
    plain = not (to or sys.stdout).isatty() or os.environ.get("NO_COLOR")
    return printable(text) if plain else typer.style(printable(text), colour, bold=bold)


def say(message: str) -> None:
    """Print to standard error, where all but results goes."""
    print(printable(message), file=sys.stderr)


def complain(level: str, message: str) -> None:
    """Print an error or a warning. Only the line break before its remedy is left unescaped."""
    label = styled(f"{level}:", "red" if level == "error" else "yellow", bold=True, to=sys.stderr)
    print(label, "\n  ".join(map(printable, message.split("\n  "))), file=sys.stderr)


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


class FailedRows:
    """An `on_error` that prints each error, and keeps count."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, error: wsdmeta.WsdmetaError) -> None:
        self.count += 1
        complain("error", error.with_flags)

    def exit_if_any(self) -> None:
        """For a command that leaves such rows out."""
        if self.count:
            say(f"{self.count:,} of the rows or files could not be read.")
            raise typer.Exit(1)


def exit_if_any_failed(failed: int, files: int, state: str) -> None:
    """For a command that writes such rows back. `failed` counts rows and whole `files`."""
    if failed > files:
        say(f"{count(failed - files, 'row')} failed, and went to the output {state}.")
    if files:
        say(f"{count(files, 'file')} failed, and got no output.")
    if failed:
        raise typer.Exit(1)


def _line_width() -> int:
    return (
        min(shutil.get_terminal_size().columns, WIDEST_LINE) if sys.stdout.isatty() else WIDEST_LINE
    )


def wrapped(
    pieces: Iterable[str], *, gap: str = " ", indent: str = "  ", hanging: bool = False
) -> str:
    """Fit escaped pieces of text on the screen, and break lines only between them.

    With `hanging`, lines after the first are indented further.
    """
    from rich.cells import cell_len  # a Chinese character takes two columns

    width = _line_width()
    later_indent = f"{indent}  " if hanging else indent
    lines: list[str] = []
    for piece in pieces:
        if not lines:
            lines.append(indent + piece)
        elif cell_len(COLOUR_CODE.sub("", lines[-1] + gap + piece)) <= width:
            lines[-1] += gap + piece
        else:
            lines.append(later_indent + piece)
    return "\n".join(lines)


def print_table(
    rows: Sequence[Sequence[str]], to: IO[str] | None = None, *, numbers: Container[int] = ()
) -> None:
    """`numbers` are the indices of the columns to align on the right."""
    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            cell.rjust(width) if index in numbers else cell.ljust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        print("  ".join(padded).rstrip(), file=to)


def discard_standard_output() -> None:
    """Call this after a failed write, or Python would try the write again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def until_pipe_closes() -> Iterator[None]:
    """Exit quietly if whoever reads standard output has gone."""
    try:
        yield
    except BrokenPipeError:
        discard_standard_output()
        raise typer.Exit(CLOSED_PIPE) from None


class WarningPrinter:
    """Stands in for `warnings.showwarning`. It prints each warning once, and only so many."""

    def __init__(self) -> None:
        self.seen: set[str] = set()

    def __call__(self, message: object, *_: object, **__: object) -> None:
        text = message.with_flags if isinstance(message, wsdmeta.WsdmetaWarning) else str(message)
        if text not in self.seen and len(self.seen) < MOST_WARNINGS:
            complain("warning", text)
        self.seen.add(text)

    def close(self) -> None:
        if len(self.seen) > MOST_WARNINGS:
            complain("warning", f"and {len(self.seen) - MOST_WARNINGS:,} more.")
