"""The two files that a cell reads: one sample of its task's training data, and the test file."""

from pathlib import Path
from random import Random
from typing import Any

from wsdmeta.datasets.leopard import Unavailable, read_part, task_file
from wsdmeta.datasets.tagged_sentences import sample_up_to
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.reproduction.leopard.cells import Key

Part = tuple[str, str]
"""A task, and the name of one of its files as `read_part` takes it."""


def parts_of(key: Key) -> tuple[Part, Part]:
    """A cell's test file, and its sample."""
    return (key.task, "eval"), (key.task, f"train_{key.sample}_{key.k}")


class TaskFiles:
    """Reads each file once, however many cells use it."""

    def __init__(self, data: Path | None, test_examples: int | None) -> None:
        self._data = data
        self._test_examples = test_examples
        self._read: dict[Part, list[Example] | WsdmetaError] = {}

    def __getstate__(self) -> dict[str, Any]:
        """The examples are not sent to Ray's workers, which read what they need for themselves."""
        return vars(self) | {"_read": {}}

    def support(self, key: Key) -> list[Example]:
        _, sample = parts_of(key)
        return self._examples(sample)

    def test(self, key: Key) -> list[Example]:
        """All of the test file, or the same random part of it for every cell, in its order."""
        test_file, _ = parts_of(key)
        examples = self._examples(test_file)
        rows = sample_up_to(range(len(examples)), self._test_examples or len(examples), Random(0))
        return [examples[row] for row in sorted(rows)]

    def unavailable(self, key: Key) -> Part | None:
        """The first of a cell's files that is missing or empty, which is a reason to skip it.

        A damaged file is not: its cells fail, and say why.
        """
        for part in parts_of(key):
            if isinstance(self._examples_or_error(part), Unavailable):
                return part
        return None

    def why_skipped(self, part: Part) -> str:
        """A note on a file that `unavailable` returned."""
        error = self._read[part]
        assert isinstance(error, Unavailable)
        task, name = part
        return f"Skipped {task}/{task_file(self._data, task, name).name}: {error.cause}"

    def _examples(self, part: Part) -> list[Example]:
        found = self._examples_or_error(part)
        if isinstance(found, WsdmetaError):
            raise found
        return found

    def _examples_or_error(self, part: Part) -> list[Example] | WsdmetaError:
        if part not in self._read:
            try:
                self._read[part] = read_part(self._data, *part)
            except WsdmetaError as error:
                self._read[part] = error
        return self._read[part]
