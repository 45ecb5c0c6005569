"""Where an encoder keeps the results of its frozen stage."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import torch
from torch import Tensor

from wsdmeta.errors import WsdmetaError
from wsdmeta.spec.pieces import Tokens
from wsdmeta.system.files import writing

MEMORY_BYTES = 4 << 30
BUSY_SECONDS = 600


class Cache(Protocol):
    def get(self, keys: Sequence[Tokens]) -> dict[Tokens, Tensor]:
        """The states of those sequences that are in the cache."""

    def put(self, states: Mapping[Tokens, Tensor]) -> None: ...

    def close(self) -> None: ...


class MemoryCache:
    """Keeps what comes first. Training draws at random, so evicting would gain nothing."""

    def __init__(self, room: int = MEMORY_BYTES) -> None:
        self._states: dict[Tokens, Tensor] = {}
        self._room = room

    def get(self, keys: Sequence[Tokens]) -> dict[Tokens, Tensor]:
        return {key: self._states[key] for key in keys if key in self._states}

    def put(self, states: Mapping[Tokens, Tensor]) -> None:
        for key, tensor in states.items():
            if 0 < tensor.nbytes <= self._room:
                self._states[key] = tensor
                self._room -= tensor.nbytes

    def close(self) -> None:
        self._states.clear()


class DiskCache:
    """An SQLite file, which outlives a kill and can be shared by several processes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        with self._reporting_errors():
            self._database = sqlite3.connect(path, BUSY_SECONDS)
            self._database.executescript(
                "PRAGMA page_size = 32768; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS states (tokens TEXT PRIMARY KEY, floats BLOB);"
            )

    def get(self, keys: Sequence[Tokens]) -> dict[Tokens, Tensor]:
        found = {}
        query = "SELECT floats FROM states WHERE tokens = ?"
        with self._reporting_errors():
            for key in keys:
                if row := self._database.execute(query, (ascii(key),)).fetchone():
                    floats = torch.frombuffer(bytearray(row[0]), dtype=torch.float32)
                    found[key] = floats.view(len(key), -1)
        return found

    def put(self, states: Mapping[Tokens, Tensor]) -> None:
        rows = ((ascii(key), t.float().numpy().tobytes()) for key, t in states.items())
        with self._reporting_errors(), self._database:
            self._database.executemany("INSERT OR IGNORE INTO states VALUES (?, ?)", rows)

    def lacks(self, key: Tokens) -> bool:
        query = "SELECT 1 FROM states WHERE tokens = ?"
        with self._reporting_errors():
            return not self._database.execute(query, (ascii(key),)).fetchone()

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            remedy = "Make room on the disk, or delete this file: it is only a cache."
            raise WsdmetaError(f"cannot use it: {error}.", remedy, self.path) from error
