"""How the files of the built-in dictionary are stored. `make wordnet` builds them."""

from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np
import zstandard

from wsdmeta.errors import WsdmetaError
from wsdmeta.spec.manifest import check_version
from wsdmeta.system.files import atomic_file

REBUILD = "Install wsdmeta again, or run `make wordnet` in a clone."
T = TypeVar("T")


class Array(msgspec.Struct, frozen=True):
    """Its `content` is a view of the file that it was read from, which spares a copy."""

    dtype: str
    shape: tuple[int, ...]
    content: memoryview

    @classmethod
    def of(cls, values: np.ndarray, dtype: str) -> "Array":
        return cls(dtype, values.shape, memoryview(values.astype(dtype).tobytes()))

    @property
    def values(self) -> np.ndarray:
        return np.frombuffer(self.content, self.dtype).reshape(self.shape)


class _Versioned(msgspec.Struct):
    format_version: int


def read_shipped(path: Path, kind: type[T], newest: int) -> T:
    try:
        content = zstandard.decompress(path.read_bytes())
        version = msgspec.msgpack.decode(content, type=_Versioned)
        check_version(msgspec.structs.asdict(version), newest, path)
        return msgspec.msgpack.decode(content, type=kind)
    except (OSError, zstandard.ZstdError, msgspec.MsgspecError) as error:
        raise WsdmetaError("this file is missing or damaged.", REBUILD, path) from error


def write_shipped(path: Path, value: msgspec.Struct, level: int = 22) -> None:
    compressor = zstandard.ZstdCompressor(level=level, write_checksum=True)
    with atomic_file(path) as scratch:
        scratch.write_bytes(compressor.compress(msgspec.msgpack.encode(value)))
