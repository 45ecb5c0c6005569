"""An exported model's integer weights. Unpacking them is the longest step of a cold start."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import zstandard

from wsdmeta.spec.manifest import CODES, COMPRESSED

FRAME_HEADER_BYTES = 18  # the most that zstd's can have
Codes = Callable[[], np.ndarray]
"""Returns the weights, waiting for them if need be."""


def start_reading(folder: Path, threads: int) -> Codes:
    """Unpack in the background, if a thread is free. A fault is raised when the result is used."""
    if threads == 1 or not (folder / (CODES + COMPRESSED)).is_file():
        return partial(read_codes, folder)
    pool = ThreadPoolExecutor(1)
    unpacking = pool.submit(read_codes, folder)
    pool.shutdown(wait=False)
    return unpacking.result


def read_codes(folder: Path, name: str = CODES) -> np.ndarray:
    packed = folder / (name + COMPRESSED)
    if not packed.is_file():
        return np.fromfile(folder / name, np.uint8)
    with packed.open("rb") as file:
        # Not `bytes`: numpy asks for large pages, and those are quicker to fill.
        codes = np.empty(zstandard.frame_content_size(file.read(FRAME_HEADER_BYTES)), np.uint8)
        file.seek(0)
        reader = zstandard.ZstdDecompressor().stream_reader(file, read_size=1 << 22)
        reader.readinto(codes.data)
    return codes
