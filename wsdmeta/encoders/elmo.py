"""ELMo+MLP: the mean of frozen ELMo's three layers, then a linear layer and ReLU."""

from collections.abc import Sequence

import torch
from torch import Tensor

from wsdmeta.encoders.base import Encoder, Features, projection
from wsdmeta.encoders.bilm import BiLM
from wsdmeta.encoders.elmo_files import read_elmo
from wsdmeta.encoders.words import cut_words
from wsdmeta.example import Example
from wsdmeta.spec.pieces import Pieces, Tokens
from wsdmeta.spec.settings import EncoderSettings, Whole

BATCH = 64
# ELMo never saw a zero state after its first batch, so every sentence starts as if after these.
WARM_UP = (
    "The committee met on Tuesday , and agreed to publish its report next month .",
    "Nobody in the village could remember a colder winter .",
    "She said that the results were better than they had expected .",
)


class ElmoSettings(EncoderSettings, frozen=True, kw_only=True):
    projection: Whole = 256
    xavier: bool = True


class ElmoEncoder(Encoder):
    def __init__(self, settings: ElmoSettings, seed: int = 0) -> None:
        super().__init__(settings)
        files = read_elmo(settings.base)
        self.base_fingerprint = files.fingerprint
        self.frozen_identity = files.fingerprint
        self.base_title = files.title
        self.bilm = BiLM(files)
        state = self.bilm.zero_state()
        for sentence in WARM_UP:
            _, state = self.bilm([sentence.split()], state)
        self.start = torch.nn.Buffer(state, persistent=False)
        self.width = settings.projection or self.bilm.width
        self.projection = projection(self.bilm.width, settings.projection, seed, settings.xavier)

    def cut(self, example: Example) -> Pieces:
        return cut_words(example, self.settings.window)

    def frozen_stage(self, sequences: Sequence[Tokens]) -> list[Tensor]:
        by_length = sorted(sequences, key=len)
        states = {}
        for first in range(0, len(by_length), BATCH):
            batch = by_length[first : first + BATCH]
            outputs, _ = self.bilm(batch, self.start)
            for words, layers in zip(batch, outputs, strict=True):
                states[words] = layers.mean(0).float().cpu()
        return [states[words] for words in sequences]

    def forward(self, features: Sequence[Features]) -> Tensor:
        targets = torch.stack([f.states[f.target].mean(0) for f in features])
        vectors: Tensor = self.projection(targets.to(self.start))
        return vectors
