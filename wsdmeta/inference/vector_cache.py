"""Vectors that were computed before, in one SQLite file that any number of processes may share."""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.spec.pieces import Pieces
from wsdmeta.system.files import cache_folder

Vectors = NDArray[np.float32]
FILE = "vectors-v1.sqlite"
LIMIT_VARIABLE = "WSDMETA_CACHE_MB"
DEFAULT_MEGABYTES = 2000
BUSY_SECONDS = 10
SCHEMA = """
    PRAGMA page_size = 32768; PRAGMA auto_vacuum = FULL; PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, checksum INTEGER, floats BLOB);
"""
OVERSIZE = """
    SELECT page_size * (page_count - freelist_count) - ?
    FROM pragma_page_size, pragma_page_count, pragma_freelist_count
"""
EVICT = "DELETE FROM vectors WHERE rowid IN (SELECT rowid FROM vectors ORDER BY rowid LIMIT ?)"
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def open_cache(model: str) -> "VectorCache | None":
    """The user's cache, for the model that `model` identifies. None if its limit is 0."""
    given = os.environ.get(LIMIT_VARIABLE) or str(DEFAULT_MEGABYTES)
    if not given.isdecimal() or len(given) > 9:
        remedy = "Set it to a whole number of megabytes, or to 0 for no cache."
        raise WsdmetaError(f"{LIMIT_VARIABLE} is {quoted(given)}.", remedy)
    limit = int(given) * 10**6
    return VectorCache(cache_folder() / FILE, model, limit) if limit else None


class VectorCache:
    """Holds hashes and vectors, never text, and drops the oldest to stay within `limit` bytes.

    No fault here stops the work: what cannot be read, or fails its checksum, is computed again.
    Each call has its own connection, so threads and forked processes need no care.
    """

    def __init__(self, path: Path, model: str, limit: int) -> None:
        self.path = path
        self.model = model
        self.limit = limit

    def get(self, windows: Iterable[Pieces]) -> dict[Pieces, Vectors]:
        """Return the vectors of those windows that the cache has."""
        keys = {self._key(window): window for window in windows}
        found = {}

        def read(database: sqlite3.Connection) -> None:
            database.execute("BEGIN")
            query = "SELECT checksum, CAST(floats AS BLOB) FROM vectors WHERE key = ?"
            for key, window in keys.items():
                row = database.execute(query, (key,)).fetchone()
                checksum, floats = row or (None, None)
                if floats and checksum == _checksum(key, floats):
                    found[window] = np.frombuffer(floats, np.float32)

        if keys and os.path.exists(self.path):
            self._attempt(read)
        return found

    def put(self, vectors: Mapping[Pieces, Vectors]) -> None:
        pairs = [(self._key(window), vector.tobytes()) for window, vector in vectors.items()]

        def write(database: sqlite3.Connection) -> None:
            rows = ((key, _checksum(key, floats), floats) for key, floats in pairs)
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
            self._drop_oldest(database, vector_bytes=len(pairs[0][1]))

        if pairs:
            self._attempt(write)

    def _drop_oldest(self, database: sqlite3.Connection, vector_bytes: int) -> None:
        while True:
            (excess,) = database.execute(OVERSIZE, (self.limit,)).fetchone()
            if excess <= 0 or not database.execute(EVICT, (1 + excess // vector_bytes,)).rowcount:
                return

    def _key(self, window: Pieces) -> bytes:
        text = ascii((self.model, window.tokens, window.first, window.last))
        if window.has_capital:
            text += " with a capital"
        if window.in_full:
            text += " in full"
        return hashlib.blake2b(text.encode(), digest_size=16).digest()

    def _attempt(self, work: Callable[[sqlite3.Connection], None]) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, BUSY_SECONDS)) as database, database:
                if not database.execute("PRAGMA schema_version").fetchone()[0]:
                    database.executescript(SCHEMA)
                database.execute("PRAGMA synchronous = OFF")  # checksums catch what a crash tears
                work(database)
        except OSError:
            pass
        except (sqlite3.Error, UnicodeError) as error:  # SQLite may quote the damaged bytes
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
            if code & 0xFF in DAMAGE:  # the low byte is the primary code
                self._discard()

    def _discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
            warn(f"{self.path}: this cache was damaged, and is being built again.")


def _checksum(key: bytes, floats: bytes) -> int:
    return zlib.crc32(floats, zlib.crc32(key))
