"""A trained method as a folder: its settings, its tokenizer and the weights that it changed."""

from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor

from wsdmeta.encoders.base import Encoder
from wsdmeta.errors import WsdmetaError
from wsdmeta.methods.base import Method
from wsdmeta.spec.kinds import class_of
from wsdmeta.spec.manifest import (
    GRAPH,
    ORIGIN,
    RESTORE,
    TOKENIZER,
    WEIGHTS,
    Manifest,
    read_manifest,
    require_same,
)
from wsdmeta.spec.pieces import Windower
from wsdmeta.spec.settings import EncoderSettings, MethodSettings
from wsdmeta.system.files import atomic_file, sha256, write_text


def build_method(encoder: EncoderSettings, method: MethodSettings, seed: int = 0) -> Method:
    learner = class_of("encoder", encoder.kind)(encoder, seed)
    built: Method = class_of("method", method.kind)(learner, method)
    return built.eval()


def save_checkpoint(method: Method, folder: Path) -> None:
    """Write the method to `folder`. The config goes last, so a folder that has one is whole."""
    encoder = method.encoder
    notes = {"base_sha256": encoder.base_fingerprint}
    if encoder.origin:
        notes["origin_sha256"] = sha256(encoder.origin / GRAPH)
    write_tensors(folder / WEIGHTS, method.own_state(), notes)
    if encoder.windower:
        write_text(folder / TOKENIZER, encoder.windower.tokenizer.to_str())
    Manifest(
        format="wsdmeta-checkpoint",
        encoder=encoder.settings,
        method=method.settings,
        base_sha256=encoder.base_fingerprint,
        tokenizer_sha256=sha256(folder / TOKENIZER) if encoder.windower else "",
    ).write(folder)


def load_checkpoint(folder: Path, trained_share: float = 1.0) -> Method:
    """Read a method. A `trained_share` under 1 moves its weights back towards the pretrained."""
    manifest = read_manifest(folder)
    if manifest.format != "wsdmeta-checkpoint":
        raise WsdmetaError(
            "this is an exported model.", "Name a folder that `wsdmeta train` wrote.", folder
        )
    try:
        method = build_method(manifest.encoder, manifest.method)
    except WsdmetaError as error:
        raise error.at(folder) from error
    load_weights(method, folder, trained_share)
    if windower := method.encoder.windower:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        method.encoder.windower = Windower(tokenizer, windower.window)
    return method


def load_weights(method: Method, folder: Path, trained_share: float = 1.0) -> None:
    tensors, notes = read_tensors(folder / WEIGHTS)
    _require_base(method.encoder, notes.get("base_sha256", "unknown"), folder)
    if "origin_sha256" in notes:
        load_origin(method.encoder, folder / ORIGIN)
        found = sha256(folder / ORIGIN / GRAPH)
        require_same(f"folder `{ORIGIN}`", found, notes["origin_sha256"], folder)
    restore(method.own_state(), tensors, folder / WEIGHTS, trained_share)


def load_origin(encoder: Encoder, origin: Path) -> None:
    """Put an exported model's weights in place of the encoder's pretrained ones."""
    from wsdmeta.encoders.exported import ExportedWeights  # onnx is slow to import

    _require_base(encoder, read_manifest(origin).base_sha256, origin)
    ExportedWeights(origin).copy_into(encoder.get_submodule("model"))
    encoder.origin = origin
    encoder.frozen_identity = None


def _require_base(encoder: Encoder, trained_with: str, folder: Path) -> None:
    base = f"base model ({encoder.settings.base})"
    require_same(base, encoder.base_fingerprint, trained_with, folder)


@torch.no_grad()
def restore(
    state: dict[str, Tensor], tensors: dict[str, Tensor], path: Path, share: float = 1.0
) -> None:
    """Move each tensor of `state`, in place, `share` of the way to its namesake in `tensors`."""
    for name in sorted(state.keys() | tensors.keys()):
        if name not in state or name not in tensors or state[name].shape != tensors[name].shape:
            raise WsdmetaError(f"the tensor {name} does not fit the settings.", RESTORE, path)
    for name, tensor in tensors.items():
        # An adapter's change is `up @ down`, so it is enough to scale `up`, which starts at 0.
        whole = share == 1 or name.endswith(".down")
        state[name].copy_(tensor if whole else state[name].lerp(tensor, share))


def write_tensors(path: Path, tensors: dict[str, Tensor], notes: dict[str, str]) -> None:
    with atomic_file(path) as scratch:
        plain = {name: tensor.detach().contiguous().cpu() for name, tensor in tensors.items()}
        save_file(plain, scratch, notes)


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    try:
        with safe_open(path, "pt") as file:
            names = file.keys()
            return {name: file.get_tensor(name) for name in names}, file.metadata() or {}
    except (OSError, SafetensorError) as error:
        raise WsdmetaError(f"this file is damaged ({error}).", RESTORE, path) from error
