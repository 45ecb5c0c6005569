"""A pretrained layer of BERT's shape, which can be run at some of a window's pieces alone."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn
from torch.nn.functional import gelu

from wsdmeta.errors import WsdmetaError

BERT_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "final_norm": "output.LayerNorm",
}
MPNET_PARTS = BERT_PARTS | {
    "query": "attention.attn.q",
    "key": "attention.attn.k",
    "value": "attention.attn.v",
    "output": "attention.attn.o",
    "attention_norm": "attention.LayerNorm",
}
PARTS = {
    "bert": BERT_PARTS,
    "electra": BERT_PARTS,
    "mpnet": MPNET_PARTS,
    "roberta": BERT_PARTS,
    "xlm-roberta": BERT_PARTS,
}
"""Where each architecture keeps a layer's modules."""


@dataclass(frozen=True)
class BertLayer:
    """A layer's own modules, under the same names in every architecture."""

    heads: int
    query: nn.Module
    key: nn.Module
    value: nn.Module
    output: nn.Module
    attention_norm: nn.Module
    expand: nn.Module
    contract: nn.Module
    final_norm: nn.Module

    @classmethod
    def of(cls, layer: nn.Module, config: Any) -> "BertLayer":
        parts = {name: layer.get_submodule(path) for name, path in PARTS[config.model_type].items()}
        return cls(config.num_attention_heads, **parts)

    def update(self, some: Tensor, states: Tensor, bias: Tensor | None) -> tuple[Tensor, Tensor]:
        """The next states of some pieces, and their attention, (windows, heads, some, pieces).

        Args:
            some: (windows, some, width), their states now
            states: (windows, pieces, width), all that they attend to
            bias: is added to the attention's scores
        """
        windows, _, width = some.shape

        def by_head(values: Tensor) -> Tensor:
            return values.reshape(windows, -1, self.heads, width // self.heads).transpose(1, 2)

        # As plain rows, the graph needs far fewer operators.
        rows, context = some.flatten(0, 1), states.flatten(0, 1)
        scores = by_head(self.query(rows)) @ by_head(self.key(context)).mT
        scores = scores / (width // self.heads) ** 0.5
        attention = (scores if bias is None else scores + bias).softmax(-1)
        attended = (attention @ by_head(self.value(context))).transpose(1, 2).reshape_as(rows)
        rows = self.attention_norm(rows + self.output(attended))
        rows = self.final_norm(rows + self.contract(gelu(self.expand(rows))))
        return rows.reshape_as(some), attention


def require_bert_shape(model: Any) -> None:
    config = model.config
    if config.model_type not in PARTS or config.hidden_act != "gelu":
        cause = f"the layers of this {config.model_type} model cannot be narrowed."
        remedy = f"Leave out `budgets`, or use one of these, with GELU: {', '.join(PARTS)}."
        raise WsdmetaError(cause, remedy)


def position_bias(model: Any, states: Tensor) -> Tensor | None:
    """MPNet favours some distances in attention: (heads, pieces, pieces). The others have None."""
    if model.config.model_type != "mpnet":
        return None
    bias: Tensor = model.encoder.compute_position_bias(states[:1])[0]
    return bias
