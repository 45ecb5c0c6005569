"""Run one cell: train by its recipe, then test the best checkpoint."""

import hashlib
import platform
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from importlib.metadata import version
from pathlib import Path
from random import Random
from statistics import fmean

import torch

from wsdmeta import __version__
from wsdmeta.datasets.splits import Split
from wsdmeta.encoders.devices import bfloat16_mode, has_bfloat16
from wsdmeta.example import Episode
from wsdmeta.methods.base import Method
from wsdmeta.methods.checkpoint import build_method, load_weights
from wsdmeta.metrics import macro_f1
from wsdmeta.progress import Report
from wsdmeta.reproduction.caches import fill_cache, open_disk_cache
from wsdmeta.reproduction.records import portable_settings, write_predictions
from wsdmeta.reproduction.wsd.cells import Cell, Record
from wsdmeta.reproduction.wsd.profile import WsdProfile
from wsdmeta.training.curriculum import Curriculum, evenly_spaced, paper_curriculum, paper_episodes
from wsdmeta.training.loop import finish_run, open_run
from wsdmeta.training.recipe import Recipe

TEST_BATCH = 16
LIBRARIES = ("torch", "transformers", "numpy")


def model_folder(output: Path, cell: Cell) -> Path:
    return output / "models" / str(cell.key)


def run_cell(
    cell: Cell,
    profile: WsdProfile,
    split: Split,
    output: Path,
    device: torch.device,
    report: Report,
) -> Record:
    recipe = cell.recipe
    folder = model_folder(output, cell)
    history = open_run(recipe, folder)
    curriculum = paper_curriculum(recipe, split)
    episodes = evenly_spaced(paper_episodes(recipe.data, split, "test"), profile.test_episodes)
    method = build_method(recipe.encoder, recipe.method, recipe.seed).to(device)
    with ExitStack() as stack:
        if cache := open_disk_cache(method.encoder, output):
            method.encoder.cache = stack.enter_context(closing(cache))
            if method.uses_encoder:
                needed = _all_episodes(recipe, curriculum, episodes)
                fill_cache(method.encoder, cache, needed, report)
        history = finish_run(method, curriculum, history, folder, report)
        if recipe.training.bfloat16:  # training rounded the frozen weights, so load them again
            cached = method.encoder.cache
            method = build_method(recipe.encoder, recipe.method, recipe.seed).to(device)
            method.encoder.cache = cached
        load_weights(method, folder)
        began = time.perf_counter()
        with bfloat16_mode(device, profile.test_in_bfloat16 and has_bfloat16(device)):
            predicted = _predict(method.eval(), episodes, report)
    write_predictions(output, cell.key, _prediction_rows(episodes, predicted))
    gold = [[use.label for use in episode.query] for episode in episodes]
    scores = [macro_f1(*pair) for pair in zip(gold, predicted, strict=True)]
    return Record(
        encoder=cell.key.encoder,
        method=cell.key.method,
        support_size=cell.key.size,
        seed=cell.key.seed,
        f1=round(fmean(scores), 5),
        profile=profile.name,
        weights=method.encoder.base_title,
        weights_sha256=method.encoder.base_fingerprint,
        best_step=history.best.step if history.best else 0,
        validations=[(v.step, round(v.f1, 4)) for v in history.validations],
        settings=portable_settings(recipe, profile.test_settings),
        versions=_versions(),
        compute={
            "device": _device_name(device),
            "threads": torch.get_num_threads(),
            "train_episodes": history.step * recipe.training.episodes_per_step,
            "train_seconds": round(history.seconds, 1),
            "test_seconds": round(time.perf_counter() - began, 1),
        },
        episodes_sha256=hashlib.sha256(ascii(episodes).encode()).hexdigest(),
        episode_f1=[round(score, 4) for score in scores],
        episode_senses=[len({use.label for use in episode.support}) for episode in episodes],
    )


def _all_episodes(recipe: Recipe, curriculum: Curriculum, test: list[Episode]) -> Iterator[Episode]:
    """Every episode that the cell may meet in training, validation and the test."""
    drawn = recipe.training.steps * recipe.training.episodes_per_step
    for number in range(min(drawn, recipe.data.train_episodes)):
        yield curriculum.sample(Random(0), number)  # the number alone decides the episode
    if drawn:
        yield from curriculum.validation
    yield from test


def _predict(method: Method, episodes: Sequence[Episode], report: Report) -> list[list[str]]:
    predicted: list[list[str]] = []
    for first in range(0, len(episodes), TEST_BATCH):
        report("Testing", first, len(episodes))
        predicted += method.predict(episodes[first : first + TEST_BATCH])
    return predicted


def _prediction_rows(
    episodes: Sequence[Episode], predicted: Sequence[Sequence[str]]
) -> Iterator[dict[str, object]]:
    for episode, labels in zip(episodes, predicted, strict=True):
        for use, label in zip(episode.query, labels, strict=True):
            assert use.span
            start, end = use.span
            yield {
                "word": episode.name,
                "text": use.text,
                "start": start,
                "end": end,
                "gold": use.label,
                "predicted": label,
            }


def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in LIBRARIES}
    return {"wsdmeta": __version__, "python": platform.python_version(), **libraries}


def _device_name(device: torch.device) -> str:
    if device.type == "cuda":
        return str(torch.cuda.get_device_name(device))
    if device.type != "cpu":
        return device.type
    name = torch.cpu.get_capabilities().get("cpu_name") or platform.machine()
    return f"{name} ({torch.backends.cpu.get_cpu_capability()})"
