"""LEOPARD's baselines: train a softmax for each task, if any, and then fine-tune as is usual."""

from collections.abc import Sequence
from itertools import islice

import msgspec
import torch
from msgspec.structs import replace
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.functional import cross_entropy

from wsdmeta.encoders.base import Encoder, Features
from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Episode, Example
from wsdmeta.methods.base import Classifier, Method, number_classes
from wsdmeta.methods.inner_loop import fine_tuning_mode, generator_of
from wsdmeta.methods.tuning import (
    Batch,
    Stage,
    Stages,
    batches,
    head_logits,
    plan,
    rate_share,
)
from wsdmeta.spec.settings import MethodSettings, NotNegative, Positive

HEAD_DEVIATION = 0.02
"""The standard deviation of a new head's weights, as in BERT."""
CLIP = 1.0
"""The largest norm of a fine-tuning step's gradient."""


class MultiTaskSettings(MethodSettings, frozen=True, kw_only=True):
    """How to fine-tune at test time.

    Attributes:
        learner_rate: 0 trains the new head alone.
        reuse: for a label of the support, the training label whose weights it starts from.
        labels: of all the training tasks. Training fills this in.
    """

    kind: str = "multitask"
    learner_rate: NotNegative = 5e-5
    head_rate: Positive = 5e-5
    tuning: Stages = (Stage(shots=8, steps=16, batch=2), Stage(shots=16, steps=16, batch=4))
    reuse: dict[str, str] = msgspec.field(default_factory=dict)
    labels: tuple[str, ...] = ()


class MultiTask(Method):
    def __init__(self, encoder: Encoder, settings: MultiTaskSettings) -> None:
        super().__init__(encoder, settings)
        self.settings: MultiTaskSettings = settings
        self.heads = nn.Parameter(torch.zeros(len(settings.labels), encoder.width + 1))

    def begin(self, labels: Sequence[str], seed: int) -> None:
        if not labels:
            raise WsdmetaError("the multitask method needs fixed labels.", "Give it data.tasks.")
        self.settings = replace(self.settings, labels=tuple(labels))
        self.heads = nn.Parameter(self._new_head(len(labels), torch.Generator().manual_seed(seed)))

    def loss(self, episodes: Sequence[Episode]) -> Tensor:
        """Each episode is a mini-batch of one task, and its labels pick that task's softmax."""
        losses = []
        for episode in episodes:
            batch = episode.support + episode.query
            labels, classes = number_classes(batch, self.device)
            head = self.heads[[self.settings.labels.index(label) for label in labels]]
            losses.append(cross_entropy(head_logits(self.encoder.encode(batch), head), classes))
        return torch.stack(losses).mean()

    def adapt(self, support: Sequence[Example]) -> Classifier:
        """Fine-tune a new head, and a copy of the encoder's weights, with AdamW."""
        settings = self.settings
        generator = generator_of(support)
        labels, classes = number_classes(support, self.device)
        head = self._first_head(labels, generator).requires_grad_()
        own = self.encoder.adaptable(None) if settings.learner_rate else {}
        learner = {name: weight.detach().clone().requires_grad_() for name, weight in own.items()}

        def logits(features: Sequence[Features]) -> Tensor:
            with torch.set_grad_enabled(torch.is_grad_enabled() and bool(learner)):
                vectors = functional_call(self.encoder, learner, (features,), tie_weights=False)
            return head_logits(vectors, head)

        groups = [{"params": [head], "lr": settings.head_rate}]
        if learner:
            groups.append({"params": list(learner.values()), "lr": settings.learner_rate})
        optimizer = torch.optim.AdamW(groups, fused=True)
        steps, each = plan(settings.tuning, classes)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: rate_share(step, steps)
        )
        stream = batches(Batch(self.encoder.prepare(support), classes), each, generator)
        with fine_tuning_mode(self.encoder, generator):
            for batch in islice(stream, steps):
                torch.autograd.backward(cross_entropy(logits(batch.features), batch.classes))
                nn.utils.clip_grad_norm_([head, *learner.values()], CLIP)
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
        return Classifier(labels, lambda query: logits(self.encoder.prepare(query)))

    def _first_head(self, labels: Sequence[str], generator: torch.Generator) -> Tensor:
        """A random head, except for the rows that `reuse` takes from a training task's."""
        head = self._new_head(len(labels), generator)
        settings = self.settings
        for row, label in enumerate(labels):
            source = settings.reuse.get(label)
            if source in settings.labels:
                head[row] = self.heads.detach()[settings.labels.index(source)]
            elif source:
                cause = f"the model was not trained on the label {quoted(source)}."
                raise WsdmetaError(cause, "Correct method.reuse, or add that task to data.tasks.")
        return head

    def _new_head(self, count: int, generator: torch.Generator) -> Tensor:
        weight = torch.randn(count, self.encoder.width, generator=generator) * HEAD_DEVIATION
        return nn.functional.pad(weight, (0, 1)).to(self.heads)
