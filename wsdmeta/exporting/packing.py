"""Smaller forms of an exported model, for shipping."""

import hashlib
import json
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
import zstandard
from safetensors import safe_open
from safetensors.numpy import save_file
from torch import nn

from wsdmeta.encoders.adapters import AdaptedLinear
from wsdmeta.errors import WsdmetaError
from wsdmeta.exporting.int8 import Int8Layer
from wsdmeta.inference.preparation import base_weights, write_codes
from wsdmeta.progress import silent
from wsdmeta.spec import quantize
from wsdmeta.spec.manifest import CODES, COMPRESSED, DIFFERENCE, TOKENIZER
from wsdmeta.spec.settings import TransformerSettings
from wsdmeta.system.files import sha256


def compress(path: Path, level: int) -> None:
    """Replace a file with its compressed form."""
    path.with_name(path.name + COMPRESSED).write_bytes(zstandard.compress(path.read_bytes(), level))
    path.unlink()


class Difference:
    """What turns the base's matrices into an encoder's: its adapters and its scales."""

    def __init__(self, reader: nn.Module, encoder: TransformerSettings) -> None:
        """Record the reader's adapters, and merge them with the rounding that `write_codes` has."""
        if not encoder.adapter_rank:
            remedy = 'Train with an adapter_rank, or use packing = "plain".'
            raise WsdmetaError("only a model with adapters can be packed as a difference.", remedy)
        self.base = base_weights(encoder)
        with safe_open(self.base, "numpy") as file:
            keys = file.keys()
            names = {_digest(file.get_tensor(key)): key for key in keys}
        self.sources: dict[str, str] = {}  # from a layer's path to its name in the base's file
        self.tensors: dict[str, np.ndarray] = {}
        for path, layer in list(reader.named_modules()):
            if not isinstance(layer, nn.Linear | nn.Embedding | AdaptedLinear):
                continue
            weight = layer.weight.detach().numpy()
            name = names.get(_digest(weight))
            if name is None:
                continue
            self.sources[path] = name
            if isinstance(layer, AdaptedLinear):
                up, down = (part.detach().half().numpy() for part in (layer.up, layer.down))
                self.tensors |= {f"{name}/up": up, f"{name}/down": down}
                merged = layer.merged()
                merged.weight.data = torch.from_numpy(quantize.adapted(weight, up, down))
                reader.set_submodule(path, merged)

    def write(
        self, layers: Mapping[str, Int8Layer], offsets: Mapping[str, int], folder: Path
    ) -> None:
        """Replace the folder's codes with the difference, once that is seen to rebuild them."""
        plan = []
        for path, layer in layers.items():
            offset = offsets.get(f"{path}.codes")
            if offset is not None:
                plan.append((self.sources[path], offset, layer.transposed))
                self.tensors[f"{self.sources[path]}/scales"] = layer.scales.numpy()
        notes = {"plan": json.dumps(plan), "base_file_sha256": sha256(self.base)}
        save_file(self.tensors, folder / DIFFERENCE, notes)
        # safetensors makes its file private to the owner.
        (folder / DIFFERENCE).chmod((folder / CODES).stat().st_mode)
        with tempfile.TemporaryFile() as rebuilt:
            write_codes(rebuilt, self.base, folder, silent)
            rebuilt.seek(0)
            if hashlib.file_digest(rebuilt, "sha256").hexdigest() != sha256(folder / CODES):
                raise WsdmetaError(
                    "the difference does not rebuild the model.", 'Use packing = "plain".'
                )
        (folder / CODES).unlink()
        compress(folder / TOKENIZER, 19)


def _digest(matrix: np.ndarray) -> bytes:
    return hashlib.sha256(np.ascontiguousarray(matrix, np.float32).data).digest()
