"""GloVe+GRU: frozen word vectors, a bidirectional GRU, tanh, a linear layer, tanh."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence

from wsdmeta.encoders.base import Encoder, Features, seeded
from wsdmeta.encoders.word_vectors import open_vectors
from wsdmeta.encoders.words import cut_words
from wsdmeta.example import Example
from wsdmeta.spec.pieces import Pieces, Tokens
from wsdmeta.spec.settings import Count, EncoderSettings


class GloveSettings(EncoderSettings, frozen=True, kw_only=True):
    hidden: Count = 256
    projection: Count = 64


class GloveEncoder(Encoder):
    """Only the target's output is used, so each direction stops there: half the work."""

    def __init__(self, settings: GloveSettings, seed: int = 0) -> None:
        super().__init__(settings)
        self.vectors = open_vectors(settings.base)
        self.width = settings.projection
        self.base_fingerprint = self.vectors.fingerprint
        self.base_title = self.vectors.title
        with seeded(seed):
            self.rightward = nn.GRU(self.vectors.width, settings.hidden)
            self.leftward = nn.GRU(self.vectors.width, settings.hidden)
            self.projection = nn.Linear(2 * settings.hidden, settings.projection)
            for name, weight in self.named_parameters():
                if "bias" in name:
                    nn.init.zeros_(weight)
                elif "_hh_" in name:  # a GRU's recurrent matrix
                    nn.init.orthogonal_(weight)
                else:
                    nn.init.xavier_uniform_(weight)

    def cut(self, example: Example) -> Pieces:
        return cut_words(example, self.settings.window)

    def frozen_stage(self, sequences: Sequence[Tokens]) -> list[Tensor]:
        return [torch.from_numpy(self.vectors.look_up(words)) for words in sequences]

    def forward(self, features: Sequence[Features]) -> Tensor:
        left = self._last(self.rightward, [f.states[: f.target.stop] for f in features])
        right = self._last(self.leftward, [f.states[f.target.start :].flip(0) for f in features])
        return torch.tanh(self.projection(torch.cat([left, right], -1).tanh()))

    def _last(self, gru: nn.GRU, sequences: list[Tensor]) -> Tensor:
        """The state after each sequence: (sequences, hidden)."""
        placed = [sequence.to(self.projection.weight) for sequence in sequences]
        _, final_states = gru(pack_sequence(placed, enforce_sorted=False))
        state: Tensor = final_states[0]
        return state
