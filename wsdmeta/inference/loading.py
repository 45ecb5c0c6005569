"""From what a user gives as `--model` to a model that runs."""

import hashlib
import json
import os
import re
from difflib import get_close_matches
from pathlib import Path

import wsdmeta_models
from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.inference.joined import JoinedModel
from wsdmeta.inference.model import Model
from wsdmeta.progress import Report
from wsdmeta.spec.codes import start_reading
from wsdmeta.spec.manifest import CONFIG, WEIGHTS, Manifest, read_manifest
from wsdmeta.system.cores import thread_count
from wsdmeta.system.extras import require
from wsdmeta.system.files import AnyPath, sha256

HUB_ID = re.compile(r"\w[\w.-]*(/[\w.-]+)?")
TRUST_SENSES = "Its senses can be trusted more than its flags."
CHOICES = f"Use {', '.join(wsdmeta_models.NAMES)}, a model folder or a Hugging Face encoder's id."


def open_model(
    name: AnyPath, threads: int | None, report: Report, device: str = "cpu", *, lazy: bool = False
) -> Model:
    """Open one of our models, or use a Hugging Face encoder frozen.

    If `lazy`, an exported model is checked, but gets no session until it must encode.
    """
    threads = thread_count(threads)
    if not _is_ours(name):
        return _open_frozen(_encoder_name(name), threads, device)
    if name in wsdmeta_models.NAMES:
        model = _open_folder(wsdmeta_models.FOLDER / name, threads, report, device, lazy)
        model.name = str(name)
    else:
        model = _open_folder(Path(name).expanduser(), threads, report, device, lazy)
        model.name = os.path.abspath(os.path.expanduser(name))
    return model


def open_text_model(
    name: AnyPath | None, threads: int | None, report: Report, device: str
) -> Model:
    """As `open_model`, but an encoder that is not ours reads whole texts."""
    if name and _is_ours(name):
        return open_model(name, threads, report, device)
    from wsdmeta.inference.sentence_model import ONNX_COPY, SENTENCE_ENCODER

    default = ONNX_COPY if device == "cpu" else SENTENCE_ENCODER
    base = _encoder_name(name) if name else default["base"]
    report("Loading the sentence encoder", 0, None)
    if base == ONNX_COPY["base"] and device == "cpu":
        from wsdmeta.inference.onnx_sentences import open_default_sentence_encoder

        return open_default_sentence_encoder(thread_count(threads))
    require("train", f"running {quoted(base, 200)} on {device}")
    from wsdmeta.inference.torch_model import open_sentence_encoder

    return open_sentence_encoder(base, thread_count(threads), device)


def _open_folder(folder: Path, threads: int, report: Report, device: str, lazy: bool) -> Model:
    codes = None if lazy else start_reading(folder, threads)
    manifest = read_manifest(folder)
    identity = model_identity(folder, manifest)
    if manifest.format == "wsdmeta-difference":
        from wsdmeta.inference.preparation import prepare

        folder, manifest = prepare(folder, manifest, report)
        codes = None
    if manifest.format == "wsdmeta-onnx":
        from wsdmeta.inference.onnx_model import OnnxModel  # imported while the codes unpack

        model: Model = OnnxModel(folder, manifest, threads, device, codes, lazy=lazy)
    else:
        require("train", "a checkpoint that has not been exported")
        from wsdmeta.inference.torch_model import open_checkpoint

        model = open_checkpoint(folder, threads, device)
        model.engine += f" {manifest.encoder}"
    model.identity = identity
    model.weights = manifest.same_weights_as or identity
    model = with_partner(model, manifest, report, device, lazy=lazy)
    if manifest.scoring is None:
        advice = "`wsdmeta export` calibrates it." if manifest.exportable else TRUST_SENSES
        _warn_uncalibrated(f"{folder} is used as it was trained", advice)
    elif not manifest.calibrated:
        _warn_uncalibrated(f"{folder} was exported with too little validation data", TRUST_SENSES)
    return model


def with_partner(
    model: Model, manifest: Manifest, report: Report, device: str = "cpu", *, lazy: bool = False
) -> Model:
    """The model, joined to its partner if it has one."""
    if not manifest.partner:
        return model
    partner = open_model(manifest.partner.model, model.threads, report, device, lazy=lazy)
    joined = JoinedModel(model, partner, manifest.partner.weight)
    joined.identity = _checksum(model.identity, partner.identity, manifest.partner.weight)
    joined.weights = _checksum(model.weights, partner.weights, manifest.partner.weight)
    return joined


def model_identity(folder: Path, manifest: Manifest) -> str:
    """A checksum of all that decides a vector. Calibration does not."""
    weights = manifest.files or sha256(folder / WEIGHTS)
    parts = weights, manifest.base_sha256, manifest.tokenizer_sha256, manifest.encoder.window
    return _checksum(*parts, *manifest.budgets)


def _checksum(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _is_ours(name: AnyPath) -> bool:
    """Whether it names a shipped model, or a path that is not a Hugging Face encoder's."""
    folder = Path(name).expanduser()
    return name in wsdmeta_models.NAMES or (os.path.exists(folder) and not _is_pretrained(folder))


def _encoder_name(name: AnyPath) -> str:
    """A Hugging Face encoder's folder, or its id unless that looks like a typing mistake."""
    folder = Path(name).expanduser()
    if os.path.exists(folder):
        return str(folder)
    if not isinstance(name, str) or not HUB_ID.fullmatch(name) or _is_in_a_folder(name):
        raise WsdmetaError("there is no such model folder.", CHOICES, os.fspath(name) or '""')
    if near := get_close_matches(name.lower(), wsdmeta_models.NAMES, n=1, cutoff=0.75):
        raise WsdmetaError(f"there is no model {quoted(name)}.", f"Did you mean {near[0]}?")
    return name


def _is_in_a_folder(name: str) -> bool:
    return "/" in name and os.path.isdir(name.partition("/")[0])


def _is_pretrained(folder: Path) -> bool:
    try:
        return "model_type" in json.loads((folder / CONFIG).read_bytes())
    except (OSError, ValueError, TypeError, RecursionError):
        return False


def _open_frozen(base: str, threads: int, device: str) -> Model:
    require("train", f"{quoted(base)} is not a wsdmeta model, and a Hugging Face encoder")
    from wsdmeta.inference.torch_model import open_frozen

    model = open_frozen(base, threads, device)
    _warn_uncalibrated(f"{base} is used frozen", TRUST_SENSES)
    return model


def _warn_uncalibrated(state: str, advice: str) -> None:
    warn(f"{state}, so its confidence and fit are uncalibrated. {advice}")
