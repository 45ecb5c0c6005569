"""The one family of errors and warnings that users see.

A message is written with the command line's flags. A Python caller reads it with the arguments
that stand for those flags.
"""

import json
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from pathlib import Path

ARGUMENTS = {"from": "input_format", "report": "html"}
"""The flags whose argument has another name."""
COLUMN = r'--column "?(\w+)=([^"]+(?=")|[^\s,"]*[^\s,."])"?'
VALUE = r"cpu|cp\d+|text|tei|line|multilingual|none|(?<=language[ ])[a-z]{2,3}(?=[.,]|[ ]--|$)"
FLAG = rf"""(?x)
    `[^`]*` | "[^"]*"                          # a whole command, or a user's text, stays as it is
  | (?P<columns>{COLUMN.replace(" ", "[ ]")}(?:[ ]{COLUMN.replace(" ", "[ ]")})*)
  | (?<!\S)--(?P<flag>[a-z][a-z-]*)(?:[ ](?P<value>{VALUE})\b)?
"""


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


def for_python(message: str) -> str:
    """The message with `force=True` for --force, and likewise for the other flags."""
    return re.sub(FLAG, _as_argument, message)


def _as_argument(found: re.Match[str]) -> str:
    if found["columns"]:
        columns = dict(re.findall(COLUMN, found["columns"]))
        return f"`columns={json.dumps(columns, ensure_ascii=False)}`"
    if not found["flag"]:
        return found[0]
    name = ARGUMENTS.get(found["flag"], found["flag"].replace("-", "_"))
    if found["value"]:
        return f'`{name}="{found["value"]}"`'
    return "`force=True`" if name == "force" else f"`{name}=`"


class WsdmetaError(Exception):
    """Something that the user can put right.

    Attributes:
        cause: what is wrong.
        remedy: what to do about it.
        place: the file and line, or "" when there is none.
    """

    def __init__(self, cause: str, remedy: str = "", place: str | Path = "") -> None:
        super().__init__(cause, remedy, place)
        self.cause = for_python(cause)
        self.remedy = for_python(remedy)
        self.place = str(place)

    def __str__(self) -> str:
        return self._message(self.cause, self.remedy)

    @property
    def with_flags(self) -> str:
        """The message as the command line gives it."""
        return self._message(*self.args[:2])

    def _message(self, cause: str, remedy: str) -> str:
        head = f"{self.place}: {cause}" if self.place else cause
        return f"{head}\n  {remedy}" if remedy else head

    def at(self, place: str | Path) -> "WsdmetaError":
        """The same error, placed by a caller that knows where the value came from."""
        cause, remedy, _ = self.args
        return type(self)(cause, remedy, self.place or place)


class ConflictError(WsdmetaError):
    """A change was refused, because somebody else had made one first."""


OnError = Callable[[WsdmetaError], None]
"""Is given the error of each row or file that fails while the work goes on."""


@contextmanager
def errors_at(place: str | Path) -> Iterator[None]:
    """Give this place to any error of the block that has none."""
    try:
        yield
    except WsdmetaError as error:
        raise error.at(place) from None


class WsdmetaWarning(UserWarning):
    """The work goes on, but the result may not be what the user meant."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.with_flags = message

    def __str__(self) -> str:
        return for_python(self.with_flags)


_gathered: ContextVar[list[str] | None] = ContextVar("gathered", default=None)


def warn(message: str) -> None:
    if (gathered := _gathered.get()) is None:
        warnings.warn(WsdmetaWarning(message), stacklevel=2)
    else:
        gathered.append(message)


@contextmanager
def gathering_warnings(messages: list[str]) -> Iterator[None]:
    """Put this thread's warnings in a list, and show none. Other threads are not affected."""
    token = _gathered.set(messages)
    try:
        yield
    finally:
        _gathered.reset(token)


def without_warnings() -> AbstractContextManager[object]:
    """For reading a file a second time, when its warnings have been or will be given."""
    return gathering_warnings([])
