"""A taught lexicon as one file, with its examples' vectors so that none is encoded again."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec
import numpy as np

from wsdmeta.errors import WsdmetaError, warn
from wsdmeta.example import Example
from wsdmeta.lexicon.examples import TaughtExample
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.lexicon.word import KnownVectors
from wsdmeta.matching.rules import MatchRules
from wsdmeta.progress import Report, silent
from wsdmeta.spec.manifest import check_version
from wsdmeta.system.files import AnyPath, atomic_file

FORMAT = "wsdmeta-lexicon"
FORMAT_VERSION = 2
EXTENSION = ".wsd"
BATCH_WORDS = 64  # between reports of progress
LARGEST_VALUE = 1e6  # far above any in an encoder's vector


class StoredExample(msgspec.Struct):
    place: str
    word: str
    sense: str
    text: str
    span: tuple[int, int]
    is_definition: bool

    @classmethod
    def of(cls, taught: TaughtExample) -> "StoredExample":
        text = taught.example.text
        return cls(taught.place, taught.word, taught.sense, text, taught.span, taught.is_definition)

    def taught(self) -> TaughtExample:
        example = Example(self.text, self.span, self.sense)
        return TaughtExample(self.place, self.word, example, self.is_definition)


class Header(msgspec.Struct, omit_defaults=True):
    """The file's `about` tensor, as JSON. Its `vectors` tensor has a row for each example.

    Its `sha256` tensor is a checksum of both. A file of version 1 may lack that.
    """

    format: str
    format_version: int
    model: str
    model_sha256: str
    language: str
    examples: list[StoredExample] = msgspec.field(name="lessons")
    rules: dict[str, MatchRules] = msgspec.field(default_factory=dict)


@dataclass(frozen=True)
class SavedLexicon:
    """Examples, with the vectors that one model gave to some or all of them.

    `place` says where they came from, for messages. `rules` are by word, for those that have any.
    """

    model: str
    model_identity: str
    language: str
    examples: list[TaughtExample]
    vectors: KnownVectors
    place: str = "the examples"
    rules: Mapping[str, MatchRules] = field(default_factory=dict)

    @classmethod
    def of(cls, words: TaughtWords, language: str) -> "SavedLexicon":
        """Take the words as they are, encoding nothing."""
        examples = [replace(taught, word=word.name) for word in words for taught in word.examples]
        vectors = {example: vector for word in words for example, vector in word.vectors.items()}
        rules = {word.name: own for word in words if (own := words.rules_of(word))}
        return cls(words.model.name, words.model.identity, language, examples, vectors, rules=rules)

    def add_to(self, lexicon: Lexicon) -> None:
        """If the lexicon has another model, it gets the examples without their vectors."""
        if self.model_identity == lexicon.model.identity:
            lexicon.add(self.examples, self.vectors, self.rules)
            return
        lexicon.add(self.examples, rules=self.rules)
        other = f"model ({self.model})"
        remedy = "Use that model, or save it anew."
        if self.model == lexicon.model.name:
            other = f"version of {self.model}"
            remedy = "To spare that, save it anew."
        cause = f"{self.place} was saved with another {other}, so its examples are encoded again."
        warn(f"{cause} {remedy}")


def is_saved(path: AnyPath) -> bool:
    return Path(path).suffix.lower() == EXTENSION


def write_saved(lexicon: Lexicon, path: Path, report: Report) -> None:
    if not is_saved(path):
        remedy = f"End its name in {EXTENSION}."
        raise WsdmetaError("this is not the name of a saved lexicon.", remedy, path)
    with atomic_file(path) as scratch:
        scratch.write_bytes(to_bytes(lexicon, report))


def read_saved(path: AnyPath) -> SavedLexicon:
    try:
        return from_bytes(Path(path).read_bytes(), os.fspath(path))
    except OSError as error:
        cause = f"cannot read it: {error.strerror}."
        raise WsdmetaError(cause, "Check that the path names a file.", Path(path)) from error


def to_bytes(lexicon: Lexicon, report: Report = silent) -> bytes:
    from safetensors.numpy import save

    words = lexicon.snapshot()
    if not words:
        raise WsdmetaError("nothing has been taught.", "Teach a word before saving.")
    _encode_all(words, report)
    saved = SavedLexicon.of(words, lexicon.language)
    header = Header(
        format=FORMAT,
        format_version=FORMAT_VERSION,
        model=saved.model,
        model_sha256=saved.model_identity,
        language=saved.language,
        examples=list(map(StoredExample.of, saved.examples)),
        rules=dict(saved.rules),
    )
    about = np.frombuffer(json.dumps(msgspec.to_builtins(header)).encode(), np.uint8)
    vectors = np.stack([saved.vectors[taught.example] for taught in saved.examples])
    return save({"about": about, "vectors": vectors, "sha256": _checksum(about, vectors)})


def _checksum(about: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    checksum = hashlib.sha256(about.tobytes())
    checksum.update(np.ascontiguousarray(vectors, "<f4").data)
    return np.frombuffer(checksum.digest(), np.uint8)


def _encode_all(words: TaughtWords, report: Report) -> None:
    listed = list(words)
    for first in range(0, len(listed), BATCH_WORDS):
        report("Encoding the examples", first, len(listed))
        words.learn(listed[first : first + BATCH_WORDS])


def from_bytes(data: bytes, place: str) -> SavedLexicon:
    from safetensors import SafetensorError
    from safetensors.numpy import load

    try:
        tensors = load(data)
        values = json.loads(tensors["about"].tobytes())
        check_version(values, FORMAT_VERSION, place)
        header = msgspec.convert(values, Header)
        vectors = tensors["vectors"]
        if header.format != FORMAT or not _is_intact(header, tensors):
            raise ValueError(header.format)
    except (SafetensorError, LookupError, ValueError, RecursionError) as error:
        remedy = "Save it again from its examples, with `wsdmeta teach`."
        raise WsdmetaError(
            "this is damaged, or not a whole saved lexicon.", remedy, place
        ) from error
    examples = [stored.taught() for stored in header.examples]
    known = {taught.example: vector for taught, vector in zip(examples, vectors, strict=True)}
    return SavedLexicon(
        header.model, header.model_sha256, header.language, examples, known, place, header.rules
    )


def _is_intact(header: Header, tensors: Mapping[str, np.ndarray]) -> bool:
    """A file without a checksum must at least hold nothing that saving could not have written."""
    vectors = tensors["vectors"]
    if vectors.dtype != np.float32 or vectors.shape[:-1] != (len(header.examples),):
        return False
    if len(tensors) > 2:
        return np.array_equal(tensors["sha256"], _checksum(tensors["about"], vectors))
    return bool(
        (np.abs(vectors) < LARGEST_VALUE).all()  # which NaN is not
        and vectors.any(axis=1).all()
        and all(0 <= x.span[0] <= x.span[1] <= len(x.text) for x in header.examples)
    )
