"""A transformer that reads a whole text or pair as one sequence, as BERT is fine-tuned."""

from typing import Any, Literal

from torch import Tensor, nn
from torch.nn.functional import dropout

from wsdmeta.encoders.base import perceptron, seeded
from wsdmeta.encoders.hub import Pretrained, whole_text_window
from wsdmeta.encoders.transformer import TransformerEncoder
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.spec.pieces import Pieces
from wsdmeta.spec.settings import Count, Share, TransformerSettings, Whole


class PooledSettings(TransformerSettings, frozen=True, kw_only=True):
    """`window` limits the whole sequence, and `hidden` gives the projection a hidden layer."""

    kind: str = "pooled"
    window: Count = 128
    pooling: Literal["pooler", "mean"] = "pooler"
    hidden: Whole = 0
    pooled_dropout: Share = 0.0


class PooledEncoder(TransformerEncoder):
    def __init__(self, settings: PooledSettings, seed: int = 0) -> None:
        self.pooling = settings.pooling
        self.pooled_dropout = settings.pooled_dropout
        with seeded(seed):  # a checkpoint with no pooler gets a random one
            super().__init__(settings, seed)
        if self.frozen_identity:
            self.frozen_identity += "-pooled"

    def top(self, pretrained: Pretrained, seed: int) -> nn.Module:
        settings = self.settings
        top = super().top(pretrained, seed)
        assert isinstance(settings, PooledSettings)
        if settings.projection and settings.hidden:
            top = perceptron(self.width, settings.hidden, settings.projection, seed)
        # It is hooked in, since a further layer would change the names of the stored weights.
        top.register_forward_pre_hook(self._drop_out)
        if self.pooling == "mean":
            return top
        if pretrained.pooler is None:
            raise WsdmetaError(f"{settings.base} has no pooler.", 'Set pooling = "mean".')
        return nn.Sequential(pretrained.pooler, nn.Tanh(), top)

    def _drop_out(self, _: nn.Module, inputs: tuple[Tensor]) -> Tensor:
        return dropout(inputs[0], self.pooled_dropout, self.training)

    def widest(self, window: int) -> int:
        return whole_text_window(self.model, window)

    def cut(self, example: Example) -> Pieces:
        """A span is read as LEOPARD reads a mention: as a second text.

        The pooler reads the first piece. The mean is over the last text's pieces.
        """
        second = example.target if example.span else example.second_text
        tokens = self.windower.whole(example.text, second)
        closing = self.windower.closing
        if self.pooling == "pooler":
            return Pieces(tokens, 0, 1)
        ends = [place for place, token in enumerate(tokens[:-1], 1) if token in closing]
        return Pieces(tokens, max(ends, default=0), len(tokens))

    def further_inputs(self, ids: Tensor) -> dict[str, Any]:
        """The segment ids that tell a pair's second text from its first, if the model has any."""
        if getattr(self.model.config, "type_vocab_size", 1) < 2 or not self.windower.closing:
            return {}
        ends = (ids == self.windower.closing[-1]).long()
        return {"token_type_ids": (ends.cumsum(1) - ends).clamp(max=1)}
