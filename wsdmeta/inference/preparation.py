"""Rebuild an exported model from its base on the Hub and our trained difference. No torch."""

import json
import shutil
from pathlib import Path
from typing import IO

import msgspec
import zstandard
from filelock import FileLock
from safetensors import safe_open

from wsdmeta.errors import WsdmetaError
from wsdmeta.progress import Report
from wsdmeta.spec import quantize
from wsdmeta.spec.manifest import (
    CODES,
    COMPRESSED,
    CONFIG,
    DIFFERENCE,
    GRAPH,
    TOKENIZER,
    Manifest,
    read_manifest,
    require_same,
)
from wsdmeta.spec.settings import TransformerSettings
from wsdmeta.system.download import hub_file
from wsdmeta.system.files import atomic_folder, cache_folder, sha256, writing

BASE_WEIGHTS = "model.safetensors"


def prepare(folder: Path, manifest: Manifest, report: Report) -> tuple[Path, Manifest]:
    """Return the rebuilt model. It is cached under the difference's checksum, unless damaged."""
    prepared = prepared_folder(folder)
    if ready := _manifest_if_intact(prepared):
        return prepared, ready
    with writing(prepared.parent):
        prepared.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(prepared.with_suffix(".lock")):
            if not _manifest_if_intact(prepared):
                _build(folder, manifest, prepared, report)
    return prepared, read_manifest(prepared)


def prepared_folder(folder: Path) -> Path:
    return cache_folder() / "models" / sha256(folder / CONFIG)[:16]


def _manifest_if_intact(prepared: Path) -> Manifest | None:
    try:
        return read_manifest(prepared)
    except WsdmetaError:
        return None


def _build(folder: Path, manifest: Manifest, prepared: Path, report: Report) -> None:
    report(f"Fetching {manifest.encoder.base} (first use only)", 0, None)
    assert isinstance(manifest.encoder, TransformerSettings)
    base = base_weights(manifest.encoder)
    with atomic_folder(prepared, replace=True) as scratch:
        with (scratch / CODES).open("wb") as file:
            write_codes(file, base, folder, report)
        shutil.copyfile(folder / GRAPH, scratch / GRAPH)
        tokenizer = zstandard.decompress((folder / (TOKENIZER + COMPRESSED)).read_bytes())
        (scratch / TOKENIZER).write_bytes(tokenizer)
        files = {name: sha256(scratch / name) for name in (GRAPH, CODES)}
        msgspec.structs.replace(manifest, format="wsdmeta-onnx", files=files).write(scratch)


def base_weights(encoder: TransformerSettings) -> Path:
    """The path of the pretrained weights, which are downloaded the first time."""
    if Path(encoder.base).is_dir() and encoder.revision is None:
        return Path(encoder.base) / BASE_WEIGHTS
    remedy = "This model needs the network once. The default model never does."
    return hub_file(encoder.base, BASE_WEIGHTS, encoder.revision, encoder.base, remedy)


def write_codes(file: IO[bytes], base: Path, folder: Path, report: Report) -> None:
    """Add the trained difference to each pretrained matrix, and write that as integers."""
    with safe_open(folder / DIFFERENCE, "numpy") as difference:
        notes = difference.metadata()
        tensors = set(difference.keys())
        require_same(f"base model ({base})", sha256(base), notes["base_file_sha256"], folder)
        plan = json.loads(notes["plan"])
        with safe_open(base, "numpy") as pretrained:
            for done, (name, offset, transposed) in enumerate(plan):
                report("Preparing the model (first use only)", done, len(plan))
                matrix = pretrained.get_tensor(name).astype("float32", copy=False)
                if f"{name}/up" in tensors:
                    up, down = (difference.get_tensor(f"{name}/{part}") for part in ("up", "down"))
                    matrix = quantize.adapted(matrix, up, down)
                codes = quantize.codes(matrix, difference.get_tensor(f"{name}/scales"))
                file.seek(offset)
                file.write((codes.T if transposed else codes).tobytes())
