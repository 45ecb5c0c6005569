"""MAML (Finn et al. 2017): learn weights from which a new, random head trains well."""

from collections.abc import Sequence

import torch
from torch import Tensor

from wsdmeta.encoders.base import Features
from wsdmeta.methods.inner_loop import FineTuning, Head


class Maml(FineTuning):
    def first_head(
        self, support: Sequence[Features], classes: Tensor, generator: torch.Generator
    ) -> Head:
        """A random head, drawn as `nn.Linear` draws its weights."""
        width = self.encoder.width
        count = int(classes.max()) + 1
        values = torch.empty(count, width + 1).uniform_(-1, 1, generator=generator) / width**0.5
        values = values.to(next(self.parameters()))
        return Head(weight=values[:, :-1], bias=values[:, -1])
