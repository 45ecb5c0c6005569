"""The trained models that a grid's cells share."""

from contextlib import closing
from pathlib import Path

import torch
from filelock import FileLock
from msgspec.structs import asdict, replace

from wsdmeta.encoders.caches import MemoryCache
from wsdmeta.methods.base import Method
from wsdmeta.methods.checkpoint import build_method, load_weights
from wsdmeta.progress import Report
from wsdmeta.reproduction.leopard.cells import Cell
from wsdmeta.reproduction.wsd.cell import open_disk_cache
from wsdmeta.spec.manifest import read_manifest
from wsdmeta.training.curriculum import load_curriculum
from wsdmeta.training.loop import finish_run, open_run
from wsdmeta.training.recipe import Recipe


def ready_method(
    cell: Cell, output: Path, data: Path | None, device: torch.device, report: Report
) -> Method:
    """Trained, if it was not, and with the cell's own settings for test time."""
    training, settings, folder = cell.training, cell.recipe.method, output / "models" / cell.model
    if training.training.steps:
        report("Waiting for the model", 0, None)
        with FileLock(output / ".locks" / cell.model):
            _train(training, folder, output, data, device, report)
        usual = asdict(training.method)
        own = {name: value for name, value in asdict(settings).items() if value != usual.get(name)}
        settings = replace(read_manifest(folder).method, **own)
    method = build_method(training.encoder, settings, training.seed).to(device)
    if training.training.steps:
        load_weights(method, folder)
    method.encoder.cache = open_disk_cache(method.encoder, output, "test") or MemoryCache(0)
    return method


def _train(
    recipe: Recipe,
    folder: Path,
    output: Path,
    data: Path | None,
    device: torch.device,
    report: Report,
) -> None:
    if (history := open_run(recipe, folder)).finished:
        return
    report("Reading the training tasks", 0, None)
    curriculum = load_curriculum(recipe, data)
    method = build_method(recipe.encoder, recipe.method, recipe.seed).to(device)
    # Apart from the test's cache, since training may round to bfloat16.
    if cache := open_disk_cache(method.encoder, output, "training"):
        method.encoder.cache = cache
    with closing(method.encoder.cache):
        finish_run(method, curriculum, history, folder, report)
