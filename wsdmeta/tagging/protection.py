"""Keep an output from replacing an input."""

import os
from collections.abc import Iterable
from pathlib import Path

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.folders import identity


class ProtectedFiles:
    """Files that must not be written over, by any name."""

    def __init__(self, paths: Iterable[str | Path]) -> None:
        self._files = {identity(path) for path in paths if os.path.isfile(path)}

    def check(self, output: Path) -> None:
        if os.path.isfile(output) and identity(output) in self._files:
            raise WsdmetaError("the output would replace an input.", "Name another file.", output)
