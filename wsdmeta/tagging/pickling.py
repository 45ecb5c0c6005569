"""What a pickled `Disambiguator` or `TextClassifier` holds: options and examples, but no model.

It is JSON, and does not depend on what has been predicted. So equal objects give equal bytes in
every process, which a cache that hashes its function needs. A pool sends a copy with every task,
so the copies in one process share their model.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any, ClassVar, Self

import msgspec

import wsdmeta
from wsdmeta.errors import warn
from wsdmeta.example import Example
from wsdmeta.inference.loading import open_text_model
from wsdmeta.inference.model import Model
from wsdmeta.lexicon.saving import SavedLexicon, StoredExample
from wsdmeta.matching.rules import MatchRules
from wsdmeta.prediction import Thresholds
from wsdmeta.progress import silent
from wsdmeta.spec.manifest import check_version
from wsdmeta.tagging.options import USUAL_LANGUAGE, Options, open_tagger
from wsdmeta.tagging.tagger import Tagger

FORMAT_VERSION = 1
OPEN_MODELS = 2


class Pickled(msgspec.Struct, kw_only=True):
    """`release` only makes the bytes differ wherever the answers could."""

    place: ClassVar[str]

    format_version: int = FORMAT_VERSION
    release: str = wsdmeta.__version__
    example_files: list[str]

    def write(self) -> str:
        return json.dumps(msgspec.to_builtins(self))

    @classmethod
    def read(cls, written: str) -> Self:
        values = json.loads(written)
        check_version(values, FORMAT_VERSION, cls.place)
        return msgspec.convert(values, cls)


class PickledDisambiguator(Pickled, kw_only=True):
    """`checksum` is there for the same reason as `release`."""

    place: ClassVar[str] = "the pickled Disambiguator"

    checksum: str
    options: dict[str, Any]
    model_sha256: str
    examples: list[StoredExample]
    rules: dict[str, MatchRules]

    @classmethod
    def of(cls, tagger: Tagger, options: Options, example_files: Sequence[str]) -> Self:
        saved = SavedLexicon.of(tagger.lexicon.snapshot(), tagger.lexicon.language)
        # If none was named, the copy too can still take a saved lexicon's language.
        language = options.language if saved.language == USUAL_LANGUAGE else saved.language
        return cls(
            checksum=tagger.checksum(),
            options=asdict(replace(options, model=saved.model, language=language)),
            model_sha256=saved.model_identity,
            examples=list(map(StoredExample.of, saved.examples)),
            rules=dict(saved.rules),
            example_files=list(example_files),
        )

    def open_tagger(self) -> Tagger:
        untaught = _shared_tagger(json.dumps(self.options), self.model_sha256)
        lexicon = untaught.lexicon.empty_copy()
        saved = SavedLexicon(
            model=self.options["model"],
            model_identity=self.model_sha256,
            language=lexicon.language,
            examples=[example.taught() for example in self.examples],
            vectors={},
            place=self.place,
            rules=self.rules,
        )
        saved.add_to(lexicon)
        return replace(untaught, lexicon=lexicon)


@lru_cache(OPEN_MODELS)
def _shared_tagger(options: str, model_sha256: str) -> Tagger:
    """The checksum is only part of the key, since a model's folder may have been written anew."""
    return open_tagger(Options(**json.loads(options)))


class ModelOptions(msgspec.Struct, frozen=True):
    """What opens a classifier's model again, and its `identity`."""

    name: str
    identity: str
    threads: int | None
    device: str
    cache: bool


class PickledClassifier(Pickled, kw_only=True):
    """`scoring` is there for the same reason as `release`."""

    place: ClassVar[str] = "the pickled TextClassifier"

    scoring: str
    model: ModelOptions
    thresholds: Thresholds
    examples: list[tuple[Example, str]]

    def open_model(self) -> Model:
        return _shared_model(self.model)


@lru_cache(OPEN_MODELS)
def _shared_model(options: ModelOptions) -> Model:
    model = open_text_model(options.name, options.threads, silent, options.device)
    if model.identity != options.identity:
        made = f"{PickledClassifier.place} was made"
        warn(f"{options.name} has changed since {made}, so its answers may have.")
    return model.cached(options.cache)
