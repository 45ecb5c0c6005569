"""Settings that both recipes and saved models hold. Reading them needs no torch."""

import re
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec

from wsdmeta.errors import WsdmetaError, where

Count = Annotated[int, msgspec.Meta(ge=1)]
Whole = Annotated[int, msgspec.Meta(ge=0)]
Positive = Annotated[float, msgspec.Meta(gt=0)]
NotNegative = Annotated[float, msgspec.Meta(ge=0)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
FitWeights = Annotated[tuple[float, ...], msgspec.Meta(min_length=7, max_length=7)]
Budgets = tuple[tuple[Count, Count], ...]
"""For each narrowed layer, lowest first, how many pieces it updates and how many it reads."""
T = TypeVar("T")


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A misspelt key is an error, never a silent default."""


class EncoderSettings(Settings, frozen=True, kw_only=True):
    """See docs/recipes.md. `kinds.py` finds the subclass for a `kind`."""

    kind: str
    base: str
    window: Count = 48


class MethodSettings(Settings, frozen=True, kw_only=True):
    kind: str


class TransformerSettings(EncoderSettings, frozen=True, kw_only=True):
    kind: str = "transformer"
    revision: str | None = None
    layers: Count | None = None
    frozen_layers: Whole = 0
    adapter_rank: Count | None = None
    dropout: bool = False
    train_embeddings: bool = False
    projection: Whole = 0
    xavier: bool = True


class ReaderSettings(EncoderSettings, frozen=True, kw_only=True):
    kind: str = "readers"
    revision: str | None = None
    full_layers: Count = 3
    readers: Count = 5
    feed_forward: Count | None = None
    freeze_full_layers: bool = False
    topic_width: Count | None = None


class ProtoNetSettings(MethodSettings, frozen=True, kw_only=True):
    kind: str = "protonet"
    distance: Literal["euclidean", "cosine"] = "euclidean"
    scale: Positive = 1.0
    leave_one_out: bool = False


class Partner(Settings, frozen=True, kw_only=True):
    """`weight` is the length of its vector for the target, beside the model's own at 1."""

    model: Literal["default"] = "default"
    weight: Positive = 1.0


class Scoring(Settings, frozen=True, kw_only=True):
    """How vectors become answers; see "Scoring" in docs/models.md."""

    distance: Literal["euclidean", "cosine"] = "cosine"
    topic_width: Whole = 0
    topic_weight: NotNegative = 0.0
    nearest_share: Share = 0.0
    scale: Positive = 1.0
    thin_damping: float = 0.0
    likeness_gain: float = 0.0
    thin_lift: float = 0.0
    definition_lift: float = 0.0
    case_weight: float = 0.0
    usual_cohesion: float = 0.0
    fit: FitWeights = (-5, 10, 0, 0, 0, 0, 0)
    terms: "Scoring | None" = None

    @classmethod
    def uncalibrated(cls, method: MethodSettings) -> "Scoring":
        """Exactly as a ProtoNet scores in training. Any other method gives its own logits."""
        if not isinstance(method, ProtoNetSettings):
            return cls()
        return cls(distance=method.distance, scale=method.scale)


def convert(values: object, kind: type[T], path: Path, source: str, remedy: str) -> T:
    """Check parsed JSON or TOML against `kind`, and trace a fault back to its line of `source`."""
    try:
        return msgspec.convert(values, kind)
    except msgspec.ValidationError as error:
        cause, _, at = str(error).partition(" - at ")
        keys = re.findall(r"\w+", at) + re.findall(r"unknown field `(.*)`", cause)
        cause = cause.replace("Object contains", "found an")
        cause = cause.replace("Object missing", "missing the")
        message = f"{cause[0].lower()}{cause[1:]}."
        if keys:
            message = f"{'.'.join(keys)}: {message}"
        raise WsdmetaError(message, remedy, where(path, _line_of(keys, source))) from error


def _line_of(keys: list[str], source: str) -> int | None:
    """The line that sets a nested key, found by looking for each key after the one before."""
    position = None
    for key in keys:
        pattern = re.compile(rf"""(?m)^[^#\n]*?\b({re.escape(key)})["']?\s*[]=:.]""")
        if found := pattern.search(source, position or 0):
            position = found.start(1)
    return None if position is None else source.count("\n", 0, position) + 1
