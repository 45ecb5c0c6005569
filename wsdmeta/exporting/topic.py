"""The vector of a window's topic: from a layer over the encoder's states, or a second graph."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import normalize

from wsdmeta.encoders.devices import has_bfloat16
from wsdmeta.encoders.hub import load_pretrained
from wsdmeta.encoders.transformer import TransformerEncoder
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.exporting import graph
from wsdmeta.exporting.int8 import Int8Layer, to_int8
from wsdmeta.progress import Report
from wsdmeta.spec.manifest import TOPIC_GRAPH
from wsdmeta.spec.pieces import Pieces, Windower
from wsdmeta.training.probe import probe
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


@torch.no_grad()
def write_topic_graph(
    topic: TopicSettings, windower: Windower, notes: dict[str, str], folder: Path
) -> None:
    """Its embeddings are put in the model's order, so that one tokenizer serves both graphs."""
    assert topic.graph
    assert topic.teacher
    teacher = load_pretrained(topic.teacher, topic.revision)
    order = _renumbering(windower.tokenizer, teacher.tokenizer, topic.teacher)
    table = teacher.model.get_input_embeddings().weight[order]
    teacher.model.set_input_embeddings(nn.Embedding.from_pretrained(table))
    embedder = graph.TransformerEmbedder(teacher.model)
    texts = [windower.cut(example).tokens for example in probe()]
    windows = [Pieces(tokens, 0, len(tokens)) for tokens in texts]
    to_int8(
        embedder,
        lambda: [embedder.embed(window) for window in windows],
        topic.graph.weight_step,
        topic.graph.embedding_step,
    )
    layers = (path for path, layer in embedder.named_modules() if isinstance(layer, Int8Layer))
    traced = graph.trace(embedder, windows[0], windower.window)
    graph.save(traced, {f"{path}.codes" for path in layers}, notes, folder / TOPIC_GRAPH)


def _renumbering(own: Tokenizer, teacher: Tokenizer, name: str) -> Tensor:
    """The teacher's number for each of the model's own pieces."""
    teacher.no_padding()
    numbers = teacher.get_vocab()
    special = own.get_added_tokens_decoder()
    table = torch.zeros(own.get_vocab_size(), dtype=torch.long)
    for piece, number in own.get_vocab().items():
        if piece in numbers:
            table[number] = numbers[piece]
        elif number not in special:
            remedy = "Use a topic teacher with the same word pieces as the base."
            raise WsdmetaError(f"{name} lacks the word piece {piece!r}.", remedy)
    # The markers around a text, such as [CLS] and <s>, differ in name alone.
    table[own.encode("").ids] = torch.tensor(teacher.encode("").ids)
    return table
