"""Checkpoints and frozen Hub encoders, run through torch. This needs the `train` extra."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from wsdmeta.encoders.adapters import merge_adapters
from wsdmeta.encoders.base import Encoder
from wsdmeta.encoders.caches import MemoryCache
from wsdmeta.encoders.devices import choose_device
from wsdmeta.example import Example
from wsdmeta.inference.model import Encoded, Model, Vectors, Workers
from wsdmeta.inference.sentence_model import SENTENCE_ENCODER, WINDOW, SentenceModel
from wsdmeta.methods.base import Method
from wsdmeta.methods.checkpoint import load_checkpoint
from wsdmeta.methods.protonet import ProtoNet
from wsdmeta.spec.pieces import Pieces
from wsdmeta.spec.settings import Scoring, TransformerSettings

# A pretrained encoder's top layers serve its pretraining task more than they tell senses apart.
FROZEN_DEPTH = 0.75
FROZEN_SCALE = 30.0
ADAPTED_BYTES = 2 << 30  # for the weights that were adapted to recent supports


class TorchModel(Model):
    """Encodes one window at a time, so that no vector depends on its batch."""

    def __init__(
        self, encoder: Encoder, scoring: Scoring, threads: int, device: torch.device
    ) -> None:
        super().__init__(encoder.cut, scoring, threads)
        self.encoder = encoder.to(device)
        self.engine = f"torch {torch.__version__} {device}"
        encoder.cache = MemoryCache(0)  # a corpus seldom repeats itself

    @torch.no_grad()
    def encode(self, windows: Sequence[Pieces], workers: Workers) -> Encoded:
        with _threads(self.threads):
            vectors = [self.encoder(self.encoder.features([w]))[0].cpu().numpy() for w in windows]
        return zip(windows, vectors, strict=True)


class AdaptingModel(TorchModel):
    """A checkpoint whose method learns each word in its own way, such as by fine-tuning."""

    adapts = True

    def __init__(self, method: Method, threads: int, device: torch.device) -> None:
        super().__init__(method.encoder, Scoring.uncalibrated(method.settings), threads, device)
        bytes_each = max(1, sum(weight.nbytes for weight in method.trainable().values()))
        self._adapted = lru_cache(max(1, ADAPTED_BYTES // bytes_each))(method.to(device).adapt)

    @torch.no_grad()
    def own_logits(self, support: Sequence[Example], use: Example) -> Vectors:
        with _threads(1):  # sums vary with the threads, and an inner loop would magnify that
            return self.finite(self._adapted(tuple(support)).logits([use])[0].cpu().numpy())


class TorchSentenceModel(SentenceModel):
    def encode(self, windows: Sequence[Pieces], workers: Workers) -> Encoded:
        with torch.no_grad(), _threads(self.threads):  # torch has threads of its own
            return iter(list(super().encode(windows, map)))


def open_checkpoint(folder: Path, threads: int, device: str) -> Model:
    where = choose_device(device)
    method = load_checkpoint(folder)
    if type(method) is not ProtoNet:
        return AdaptingModel(method, threads, where)
    merge_adapters(method)
    return TorchModel(method.encoder, Scoring.uncalibrated(method.settings), threads, where)


def open_frozen(base: str, threads: int, device: str) -> Model:
    from wsdmeta.encoders.transformer import TransformerEncoder  # slow to import

    encoder = TransformerEncoder(TransformerSettings(base=base), depth=FROZEN_DEPTH)
    model = TorchModel(encoder, Scoring(scale=FROZEN_SCALE), threads, choose_device(device))
    model.name = base
    model.identity = encoder.base_fingerprint
    return model


def open_sentence_encoder(base: str, threads: int, device: str) -> Model:
    from wsdmeta.encoders import hub  # slow to import

    where = choose_device(device)
    revision = SENTENCE_ENCODER["revision"] if base == SENTENCE_ENCODER["base"] else None
    pretrained = hub.load_pretrained(base, revision)
    identity = f"{hub.fingerprint(pretrained.model)}-sentences"
    encoder = pretrained.model.to(where)

    def read(ids: np.ndarray) -> Vectors:
        states: Tensor = encoder(input_ids=torch.from_numpy(ids).to(where))[0]
        return states.cpu().numpy()

    window = hub.whole_text_window(encoder, WINDOW)
    model = TorchSentenceModel(read, pretrained.tokenizer, window, threads)
    model.name = os.path.abspath(base) if os.path.isdir(base) else base
    model.identity = identity
    model.engine = f"torch {torch.__version__} {where}"
    return model


@contextmanager
def _threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
