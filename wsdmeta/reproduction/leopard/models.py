"""The trained models that a grid's cells share."""

from contextlib import closing
from pathlib import Path

import torch
from filelock import FileLock
from msgspec.structs import asdict, replace

from wsdmeta.encoders.caches import MemoryCache
from wsdmeta.encoders.devices import choose_device
from wsdmeta.methods.base import Method
from wsdmeta.methods.checkpoint import build_method, load_weights
from wsdmeta.progress import Report
from wsdmeta.reproduction.caches import open_disk_cache
from wsdmeta.reproduction.leopard.cells import Cell
from wsdmeta.spec.manifest import read_manifest
from wsdmeta.spec.settings import MethodSettings
from wsdmeta.training.corpora import TrainingCorpora
from wsdmeta.training.curriculum import load_curriculum
from wsdmeta.training.loop import finish_run, open_run
from wsdmeta.training.recipe import Recipe


class SharedModels:
    """Trains each model when a cell first needs it, and keeps the latest one in memory."""

    def __init__(self, output: Path, data: Path | None) -> None:
        self._output = output
        self._data = data
        self._loaded: Method | None = None
        self._loaded_for: tuple[str, MethodSettings] | None = None
        self._failures: dict[str, Exception] = {}

    def method_for(self, cell: Cell, device: str, report: Report) -> Method:
        """The cell's trained model, with the cell's own settings for test time."""
        if cell.model in self._failures:  # so that it is not trained again for each of its cells
            raise self._failures[cell.model]
        wanted = (cell.model, cell.recipe.method)
        if self._loaded is None or self._loaded_for != wanted:
            self._unload()
            try:
                self._loaded = self._load(cell, choose_device(device), report)
            except Exception as error:
                self._failures[cell.model] = error
                raise
            self._loaded_for = wanted
        return self._loaded

    def _unload(self) -> None:
        if self._loaded is not None:
            self._loaded.encoder.cache.close()
        self._loaded = None

    def _load(self, cell: Cell, device: torch.device, report: Report) -> Method:
        recipe = cell.training
        if recipe.training.steps:
            folder = self._output / "models" / cell.model
            report("Waiting for the model", 0, None)
            with FileLock(self._output / ".locks" / cell.model):
                self._train(recipe, folder, device, report)
            method = build_method(recipe.encoder, _test_settings(cell, folder), recipe.seed)
            load_weights(method.to(device), folder)
        else:
            method = build_method(recipe.encoder, cell.recipe.method, recipe.seed).to(device)
        cache = open_disk_cache(method.encoder, self._output, "test")
        method.encoder.cache = cache or MemoryCache(0)
        return method

    def _train(self, recipe: Recipe, folder: Path, device: torch.device, report: Report) -> None:
        history = open_run(recipe, folder)
        if history.finished:
            return
        report("Reading the training tasks", 0, None)
        curriculum = load_curriculum(recipe, TrainingCorpora(self._data))
        method = build_method(recipe.encoder, recipe.method, recipe.seed).to(device)
        # It is kept apart from the test's cache, since training may round to bfloat16.
        if cache := open_disk_cache(method.encoder, self._output, "training"):
            method.encoder.cache = cache
        with closing(method.encoder.cache):
            finish_run(method, curriculum, history, folder, report)


def _test_settings(cell: Cell, folder: Path) -> MethodSettings:
    """The checkpoint's settings, to which training may have added, with the cell's own changes."""
    in_training = asdict(cell.training.method)
    in_test = asdict(cell.recipe.method)
    changes = {name: value for name, value in in_test.items() if value != in_training.get(name)}
    return replace(read_manifest(folder).method, **changes)
