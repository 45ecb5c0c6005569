"""Check each output before any is written: that it can be, and that it harms no other file."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import IO

from wsdmeta.errors import WsdmetaError
from wsdmeta.system.files import STANDARD_INPUT, AnyPath, identity, is_stream, require_writable


class ProtectedFiles:
    """A job's inputs, and the outputs checked so far. None may be written over, by any name.

    Nor may any other file of which `has_labels` is true.
    """

    def __init__(
        self, paths: Iterable[str | Path], has_labels: Callable[[str], bool] | None = None
    ) -> None:
        self._has_labels = has_labels
        paths = list(paths)
        self._inputs = {identity(path) for path in paths if os.path.isfile(path)}
        if STANDARD_INPUT in paths and (redirected := _redirected_file(sys.stdin)):
            self._inputs.add(redirected)
        self._outputs: set[str] = set()

    def check(self, output: AnyPath | None, companions: Sequence[Path] = ()) -> None:
        """`output` is None for standard output. Its `companions` are written along with it."""
        if output is None:
            if _redirected_file(sys.stdout) in self._inputs:
                cause = "standard output is going into one of the inputs."
                raise WsdmetaError(cause, "Send it to another file.")
            return
        output = Path(output)
        for path in (output, *companions):
            self._check_one(path)
        # The user named only the output, so only an earlier one's companion is theirs to lose.
        for path in companions:
            if os.path.exists(path) and not os.path.exists(output):
                cause = f"writing {output.name} would replace this file with its text."
                raise WsdmetaError(cause, "Give the output another name or folder.", path)

    def _check_one(self, path: Path) -> None:
        if os.path.isfile(path) and identity(path) in self._inputs:
            raise WsdmetaError("the output would replace an input.", "Name another file.", path)
        require_writable(path)
        if self._has_labels and os.path.isfile(path) and self._has_labels(str(path)):
            cause = "this file has labels, which writing it again would lose."
            raise WsdmetaError(cause, "Name another file, or add --force.", path)
        if os.path.realpath(path) in self._outputs and not is_stream(path):
            raise WsdmetaError("two outputs would both go here.", "Rename one of them.", path)
        self._outputs.add(os.path.realpath(path))


def _redirected_file(stream: IO[str]) -> tuple[int, int] | None:
    """The identity of the file that a standard stream comes from or goes to, if there is one."""
    try:
        status = os.fstat(stream.fileno())
    except (AttributeError, OSError, ValueError):  # a notebook or a test may put anything there
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
