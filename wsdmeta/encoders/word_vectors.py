"""Word vectors, converted once into the cache and memory-mapped from there."""

import hashlib
import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from wsdmeta.encoders.vector_files import VectorFile, find_vector_file
from wsdmeta.errors import WsdmetaError
from wsdmeta.system.files import atomic_folder, cache_folder, sha256, writing

FORMAT_VERSION = 1
ABOUT = "about.json"
MATRIX = "vectors.f32"
INDEX = "index.npy"


class WordVectors:
    """A matrix and its index, both memory-mapped, so that opening them parses nothing.

    The index has the shape (2, words): the words' hashes in order, and their rows.
    """

    def __init__(self, folder: Path) -> None:
        try:
            about = json.loads((folder / ABOUT).read_bytes())
            self.title: str = about["title"]
            self.fingerprint: str = about["sha256"]
            self.width: int = about["width"]
            shape = about["rows"], self.width
            self._matrix = np.asarray(np.memmap(folder / MATRIX, "<f4", "r", shape=shape))
            self._hashes, self._rows = np.asarray(np.load(folder / INDEX, "r"))
        except (OSError, ValueError, KeyError, EOFError) as error:
            remedy = "Delete this folder, and they will be converted again."
            raise WsdmetaError("these converted vectors are damaged.", remedy, folder) from error
        self._row = lru_cache(1 << 17)(self._search)

    def look_up(self, words: Sequence[str]) -> NDArray[np.float32]:
        """Returns (words, width). An unknown word is tried in lower case, and then gets zeros."""
        rows = np.array([self._row(word) for word in words])
        vectors: NDArray[np.float32] = self._matrix[rows]
        vectors[rows < 0] = 0
        return vectors

    def _search(self, word: str) -> int:
        for key in map(_hash, (word, word.lower())):
            place = self._hashes.searchsorted(key)
            if place < len(self._hashes) and self._hashes[place] == key:
                return int(self._rows[place])
        return -1


def open_vectors(base: str) -> WordVectors:
    """`base` is a GloVe text or zip file, "glove.840B.300d", or a spaCy package or its folder."""
    source = find_vector_file(base)
    name = hashlib.sha256(f"{FORMAT_VERSION} {source.identity}".encode(errors="replace"))
    folder = cache_folder() / "vectors" / name.hexdigest()[:16]
    if not folder.is_dir():
        with writing(folder):
            folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                _convert(source, folder)
    return WordVectors(folder)


def _convert(source: VectorFile, folder: Path) -> None:
    index: dict[int, int] = {}
    rows = width = 0
    with atomic_folder(folder) as scratch:
        with (scratch / MATRIX).open("wb") as file:
            for words, vector in source.read():
                for word in words:
                    index.setdefault(_hash(word), rows)
                file.write(vector.astype("<f4").tobytes())
                rows = rows + 1
                width = len(vector)
        if not index:
            remedy = "Use a GloVe file, or a spaCy package that has vectors, like en_core_web_lg."
            raise WsdmetaError("there are no word vectors here.", remedy, source.path)
        np.save(scratch / INDEX, np.array(sorted(index.items()), "<i8").T.copy())
        checksum = hashlib.sha256((sha256(scratch / MATRIX) + sha256(scratch / INDEX)).encode())
        about = {
            "title": source.title,
            "sha256": checksum.hexdigest(),
            "rows": rows,
            "width": width,
            "format_version": FORMAT_VERSION,
        }
        (scratch / ABOUT).write_text(json.dumps(about))


def _hash(word: str) -> int:
    digest = hashlib.blake2b(word.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)
