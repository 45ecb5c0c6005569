"""Pretrained transformers, from a folder or the Hugging Face Hub. No pickle, no remote code."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer
from torch import nn

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.spec.pieces import MAX_OTHER_PIECES


@dataclass(frozen=True)
class Pretrained:
    model: Any
    tokenizer: Tokenizer
    revision: str | None
    pooler: nn.Linear | None


def load_pretrained(base: str, revision: str | None) -> Pretrained:
    """A model that was downloaded before is not fetched, or even looked up, again."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        try:
            return _load(base, revision, offline=True)
        except (OSError, ValueError):
            if Path(base).is_dir():
                raise
            return _load(base, revision, offline=False)
    except Exception as error:  # the Hub client and each architecture have errors of their own
        reason = str(error).strip().partition("\n")[0]
        raise WsdmetaError(
            f"cannot load the encoder {quoted(base, 200)}: {reason}",
            "Check the name and the network. It needs safetensors weights and a fast tokenizer.",
        ) from error


def _load(base: str, revision: str | None, *, offline: bool) -> Pretrained:
    options = {"revision": revision, "local_files_only": offline, "trust_remote_code": False}
    model = transformers.AutoModel.from_pretrained(
        base, use_safetensors=True, dtype=torch.float32, **options
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(base, **options).backend_tokenizer
    if tokenizer.get_vocab_size(with_added_tokens=False) <= 10:
        raise ValueError("its tokenizer's files are missing.")
    config = transformers.utils.cached_file(
        base, "config.json", revision=revision, local_files_only=True
    )
    commit = None if Path(base).is_dir() else Path(str(config)).parent.name
    if model.config.is_encoder_decoder:
        model = model.get_encoder()
    pooler = getattr(model, "pooler", None)
    if pooler is not None:
        model.pooler = None  # seldom used, and random where the checkpoint has none
    model.config.use_cache = False
    dense = getattr(pooler, "dense", pooler)
    return Pretrained(model.eval(), Tokenizer.from_str(tokenizer.to_str()), commit, dense)


def most_positions(model: Any) -> int:
    """How many positions the model has embeddings for."""
    return int(getattr(model.config, "max_position_embeddings", 512))


def widest_window(model: Any, window: int) -> int:
    """`window`, or as many pieces on each side of a target as the model has positions for."""
    return max(1, min(window, (most_positions(model) - MAX_OTHER_PIECES) // 2))


def whole_text_window(model: Any, window: int) -> int:
    """`window`, or as much of it as fits a model that reads whole texts."""
    return max(8, min(window, most_positions(model) - 2))  # RoBERTa reserves two positions


def layer_list(model: Any) -> nn.ModuleList | None:
    """The stack of layers, whatever the architecture calls it. None if they share weights."""
    depth = model.config.num_hidden_layers
    stacks = (module for module in model.modules() if isinstance(module, nn.ModuleList))
    stack = next(stacks, None)
    return stack if stack is not None and len(stack) == depth else None


def fingerprint(model: nn.Module) -> str:
    """Identifies the weights, whatever their names are in this version of transformers."""
    arrays = (parameter.detach().contiguous().numpy() for parameter in model.parameters())
    digests = (hashlib.sha256(array.data).digest() for array in arrays)
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()
