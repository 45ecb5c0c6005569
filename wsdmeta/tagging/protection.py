"""Keep an output from replacing an input."""

import os
from collections.abc import Iterable
from pathlib import Path

from wsdmeta.errors import WsdmetaError


class ProtectedFiles:
    """Files that must not be written over, by any name."""

    def __init__(self, paths: Iterable[str | Path]) -> None:
        self._files = {_identity(path) for path in paths if os.path.isfile(path)}

    def check(self, output: Path) -> None:
        if os.path.isfile(output) and _identity(output) in self._files:
            raise WsdmetaError("the output would replace an input.", "Name another file.", output)


def _identity(path: str | Path) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_dev, status.st_ino
