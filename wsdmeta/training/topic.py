"""A layer that reads a window's topic from the states that the encoder has computed anyway.

Meta-training sharpens fine senses, but homonyms and specialised terms are decided by topic.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from wsdmeta.encoders.devices import has_bfloat16
from wsdmeta.encoders.hub import load_pretrained
from wsdmeta.encoders.transformer import TransformerEncoder
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.progress import Report
from wsdmeta.spec.pieces import Windower
from wsdmeta.training.recipe import TopicSettings

RIDGE = 0.1
BATCH = 48


@torch.no_grad()
def fit_topic(
    encoder: TransformerEncoder, settings: TopicSettings, texts: Sequence[Example], report: Report
) -> nn.Linear:
    """Ridge regression from the mean of the top layer to a sentence encoder's centred vector."""
    if settings.teacher is None:
        remedy = "Name a sentence encoder as `teacher` under [export.topic]."
        raise WsdmetaError("a transformer's topic layer needs a teacher.", remedy)
    teacher = load_pretrained(settings.teacher, settings.revision)
    windower = Windower(teacher.tokenizer, encoder.windower.window)
    targets = normalize(_means(teacher.model, windower, texts, "Reading topics", report), dim=-1)
    inputs = _means(encoder.model, encoder.windower, texts, "Learning topics", report)
    mean = inputs.mean(0)
    deviation = inputs.std(0).clamp(min=1e-6)
    standard = (inputs - mean) / deviation
    gram = standard.T @ standard + RIDGE * len(texts) * torch.eye(len(mean))
    weight = torch.linalg.solve(gram, standard.T @ (targets - targets.mean(0))).T / deviation
    layer = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
    layer.weight = nn.Parameter(weight.contiguous())
    layer.bias = nn.Parameter(-weight @ mean)
    return layer


def _means(
    model: Any, windower: Windower, texts: Sequence[Example], doing: str, report: Report
) -> Tensor:
    """Each text's mean state: (texts, width). A batch has one length, so nothing is padded."""
    ids = [windower.cut(text).tokens for text in texts]
    means: dict[int, Tensor] = {}
    by_length = sorted(range(len(ids)), key=lambda i: len(ids[i]))
    with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16(torch.device("cpu"))):
        for _, group in groupby(by_length, key=lambda i: len(ids[i])):
            for batch in torch.tensor(list(group)).split(BATCH):
                report(doing, len(means), len(ids))
                states = model(input_ids=torch.tensor([ids[i] for i in batch]))[0]
                means.update(zip(batch.tolist(), states.float().mean(1), strict=True))
    return torch.stack([means[i] for i in range(len(ids))])
