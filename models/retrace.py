"""Trace a shipped model's graph again, around the integer weights that it already has.

    python models/retrace.py accurate

Run it after a change to the graph's code, or to the number of budgets in the model's recipe. It
needs no checkpoint, and no weight changes, so the sense table stays valid. Then calibrate again.
"""

import argparse
import sys
from pathlib import Path

import onnx
import torch
from msgspec.structs import replace
from torch import nn

import wsdmeta_models
from wsdmeta.encoders.exported import ExportedWeights
from wsdmeta.encoders.transformer import TransformerEncoder
from wsdmeta.errors import WsdmetaError
from wsdmeta.exporting import graph
from wsdmeta.exporting.fusing import survey_model
from wsdmeta.exporting.int8 import Int8Embedding, Int8Linear
from wsdmeta.inference.loading import model_identity
from wsdmeta.inference.preparation import prepare
from wsdmeta.progress import silent
from wsdmeta.spec.manifest import FORMAT_VERSION, GRAPH, read_manifest
from wsdmeta.spec.settings import TransformerSettings
from wsdmeta.system.files import atomic_file, sha256
from wsdmeta.training.probe import probe
from wsdmeta.training.recipe import ExportSettings, read_recipe


@torch.no_grad()
def retrace(folder: Path, settings: ExportSettings) -> None:
    """Give the export in `folder` the budgets and the partner of `settings`."""
    if not settings.budgets:
        raise WsdmetaError("only a narrowed graph is traced again.", "Give the recipe `budgets`.")
    manifest = read_manifest(folder)
    assert isinstance(manifest.encoder, TransformerSettings)
    is_difference = manifest.format == "wsdmeta-difference"
    stored = ExportedWeights(prepare(folder, manifest, silent)[0] if is_difference else folder)
    encoder = TransformerEncoder(replace(manifest.encoder, adapter_rank=None))
    stored.copy_into(encoder.model)
    windows = [encoder.cut(example) for example in probe()]
    survey = survey_model(encoder.model, len(settings.budgets), windows)
    topic = None if settings.partner else stored.topic_layer()
    plain = graph.TransformerEmbedder(encoder.model, topic)
    _put_integers(plain, stored)
    traced = graph.trace(graph.NarrowedEmbedder(plain, survey), windows[0], manifest.encoder.window)

    before = onnx.load(folder / GRAPH, load_external_data=False)
    external = {t.name: t for t in before.graph.initializer if t.external_data}
    for tensor in traced.graph.initializer:
        if tensor.name in external:
            tensor.CopyFrom(external[tensor.name])
    traced.metadata_props.extend(before.metadata_props)
    identity = manifest.same_weights_as or model_identity(folder, manifest)
    with atomic_file(folder / GRAPH) as scratch:
        scratch.write_bytes(traced.SerializeToString())
    replace(
        manifest,
        format_version=FORMAT_VERSION,
        files=manifest.files | {GRAPH: sha256(folder / GRAPH)},
        budgets=settings.budgets,
        partner=settings.partner,
        same_weights_as=identity,
    ).write(folder)


def _put_integers(embedder: nn.Module, stored: ExportedWeights) -> None:
    """Replace each layer that was stored as integers."""
    for path, layer in list(embedder.named_modules()):
        if not stored.has_integers(path):
            continue
        if isinstance(layer, nn.Embedding):
            codes = stored.tensor(f"{path}.codes")
            # A small table's scales have no name in the graph, so they are solved for.
            scales = (layer.weight * codes).sum(1) / codes.float().square().sum(1).clamp(min=1)
            embedder.set_submodule(path, Int8Embedding(codes, scales))
        else:
            embedder.set_submodule(path, Int8Linear(*stored.integers(path)))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("name", choices=wsdmeta_models.NAMES)
    name = parser.parse_args().name
    recipe = read_recipe(Path(__file__).with_name("recipes") / f"{name}.toml")
    retrace(wsdmeta_models.FOLDER / name, recipe.export)


if __name__ == "__main__":
    try:
        main()
    except WsdmetaError as error:
        sys.exit(f"error: {error.with_flags}")
