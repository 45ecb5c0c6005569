"""The topic teacher itself, as a second graph of an exported model."""

from pathlib import Path

import torch
from torch import nn

from wsdmeta.encoders.hub import load_pretrained
from wsdmeta.spec.manifest import TOPIC_GRAPH
from wsdmeta.spec.pieces import Pieces, Windower
from wsdmeta.training import graph, materials
from wsdmeta.training.int8 import Int8Layer, to_int8
from wsdmeta.training.recipe import Recipe
from wsdmeta.training.teachers import renumbering


@torch.no_grad()
def write_topic_graph(
    recipe: Recipe, windower: Windower, notes: dict[str, str], folder: Path
) -> None:
    """Its embeddings are put in the model's order, so that one tokenizer serves both graphs."""
    topic = recipe.export.topic
    assert topic
    assert topic.graph
    name, revision = topic.teacher, topic.revision
    if recipe.distillation:
        name, revision = recipe.distillation.topic_teacher, recipe.distillation.topic_revision
    assert name
    teacher = load_pretrained(name, revision)
    order = renumbering(windower.tokenizer, teacher.tokenizer, name)
    table = teacher.model.get_input_embeddings().weight[order]
    teacher.model.set_input_embeddings(nn.Embedding.from_pretrained(table))
    embedder = graph.TransformerEmbedder(teacher.model)
    texts = [windower.cut(example).tokens for example in materials.probe()]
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
