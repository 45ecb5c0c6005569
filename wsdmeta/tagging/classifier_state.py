"""What a pickled `TextClassifier` holds. As for a `Disambiguator`, it is JSON without vectors."""

import json
from functools import lru_cache

import msgspec

from wsdmeta.errors import warn
from wsdmeta.example import Example
from wsdmeta.inference.loading import open_text_model
from wsdmeta.inference.model import Model
from wsdmeta.prediction import Thresholds
from wsdmeta.progress import silent
from wsdmeta.spec.manifest import check_version

FORMAT_VERSION = 1
PLACE = "the pickled TextClassifier"
OPEN_MODELS = 2


class ModelOptions(msgspec.Struct, frozen=True):
    """What opens a model again, and its `identity`."""

    name: str
    identity: str
    threads: int | None
    device: str
    cache: bool


class ClassifierState(msgspec.Struct, kw_only=True):
    """`release` and `scoring` only make the bytes differ wherever the answers could."""

    format_version: int = FORMAT_VERSION
    release: str
    scoring: str
    model: ModelOptions
    thresholds: Thresholds
    examples: list[tuple[Example, str]]
    example_files: list[str]

    def write(self) -> str:
        return json.dumps(msgspec.to_builtins(self))

    @classmethod
    def read(cls, written: str) -> "ClassifierState":
        values = json.loads(written)
        check_version(values, FORMAT_VERSION, PLACE)
        return msgspec.convert(values, cls)


@lru_cache(OPEN_MODELS)
def open_shared(options: ModelOptions) -> Model:
    """A pool sends a copy with every task, so the copies in one process share their model."""
    model = open_text_model(options.name, options.threads, silent, options.device)
    if model.identity != options.identity:
        warn(f"{options.name} has changed since {PLACE} was made, so its answers may have.")
    return model.cached(options.cache)
