"""What every encoder offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from wsdmeta.encoders.caches import Cache, MemoryCache
from wsdmeta.example import Example
from wsdmeta.spec.pieces import Pieces, Tokens, Windower
from wsdmeta.spec.settings import EncoderSettings


@dataclass(frozen=True)
class Features:
    """One example after the frozen stage.

    Attributes:
        states: (tokens, width), on the CPU
        target: the tokens that stand for the example
    """

    tokens: Tokens
    states: Tensor
    target: slice


class Encoder(nn.Module, ABC):
    """A frozen stage whose results are cached, then a trainable one.

    Only `forward` reads trainable weights, so an inner loop can prepare an episode once and then
    call `torch.func.functional_call(encoder, weights, (features,))` at every step.

    Attributes:
        width: of an example's vector.
        base_fingerprint: identifies the pretrained weights.
        base_title: what reports call them.
        frozen_identity: is the same for encoders with the same frozen stage. None if that stage
            is too cheap to be worth keeping on disk.
        windower: holds the tokenizer, if the encoder has one that a checkpoint must keep.
        origin: the exported model whose weights took the place of the pretrained ones, if any.
        windows: what `cut` gave, kept in training, where examples come again.
    """

    width: int
    base_fingerprint: str
    base_title: str
    frozen_identity: str | None = None
    windower: Windower | None = None
    origin: Path | None = None

    def __init__(self, settings: EncoderSettings) -> None:
        super().__init__()
        self.settings = settings
        self.cache: Cache = MemoryCache()
        self.windows: dict[Example, Pieces] = {}

    @abstractmethod
    def cut(self, example: Example) -> Pieces:
        """The tokens around the target."""

    @abstractmethod
    def frozen_stage(self, sequences: Sequence[Tokens]) -> list[Tensor]:
        """The part that never trains, such as a lookup or the lower layers: (tokens, width)."""

    @abstractmethod
    def forward(self, features: Sequence[Features]) -> Tensor:
        """The trainable stage: (examples, width)."""

    def adaptable(self, top_layers: int | None) -> dict[str, Tensor]:
        """The weights that an inner loop changes. Only a deep encoder heeds `top_layers`."""
        return {name: p for name, p in self.named_parameters() if p.requires_grad}

    def strata(self) -> list[nn.Module]:
        """Its layers from the bottom up. Layer 0 is the embeddings, or whatever never trains."""
        return [nn.Identity(), *self.children()]

    def prepare(self, examples: Sequence[Example]) -> list[Features]:
        """Cut each example's window, and run the frozen stage on it."""
        windows = [self.windows.get(example) or self.cut(example) for example in examples]
        return self.features(windows)

    def features(self, windows: Sequence[Pieces]) -> list[Features]:
        """Run the frozen stage once for each distinct sequence that the cache lacks."""
        wanted = list(dict.fromkeys(window.tokens for window in windows))
        states = self.cache.get(wanted)
        if missing := [tokens for tokens in wanted if tokens not in states]:
            with torch.no_grad():
                fresh = dict(zip(missing, self.frozen_stage(missing), strict=True))
            self.cache.put(fresh)
            states |= fresh
        return [Features(w.tokens, states[w.tokens], slice(w.first, w.last)) for w in windows]

    def encode(self, examples: Sequence[Example]) -> Tensor:
        """Both stages: (examples, width)."""
        vectors: Tensor = self(self.prepare(examples))
        return vectors


def projection(inputs: int, outputs: int | None, seed: int, xavier: bool) -> nn.Module:
    """The WSD paper's last layer, linear and then ReLU; the identity if there are no `outputs`."""
    if not outputs:
        return nn.Identity()
    with seeded(seed):
        layer = nn.Linear(inputs, outputs)
        if xavier:
            nn.init.xavier_uniform_(layer.weight)
            nn.init.zeros_(layer.bias)
    return nn.Sequential(layer, nn.ReLU())


def perceptron(inputs: int, hidden: int, outputs: int, seed: int) -> nn.Sequential:
    """LEOPARD's two layers with tanh between. They start orthogonal, which nearly keeps angles."""
    with seeded(seed):
        first = nn.Linear(inputs, hidden)
        second = nn.Linear(hidden, outputs)
        for layer in (first, second):
            nn.init.orthogonal_(layer.weight)
            nn.init.zeros_(layer.bias)
    return nn.Sequential(first, nn.Tanh(), second)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch's global generator for the block, since its layers can start from no other."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield
