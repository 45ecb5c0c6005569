"""The one family of errors and warnings that users see."""

import warnings
from pathlib import Path


def where(path: str | Path | None, line: int | None = None, label: str = "line") -> str:
    """A place as messages name it: `bank.csv, line 7`."""
    parts = []
    if path is not None:
        parts.append(str(path))
    if line is not None:
        parts.append(f"{label} {line}")
    return ", ".join(parts)


def quoted(text: str, limit: int = 60) -> str:
    """A user's value, short enough for a message."""
    return f'"{text}"' if len(text) <= limit else f'"{text[: limit - 3]}..."'


class WsdmetaError(Exception):
    """Something that the user can put right.

    Attributes:
        cause: what is wrong.
        remedy: what to do about it.
        place: the file and line, or "" when there is none.
    """

    def __init__(self, cause: str, remedy: str = "", place: str | Path = "") -> None:
        super().__init__(cause, remedy, place)
        self.cause = cause
        self.remedy = remedy
        self.place = str(place)

    def __str__(self) -> str:
        head = f"{self.place}: {self.cause}" if self.place else self.cause
        return f"{head}\n  {self.remedy}" if self.remedy else head

    def at(self, place: str | Path) -> "WsdmetaError":
        """The same error, placed by a caller that knows where the value came from."""
        return type(self)(self.cause, self.remedy, self.place or place)


class WsdmetaWarning(UserWarning):
    """The work goes on, but the result may not be what the user meant."""


def warn(message: str) -> None:
    warnings.warn(message, WsdmetaWarning, stacklevel=2)
