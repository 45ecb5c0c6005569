"""The file of WordNet's senses as `default` sees them. `make wordnet` builds it."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

import wsdmeta_models
from wsdmeta.datasets.wordnet import Entry
from wsdmeta.wordnet.shipped import Array, read_shipped, write_shipped

FORMAT_VERSION = 1
SHIPPED = wsdmeta_models.FOLDER / "wordnet.msgpack.zst"


class Reduction(msgspec.Struct, frozen=True):
    """From a model's unit vectors to the few directions that tell senses apart.

    Attributes:
        centre: is subtracted first, (width,).
        axes: (directions, width).
        step: to which a sense's coordinates are rounded.
        usual_cohesion: the mean cosine of two uses of one sense, once they are reduced.
    """

    centre: Array
    axes: Array
    step: float
    usual_cohesion: float


class Calibration(msgspec.Struct, frozen=True):
    """The weights of `Features` and of `fit_features`, in their order."""

    weights: tuple[float, ...]
    fit: tuple[float, ...]


class Prototype(NamedTuple):
    """A sense's coordinates, of any length, and the number of examples that they come from."""

    coordinates: np.ndarray
    size: int


class StoredSenses(msgspec.Struct, frozen=True):
    """Prototypes, in the order of their synsets.

    Attributes:
        synsets: their numbers, (senses,).
        rows: in WordNet's sense index, (senses,).
        sizes: how many examples each has, (senses,).
        codes: their rounded coordinates, (directions, senses), which compresses best.
    """

    synsets: Array
    rows: Array
    sizes: Array
    codes: Array

    @classmethod
    def of(cls, prototypes: Iterable[tuple[Entry, Prototype]]) -> "StoredSenses":
        pairs = sorted(prototypes, key=lambda pair: (pair[0].synset, pair[0].row))
        return cls(
            synsets=Array.of(np.array([entry.synset for entry, _ in pairs]), "<u4"),
            rows=Array.of(np.array([entry.row for entry, _ in pairs]), "<u4"),
            sizes=Array.of(np.array([own.size for _, own in pairs]), "u1"),
            codes=Array.of(np.array([own.coordinates for _, own in pairs]).T, "i1"),
        )

    def in_synsets(self, synsets: Iterable[int]) -> dict[int, Prototype]:
        """The senses of these synsets that are here, by their rows."""
        wanted = np.array(sorted(synsets), "<u4")
        starts = self.synsets.values.searchsorted(wanted).tolist()
        ends = self.synsets.values.searchsorted(wanted, "right").tolist()
        rows, sizes, codes = self.rows.values, self.sizes.values, self.codes.values
        return {
            int(rows[place]): Prototype(codes[:, place], int(sizes[place]))
            for start, end in zip(starts, ends, strict=True)
            for place in range(start, end)
        }


class SenseTable(msgspec.Struct, frozen=True):
    """The senses that running text mostly needs.

    Attributes:
        model, wordnet: the checksums of those that it was made from.
    """

    model: str
    wordnet: str
    reduction: Reduction
    calibration: Calibration
    senses: StoredSenses
    format_version: int = FORMAT_VERSION


def read_sense_table(path: Path) -> SenseTable:
    return read_shipped(path, SenseTable, FORMAT_VERSION)


@cache
def open_sense_table() -> SenseTable:
    return read_sense_table(SHIPPED)


def write_sense_table(path: Path, table: SenseTable) -> None:
    write_shipped(path, table, level=1)  # higher is no smaller
