"""`config.json`, by which a model folder describes itself."""

import json
import os
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from wsdmeta.errors import WsdmetaError, where
from wsdmeta.spec.kinds import convert_holder
from wsdmeta.spec.settings import (
    Budgets,
    EncoderSettings,
    MethodSettings,
    Partner,
    ReaderSettings,
    Scoring,
    Settings,
    TransformerSettings,
)
from wsdmeta.system.files import sha256, write_text

FORMAT_VERSION = 3
"""Version 2 added readers, the topic graph, the scoring of case and of terms, and `calibrated`.

Version 3 added `budgets`, `partner` and `same_weights_as`.
"""
CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "weights.safetensors"
DIFFERENCE = "difference.safetensors"
GRAPH = "model.onnx"
TOPIC_GRAPH = "topic.onnx"
DATA = ".data"
"""Added to a graph's name, for the file of its integer weights."""
CODES = GRAPH + DATA
COMPRESSED = ".zst"
ORIGIN = "origin"
"""A checkpoint's copy of the exported model that its training started from."""
RESTORE = "Copy the model folder again from its source, or make it again."
FileName = Annotated[str, msgspec.Meta(pattern=r"^\w[\w.]*$")]


class Manifest(Settings, frozen=True, kw_only=True):
    """See "Stored files" in docs/formats.md.

    Attributes:
        base_sha256: a fingerprint of the pretrained weights that training started from.
        tokenizer_sha256: empty if the encoder reads whole words.
        files: the checksums of an exported model's files.
        scoring: None if the model is scored as in training.
        calibrated: False if `scoring` was not fitted to this model.
        budgets: those of a narrowed export.
        partner: the shipped model whose vectors are joined to this one's.
        same_weights_as: the identity of the export whose graph was traced again to make this one.
    """

    format: Literal["wsdmeta-checkpoint", "wsdmeta-onnx", "wsdmeta-difference"]
    format_version: int = FORMAT_VERSION
    encoder: EncoderSettings
    method: MethodSettings
    base_sha256: str
    tokenizer_sha256: str
    files: dict[FileName, str] = msgspec.field(default_factory=dict)
    scoring: Scoring | None = None
    calibrated: bool = True
    budgets: Budgets = ()
    partner: Partner | None = None
    same_weights_as: str | None = None

    @property
    def exportable(self) -> bool:
        plain = type(self.encoder) is TransformerSettings and not self.encoder.projection
        return (plain or type(self.encoder) is ReaderSettings) and self.method.kind == "protonet"

    def write(self, folder: Path) -> None:
        write_text(folder / CONFIG, json.dumps(msgspec.to_builtins(self), indent=2) + "\n")


def read_manifest(folder: Path) -> Manifest:
    """Read a model's manifest, and check that its files are whole and belong together."""
    path = folder / CONFIG
    try:
        source = path.read_text(encoding="utf-8-sig")
        values = json.loads(source, parse_constant=int)  # which refuses NaN and Infinity
    except OSError as error:
        raise WsdmetaError(
            f"this is not a model folder: it has no readable {CONFIG}.",
            "Name a folder that `wsdmeta train` or `wsdmeta export` wrote.",
            folder,
        ) from error
    except (ValueError, RecursionError) as error:
        place = where(path, getattr(error, "lineno", None))
        raise WsdmetaError("this is not valid JSON.", RESTORE, place) from error
    check_version(values, FORMAT_VERSION, path)
    manifest = convert_holder(values, Manifest, path, source, RESTORE)
    if manifest.format != "wsdmeta-checkpoint" and not manifest.exportable:
        raise WsdmetaError("no export has this encoder and method.", RESTORE, path)
    _check_files(folder, manifest)
    return manifest


def _check_files(folder: Path, manifest: Manifest) -> None:
    has_tokenizer = manifest.tokenizer_sha256 or manifest.encoder.kind in ("transformer", "readers")
    needed = {
        "wsdmeta-checkpoint": [TOKENIZER, WEIGHTS] if has_tokenizer else [WEIGHTS],
        "wsdmeta-onnx": [TOKENIZER, GRAPH],
        "wsdmeta-difference": [TOKENIZER + COMPRESSED, GRAPH, DIFFERENCE],
    }[manifest.format]
    for name in (*needed, *manifest.files):
        if not (folder / name).is_file() or not os.access(folder / name, os.R_OK):
            raise WsdmetaError(f"{name} is missing or unreadable.", RESTORE, folder)
    if TOKENIZER in needed:
        require_same("tokenizer", sha256(folder / TOKENIZER), manifest.tokenizer_sha256, folder)
    for name, expected in manifest.files.items():
        found = sha256(folder / name)
        if found != expected:
            cause = f"it has checksum {found[:12]}, but was exported with {expected[:12]}."
            raise WsdmetaError(
                f"this file is damaged or of another model: {cause}", RESTORE, folder / name
            )


def check_version(values: object, newest: int, place: str | Path) -> None:
    version = values.get("format_version") if isinstance(values, dict) else None
    if isinstance(version, int) and version > newest:
        raise WsdmetaError(
            f"this is format version {version}, and this wsdmeta reads up to {newest}.",
            "Upgrade wsdmeta.",
            place,
        )


def require_same(part: str, found: str, trained_with: str, folder: Path) -> None:
    if found != trained_with:
        raise WsdmetaError(
            f"the {part} has fingerprint {found[:12]}, "
            f"but this model was trained with {trained_with[:12]}.",
            f"Put the original {part} back: with another, the answers would be wrong.",
            folder,
        )
