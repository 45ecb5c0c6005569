"""A frozen sentence encoder: the mean of a text's pieces, with a pair's texts read apart."""

from collections.abc import Sequence
from pathlib import Path

import torch
from msgspec.structs import replace
from torch import Tensor
from torch.nn.functional import normalize, pad

from wsdmeta.encoders.base import Encoder, Features
from wsdmeta.encoders.hub import fingerprint, load_pretrained, whole_text_window
from wsdmeta.example import Example
from wsdmeta.spec.pieces import Pieces, Tokens, Windower
from wsdmeta.spec.settings import Count, EncoderSettings

SEPARATOR = -1
"""Stands between the pieces of a pair's two texts."""
FIRST_WEIGHT = 0.5
COSINE_WEIGHT = 2.0


class SentenceSettings(EncoderSettings, frozen=True, kw_only=True):
    kind: str = "sentences"
    window: Count = 256
    revision: str | None = None


class SentenceEncoder(Encoder):
    """A pair is its two vectors and their cosine.

    The second text counts for more, since it may be the mention that is to be typed.
    """

    def __init__(self, settings: SentenceSettings, seed: int = 0) -> None:
        pretrained = load_pretrained(settings.base, settings.revision)
        super().__init__(replace(settings, revision=pretrained.revision))
        self.model = pretrained.model.requires_grad_(False)
        self.base_fingerprint = fingerprint(self.model)
        self.base_title = Path(settings.base).name
        self.frozen_identity = f"{self.base_fingerprint}-sentences"
        window = whole_text_window(self.model, settings.window)
        self.windower: Windower = Windower(pretrained.tokenizer, window)
        self.width = 2 * self.model.config.hidden_size + 1

    def train(self, mode: bool = True) -> "SentenceEncoder":
        return super().train(False)

    def cut(self, example: Example) -> Pieces:
        first = self.windower.whole(example.text)
        second = example.target if example.span else example.second_text
        if second is None:
            return Pieces(first, 0, len(first))
        return Pieces((*first, SEPARATOR, *self.windower.whole(second)), 0, len(first))

    def frozen_stage(self, sequences: Sequence[Tokens]) -> list[Tensor]:
        return [self._states(tokens) for tokens in sequences]

    def _states(self, tokens: Tokens) -> Tensor:
        if SEPARATOR in tokens:
            middle = tokens.index(SEPARATOR)
            first = self._states(tokens[:middle])
            second = self._states(tokens[middle + 1 :])
            return torch.cat([first, torch.zeros_like(first[:1]), second])
        states: Tensor = self.model(input_ids=torch.tensor([tokens], device=self.model.device))[0]
        return states[0].cpu()

    def forward(self, features: Sequence[Features]) -> Tensor:
        return torch.stack([self._vector(f) for f in features]).to(self.model.device)

    def _vector(self, features: Features) -> Tensor:
        first = normalize(features.states[features.target].mean(0), dim=0)
        rest = features.states[features.target.stop + 1 :]
        if len(rest) == 0:
            return pad(first, (0, self.width - len(first)))
        second = normalize(rest.mean(0), dim=0)
        cosine = COSINE_WEIGHT * (first @ second - 0.5)
        return torch.cat([FIRST_WEIGHT * first, second, cosine[None]])
