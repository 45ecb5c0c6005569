"""Training that starts from an exported model, its origin, which the checkpoint keeps a copy of."""

import shutil
from pathlib import Path

import onnx
import torch
from torch.nn.functional import normalize

from wsdmeta.encoders.base import Encoder
from wsdmeta.errors import WsdmetaError
from wsdmeta.inference.loading import open_model
from wsdmeta.inference.preparation import prepare
from wsdmeta.methods.checkpoint import load_origin
from wsdmeta.progress import Report
from wsdmeta.spec.manifest import CONFIG, ORIGIN, TOKENIZER, TOPIC_GRAPH, read_manifest
from wsdmeta.system.files import atomic_folder
from wsdmeta.training.probe import probe

LEAST_AGREEMENT = 0.95


def start_from_export(encoder: Encoder, exported: Path, output: Path, report: Report) -> None:
    """Give the encoder the exported model's weights, and check that it then acts as that does."""
    keep_origin(exported, output, report)
    load_origin(encoder, output / ORIGIN)
    examples = probe()
    with torch.no_grad():
        found = encoder.encode(examples).cpu()
    expected = torch.from_numpy(
        open_model(output / ORIGIN, None, report).embed(examples, in_full=True)
    )
    if found.shape[1] > expected.shape[1] or _agreement(found, expected) < LEAST_AGREEMENT:
        raise WsdmetaError(
            "the recipe's encoder does not give this model's vectors.",
            "Leave `layers` and `projection` out of [encoder], and train into a new folder.",
            exported,
        )


def _agreement(found: torch.Tensor, expected: torch.Tensor) -> float:
    """Lengths are set aside, since a model with a partner gives its own vector a length of 1."""
    targets = normalize(expected[:, : found.shape[1]])  # without the topic, or a partner's
    centre = targets.mean(0)
    return torch.cosine_similarity(normalize(found) - centre, targets - centre).mean().item()


def keep_origin(exported: Path, output: Path, report: Report) -> None:
    """Copy it into the checkpoint, which then outlives a new release of a shipped model."""
    if (output / ORIGIN).exists():
        return
    manifest = read_manifest(exported)
    if manifest.format == "wsdmeta-difference":
        exported, manifest = prepare(exported, manifest, report)
    with atomic_folder(output / ORIGIN) as folder:
        for name in (CONFIG, TOKENIZER, *manifest.files):
            shutil.copyfile(exported / name, folder / name)


def copy_topic_graph(origin: Path, notes: dict[str, str], folder: Path) -> None:
    """Give an export its origin's topic graph, if that has one, with the export's own notes."""
    for path in origin.glob(f"{TOPIC_GRAPH}*"):
        shutil.copyfile(path, folder / path.name)
    if (folder / TOPIC_GRAPH).exists():
        graph = onnx.load(folder / TOPIC_GRAPH, load_external_data=False)
        onnx.helper.set_model_props(graph, notes)
        (folder / TOPIC_GRAPH).write_bytes(graph.SerializeToString())
