"""One cell: train by its recipe, then test the best checkpoint."""

import hashlib
import json
import platform
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from importlib.metadata import version
from pathlib import Path
from random import Random
from statistics import fmean

import torch

from wsdmeta import __version__
from wsdmeta.datasets.splits import Split
from wsdmeta.encoders.base import Encoder
from wsdmeta.encoders.caches import DiskCache
from wsdmeta.example import Episode
from wsdmeta.methods.base import Method
from wsdmeta.methods.checkpoint import build_method, load_weights
from wsdmeta.metrics import macro_f1
from wsdmeta.progress import Report
from wsdmeta.reproduction.profile import Cell, Profile
from wsdmeta.reproduction.records import Record, portable_settings
from wsdmeta.system.files import write_text
from wsdmeta.training.curriculum import Curriculum, evenly_spaced, paper_curriculum, paper_episodes
from wsdmeta.training.loop import finish_run, open_run
from wsdmeta.training.recipe import Recipe

TEST_BATCH, CACHE_BATCH = 16, 128
LIBRARIES = ("torch", "transformers", "numpy")


def model_folder(output: Path, cell: Cell) -> Path:
    return output / "models" / str(cell.key)


def run_cell(
    cell: Cell, profile: Profile, split: Split, output: Path, device: torch.device, report: Report
) -> Record:
    recipe, folder = cell.recipe, model_folder(output, cell)
    history, curriculum = open_run(recipe, folder), paper_curriculum(recipe, split)
    episodes = evenly_spaced(paper_episodes(recipe.data, split, "test"), profile.test_episodes)
    method = build_method(recipe.encoder, recipe.method, recipe.seed).to(device)
    with ExitStack() as stack:
        if cache := open_disk_cache(method.encoder, output):
            method.encoder.cache = stack.enter_context(closing(cache))
            if recipe.method.kind != "majority":
                fill_cache(method.encoder, cache, _all(recipe, curriculum, episodes), report)
        history = finish_run(method, curriculum, history, folder, report)
        if recipe.training.bfloat16:  # training rounded the frozen weights
            cached = method.encoder.cache
            method = build_method(recipe.encoder, recipe.method, recipe.seed).to(device)
            method.encoder.cache = cached
        load_weights(method, folder)
        began = time.perf_counter()
        predicted = _predict(method.eval(), episodes, report)
    _write_predictions(output / "predictions" / f"{cell.key}.jsonl", episodes, predicted)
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
        settings=portable_settings(recipe, profile.test_episodes),
        versions={"wsdmeta": __version__, "python": platform.python_version()}
        | {name: version(name) for name in LIBRARIES},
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


def open_disk_cache(encoder: Encoder, output: Path, purpose: str = "") -> DiskCache | None:
    if not encoder.frozen_identity:
        return None
    name = hashlib.sha256((encoder.frozen_identity + purpose).encode()).hexdigest()[:16]
    return DiskCache(output / "cache" / f"{name}.sqlite")


def _all(recipe: Recipe, curriculum: Curriculum, test: list[Episode]) -> Iterator[Episode]:
    drawn = recipe.training.steps * recipe.training.episodes_per_step
    for number in range(min(drawn, recipe.data.train_episodes)):
        yield curriculum.sample(Random(0), number)
    yield from test + (curriculum.validation if drawn else [])


@torch.no_grad()
def fill_cache(
    encoder: Encoder, cache: DiskCache, episodes: Iterable[Episode], report: Report
) -> None:
    """Ahead of time, in order of length, the batches are larger and hardly padded."""
    examples = {x for episode in episodes for x in episode.support + episode.query}
    sequences = {encoder.cut(example).tokens for example in examples}
    missing = sorted(filter(cache.lacks, sequences), key=lambda tokens: (len(tokens), tokens))
    for first in range(0, len(missing), CACHE_BATCH):
        report("Running the frozen layers", first, len(missing))
        if batch := list(filter(cache.lacks, missing[first : first + CACHE_BATCH])):
            cache.put(dict(zip(batch, encoder.frozen_stage(batch), strict=True)))


def _predict(method: Method, episodes: Sequence[Episode], report: Report) -> list[list[str]]:
    predicted: list[list[str]] = []
    for first in range(0, len(episodes), TEST_BATCH):
        report("Testing", first, len(episodes))
        predicted += method.predict(episodes[first : first + TEST_BATCH])
    return predicted


def _write_predictions(
    path: Path, episodes: Sequence[Episode], predicted: Sequence[Sequence[str]]
) -> None:
    rows = (
        {"word": episode.name, "text": use.text, "start": use.span[0], "end": use.span[1]}
        | {"gold": use.label, "predicted": label}
        for episode, labels in zip(episodes, predicted, strict=True)
        for use, label in zip(episode.query, labels, strict=True)
        if use.span
    )
    write_text(path, "".join(json.dumps(row) + "\n" for row in rows))


def _device_name(device: torch.device) -> str:
    if device.type == "cuda":
        return str(torch.cuda.get_device_name(device))
    if device.type != "cpu":
        return device.type
    name = torch.cpu.get_capabilities().get("cpu_name") or platform.machine()
    return f"{name} ({torch.backends.cpu.get_cpu_capability()})"
