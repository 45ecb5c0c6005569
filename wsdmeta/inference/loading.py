"""From what a user gives as `--model` to a model that runs."""

import hashlib
import json
import os
import re
import warnings
from difflib import get_close_matches
from pathlib import Path

import wsdmeta_models
from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted
from wsdmeta.inference.codes import Codes, start_reading
from wsdmeta.inference.model import Model
from wsdmeta.progress import Report
from wsdmeta.spec.manifest import CONFIG, WEIGHTS, Manifest, read_manifest
from wsdmeta.system.cores import thread_count
from wsdmeta.system.extras import require
from wsdmeta.system.files import AnyPath, sha256

HUB_ID = re.compile(r"\w[\w.-]*(/[\w.-]+)?")
TRUST_SENSES = "Its senses can be trusted more than its flags."
CHOICES = f"Use {', '.join(wsdmeta_models.NAMES)}, a model folder or a Hugging Face encoder's id."


def open_model(name: AnyPath, threads: int | None, report: Report, device: str = "cpu") -> Model:
    threads = thread_count(threads)
    folder = Path(name).expanduser()
    if name in wsdmeta_models.NAMES:
        folder = wsdmeta_models.FOLDER / folder
    elif not os.path.exists(folder):
        return _frozen(_hub_id(name), threads, device)
    elif _is_pretrained(folder):
        return _frozen(str(folder), threads, device)
    codes: Codes | None = start_reading(folder, threads)
    manifest = read_manifest(folder)
    identity = _identity(folder, manifest)
    if manifest.format == "wsdmeta-difference":
        from wsdmeta.inference.preparation import prepare

        (folder, manifest), codes = prepare(folder, manifest, report), None
    if manifest.format == "wsdmeta-onnx":
        from wsdmeta.inference.onnx_model import OnnxModel  # imported while the codes unpack

        model: Model = OnnxModel(folder, manifest, threads, device, codes)
    else:
        require("train", "a checkpoint that has not been exported")
        from wsdmeta.inference.torch_model import open_checkpoint

        model = open_checkpoint(folder, threads, device)
    model.name = str(name) if name in wsdmeta_models.NAMES else os.path.abspath(name)
    model.identity = identity
    model.engine += f" {manifest.encoder}" * (manifest.format == "wsdmeta-checkpoint")
    if manifest.scoring is None:
        advice = "`wsdmeta export` calibrates it." if manifest.exportable else TRUST_SENSES
        _note_uncalibrated(f"{folder} is used as it was trained", advice)
    return model


def open_text_model(
    name: AnyPath | None, threads: int | None, report: Report, device: str
) -> Model:
    """As `open_model`, but an encoder that is not ours reads whole texts."""
    folder = Path(name or "").expanduser()
    if name and (
        name in wsdmeta_models.NAMES or (os.path.exists(folder) and not _is_pretrained(folder))
    ):
        return open_model(name, threads, report, device)
    base = name and (str(folder) if os.path.exists(folder) else _hub_id(name))
    require("train", "a sentence encoder")
    from wsdmeta.inference.torch_model import open_sentence_encoder

    report("Loading the sentence encoder", 0, None)
    return open_sentence_encoder(base or None, thread_count(threads), device)


def _identity(folder: Path, manifest: Manifest) -> str:
    """Calibration changes no vector, so it is left out."""
    weights = manifest.files or sha256(folder / WEIGHTS)
    parts = weights, manifest.base_sha256, manifest.tokenizer_sha256, manifest.encoder.window
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _hub_id(name: AnyPath) -> str:
    if not isinstance(name, str) or not HUB_ID.fullmatch(name) or _in_a_folder(name):
        raise WsdmetaError("there is no such model folder.", CHOICES, os.fspath(name) or '""')
    if near := get_close_matches(name.lower(), wsdmeta_models.NAMES, 1, 0.75):
        raise WsdmetaError(f"there is no model {quoted(name)}.", f"Did you mean {near[0]}?")
    return name


def _in_a_folder(name: str) -> bool:
    return "/" in name and os.path.isdir(name.partition("/")[0])


def _is_pretrained(folder: Path) -> bool:
    try:
        return "model_type" in json.loads((folder / CONFIG).read_bytes())
    except (OSError, ValueError, TypeError, RecursionError):
        return False


def _frozen(base: str, threads: int, device: str) -> Model:
    require("train", f"{quoted(base)} is not a wsdmeta model, and a Hugging Face encoder")
    from wsdmeta.inference.torch_model import open_frozen

    model = open_frozen(base, threads, device)
    _note_uncalibrated(f"{base} is used frozen", TRUST_SENSES)
    return model


def _note_uncalibrated(state: str, advice: str) -> None:
    message = f"{state}, so its confidence and fit are uncalibrated. {advice}"
    warnings.warn(message, WsdmetaWarning, stacklevel=1)
