"""A taught lexicon as one file, with its examples' vectors so that none is encoded again."""

import json
import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from wsdmeta.errors import WsdmetaError, WsdmetaWarning
from wsdmeta.example import Example
from wsdmeta.inference.model import Vectors
from wsdmeta.lexicon.lessons import Lesson
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.progress import Report
from wsdmeta.spec.manifest import check_version

FORMAT, FORMAT_VERSION, EXTENSION = "wsdmeta-lexicon", 1, ".wsd"
WORDS_A_BATCH = 64


class Row(msgspec.Struct):
    place: str
    word: str
    sense: str
    text: str
    span: tuple[int, int]
    is_definition: bool


class About(msgspec.Struct):
    format: str
    format_version: int
    model: str
    model_sha256: str
    language: str
    lessons: list[Row]


@dataclass(frozen=True)
class Saved:
    about: About
    vectors: Vectors
    place: str

    def teach(self, lexicon: Lexicon) -> None:
        """With another model the lessons still hold, and only their vectors are let go."""
        lessons = [
            Lesson(row.place, row.word, Example(row.text, row.span, row.sense), row.is_definition)
            for row in self.about.lessons
        ]
        lexicon.add(lessons, warn=False)
        if self.about.model_sha256 != lexicon.model.identity:
            message = (
                f"{self.place} was saved with another model ({self.about.model}), so its examples "
                "are encoded again. Use that model, or save it anew."
            )
            warnings.warn(message, WsdmetaWarning, stacklevel=1)
            return
        for lesson, vector in zip(lessons, self.vectors, strict=True):
            lexicon.entry(lesson.word).vectors[lesson.example] = vector


def is_saved(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == EXTENSION


def to_bytes(lexicon: Lexicon, language: str, report: Report) -> bytes:
    from safetensors.numpy import save

    if not (taught := list(_encoded(lexicon, report))):
        raise WsdmetaError("nothing has been taught.", "Teach a word before saving.")
    model, rows = lexicon.model, [row for row, _ in taught]
    about = About(FORMAT, FORMAT_VERSION, model.name, model.identity, language, rows)
    text = np.frombuffer(json.dumps(msgspec.to_builtins(about)).encode(), np.uint8)
    return save({"about": text, "vectors": np.stack([vector for _, vector in taught])})


def _encoded(lexicon: Lexicon, report: Report) -> Iterator[tuple[Row, Vectors]]:
    entries = list(lexicon.entries.values())
    for first in range(0, len(entries), WORDS_A_BATCH):
        report("Encoding the examples", first, len(entries))
        lexicon.learn(batch := entries[first : first + WORDS_A_BATCH])
        for entry in batch:
            for x, lesson in entry.taught.items():
                span = x.span or (0, 0)
                row = Row(
                    lesson.place, entry.word, lesson.sense, x.text, span, lesson.is_definition
                )
                yield row, entry.vectors[x]


def read_saved(path: str | os.PathLike[str]) -> Saved:
    try:
        return from_bytes(Path(path).read_bytes(), os.fspath(path))
    except OSError as error:
        cause = f"cannot read it: {error.strerror}."
        raise WsdmetaError(cause, "Check that the path names a file.", Path(path)) from error


def from_bytes(data: bytes, place: str) -> Saved:
    from safetensors import SafetensorError
    from safetensors.numpy import load

    try:
        tensors = load(data)
        values = json.loads(tensors["about"].tobytes())
        check_version(values, FORMAT_VERSION, place)
        about, vectors = msgspec.convert(values, About), tensors["vectors"]
        if about.format != FORMAT or vectors.shape[:-1] != (len(about.lessons),):
            raise ValueError(about.format)
    except (SafetensorError, LookupError, ValueError, RecursionError) as error:
        remedy = "Save it again from its examples, with `wsdmeta teach`."
        raise WsdmetaError("this is not a whole saved lexicon.", remedy, place) from error
    return Saved(about, vectors, place)
