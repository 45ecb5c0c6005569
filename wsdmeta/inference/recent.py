"""A bounded memory for values that are computed in batches."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Recent(Generic[Key, Value]):
    """Keeps the `size` values that were used last. Threads may share it.

    This is `functools.lru_cache` with `get` and `put` apart, so that a caller can gather all
    that it lacks and compute that at once. A failed lookup raises, and so is never cached.
    """

    def __init__(self, size: int) -> None:
        self._arriving: dict[Key, Value] = {}
        self._lookup = lru_cache(size)(self._arriving.__getitem__)

    def get(self, key: Key) -> Value | None:
        try:
            return self._lookup(key)
        except KeyError:
            return None

    def put(self, key: Key, value: Value) -> None:
        self._arriving[key] = value
        self.get(key)
        self._arriving.pop(key, None)
