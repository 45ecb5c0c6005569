"""Results that go to a terminal, which a user's text must not command."""

import io
import re
from typing import IO, cast

# Control codes other than tabs and line endings, and the marks that reorder the text around them.
COMMAND = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]|\r(?!\n)")


class _Escaping(io.TextIOBase):
    def __init__(self, terminal: IO[str]) -> None:
        self._terminal = terminal

    def write(self, text: str) -> int:
        self._terminal.write(COMMAND.sub(_escape, text))
        return len(text)


def _escape(match: re.Match[str]) -> str:
    """As our messages show it, except that whatever JSON may hold stays JSON."""
    return ascii(match[0])[1:-1] if match[0] < " " else f"\\u{ord(match[0]):04x}"


def safe_for_terminal(file: IO[str]) -> IO[str]:
    """The file itself, unless it is a terminal."""
    return cast(IO[str], _Escaping(file)) if file.isatty() else file
