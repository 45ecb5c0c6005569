"""Windows of different lengths as padded tensors."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from wsdmeta.spec.pieces import Tokens

# The most pieces in a batch, and the pieces of padding that cost as much as a further batch does.
CPU_PIECES = 2048
CPU_PADDING = 100
GPU_PIECES = 32768
GPU_PADDING = 6000


def length_batches(sequences: Sequence[Tokens], device: torch.device) -> Iterator[list[int]]:
    """The sequences' indices, in batches of similar length."""
    on_gpu = device.type == "cuda"
    most_pieces = GPU_PIECES if on_gpu else CPU_PIECES
    most_padding = GPU_PADDING if on_gpu else CPU_PADDING
    batch: list[int] = []
    longest = padding = 0
    for i in sorted(range(len(sequences)), key=lambda i: -len(sequences[i])):
        length = len(sequences[i])
        padding += longest - length
        if batch and (padding > most_padding or (len(batch) + 1) * longest > most_pieces):
            yield batch
            batch = []
        if not batch:
            longest = length
            padding = 0
        batch.append(i)
    if batch:
        yield batch


def in_order(results: Sequence[Tensor], batches: Sequence[list[int]]) -> Tensor:
    """Join the rows computed for each of `length_batches`, in the order of the sequences."""
    order = torch.tensor([i for batch in batches for i in batch]).argsort()
    return torch.cat(list(results))[order.to(results[0].device)]


def padded_ids(sequences: Sequence[Tokens], model: Any) -> tuple[Tensor, Tensor]:
    """The ids and a mask that is 0 at padding, both (sequences, pieces), on the model's device."""
    lengths = np.array([len(tokens) for tokens in sequences])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, getattr(model.config, "pad_token_id", None) or 0, np.int64)
    ids[mask] = [token for tokens in sequences for token in tokens]
    return torch.from_numpy(ids).to(model.device), torch.from_numpy(mask).to(model.device).long()


def target_weights(targets: Sequence[slice], pieces: int) -> Tensor:
    """The weights of a mean over each target's pieces: (targets, pieces)."""
    spans = torch.tensor([(target.start, target.stop) for target in targets])
    places = torch.arange(pieces)
    inside = (spans[:, :1] <= places) & (places < spans[:, 1:])
    return inside / inside.sum(-1, keepdim=True)
