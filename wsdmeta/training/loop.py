"""The meta-training loop, shared by every encoder and method."""

import math
import pickle
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any

import torch
from msgspec.structs import replace
from torch import Tensor
from torch.utils.data import DataLoader

from wsdmeta.encoders.devices import bfloat16_mode, choose_device, has_bfloat16
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Episode, Example
from wsdmeta.methods.base import Method
from wsdmeta.methods.checkpoint import build_method, load_weights, save_checkpoint
from wsdmeta.metrics import episode_f1
from wsdmeta.progress import Report, silent
from wsdmeta.spec.manifest import CONFIG
from wsdmeta.spec.pieces import Pieces
from wsdmeta.system.cores import available_cores
from wsdmeta.system.files import require_vacant
from wsdmeta.training.corpora import TrainingCorpora
from wsdmeta.training.curriculum import Curriculum, load_curriculum
from wsdmeta.training.origin import keep_origin, start_from_export
from wsdmeta.training.recipe import Recipe, TrainingSettings, exported_start, read_recipe
from wsdmeta.training.state import (
    HISTORY,
    STATE,
    History,
    Validation,
    load_state,
    read_history,
    save_state,
    write_history,
)

DRAWING_WORKERS = 8
KEPT_WINDOWS = 1_000_000
START = "start"
"""The subfolder in which a recipe's `start` is trained, if that is a recipe too."""


@dataclass(frozen=True)
class Batch:
    """A step's episodes, their examples' windows, and a seed for its dropout."""

    episodes: Sequence[Episode]
    windows: dict[Example, Pieces]
    seed: int


def meta_train(
    recipe: Recipe,
    output: Path,
    *,
    data: Path | None = None,
    device: str = "auto",
    report: Report = silent,
) -> History:
    """Meta-train into `output`, which always holds the best model validated so far.

    Called again on the same folder, it goes on from the last checkpoint. Each step's episodes and
    dropout depend on the seed and the step alone, so a resumed run repeats an unbroken one.
    """
    torch_device = choose_device(device)
    return _train(open_run(recipe, output), output, TrainingCorpora(data), torch_device, report)


def _train(
    history: History, output: Path, sources: TrainingCorpora, device: torch.device, report: Report
) -> History:
    recipe = history.recipe
    if history.finished and (output / CONFIG).exists():
        write_history(output / HISTORY, history)  # the export settings may have changed
        return history
    report("Reading the corpora", 0, None)
    curriculum = load_curriculum(recipe, sources)

    exported = exported_start(recipe.start)
    start = Path(recipe.start) if recipe.start and not exported else None
    if start and not start.is_dir():  # it is a recipe, which is trained first
        earlier = open_run(read_recipe(start), output / START)
        write_history(output / HISTORY, history)  # marks the folder as this run's
        start = output / START
        _train(earlier, start, sources, device, report)
    report("Loading the encoder", 0, None)
    method = build_method(recipe.encoder, recipe.method, recipe.seed).to(device)
    if recipe.start:
        write_history(output / HISTORY, history)  # marks the folder as this run's
    if exported:
        start_from_export(method.encoder, exported, output, report)
    elif start:
        load_weights(method, start)
        if method.encoder.origin:
            keep_origin(method.encoder.origin, output, report)
    return finish_run(method, curriculum, history, output, report)


def finish_run(
    method: Method,
    curriculum: Curriculum,
    history: History,
    output: Path,
    report: Report,
) -> History:
    """Take the steps that remain. `method` is newly built, and `history` is from `open_run`."""
    recipe = history.recipe
    settings = history.recipe.training
    if not settings.steps:
        write_history(output / HISTORY, history)
        save_checkpoint(method, output)
    if history.finished:
        return history
    low_precision = _in_bfloat16(settings, method.device)
    precision = bfloat16_mode(method.device, low_precision)
    if low_precision:
        _round_frozen_weights(method)
    method.begin(curriculum.labels, recipe.seed)
    optimizer = _optimizer(method, settings)
    if (output / STATE).exists():
        history = replace(load_state(output / STATE, method, optimizer), recipe=recipe)
    if method.encoder.origin and not history.validations:  # to show whether training helps at all
        report("Validating", 0, settings.steps)
        _validate(method, curriculum, history, precision)
        save_checkpoint(method, output)
    write_history(output / HISTORY, history)
    batches = _batches(method, curriculum, history)
    while not history.finished:
        loss = _step(method, optimizer, batches, history, precision)
        if history.step % settings.validate_every == 0 or history.finished:
            report("Validating", history.step, settings.steps)
            _validate(method, curriculum, history, precision)
            if history.best is history.validations[-1]:
                save_checkpoint(method, output)
        if history.step % settings.checkpoint_every == 0 and not history.finished:
            save_state(output / STATE, method, optimizer, history)
            write_history(output / HISTORY, history)
        best = f", best F1 {history.best.f1:.3f}" if history.best else ""
        report(f"Training: loss {loss:.2f}{best}", history.step, settings.steps)
    write_history(output / HISTORY, history)
    (output / STATE).unlink(missing_ok=True)
    return history


def open_run(recipe: Recipe, output: Path) -> History:
    """The history of the finished run in `output`, or else an empty one."""
    path = output / HISTORY
    if not path.is_file():
        require_vacant(output)
        return History(recipe)
    history = read_history(path)
    if replace(history.recipe, export=recipe.export) != recipe:
        raise WsdmetaError(
            "this folder holds a run of a different recipe.",
            f"Train into a new folder, or go back to the settings in {HISTORY}.",
            output,
        )
    # An unfinished run goes on from its state file, which has a history of its own.
    return replace(history, recipe=recipe) if history.finished else History(recipe)


def _in_bfloat16(settings: TrainingSettings, device: torch.device) -> bool:
    return settings.bfloat16 and has_bfloat16(device)


def _batches(method: Method, curriculum: Curriculum, history: History) -> Iterator[Batch]:
    """Each remaining step's batch. Drawing reads no weights, so another process can draw ahead."""
    cut = lru_cache(KEPT_WINDOWS)(method.encoder.cut)

    def draw(step: Any) -> Batch:
        rng = Random(f"{history.recipe.seed}/{step}")
        episodes = curriculum.sample_step(rng, step, history.recipe.training.episodes_per_step)
        examples = [example for e in episodes for example in e.support + e.query]
        return Batch(episodes, {example: cut(example) for example in examples}, rng.getrandbits(63))

    steps: Any = range(history.step, history.recipe.training.steps)
    # A GPU learns faster than one core can tokenise. Only forked workers can share the corpora.
    if method.device.type != "cuda" or sys.platform != "linux":
        return map(draw, steps)
    loader = DataLoader(
        steps,
        batch_size=None,
        # As bytes, since sharing each small tensor with a worker takes longer than copying it.
        collate_fn=lambda step: pickle.dumps(draw(step)),
        num_workers=min(available_cores(), DRAWING_WORKERS),
        multiprocessing_context="fork",
    )
    return map(pickle.loads, loader)


def _validate(
    method: Method, curriculum: Curriculum, history: History, precision: torch.autocast
) -> None:
    """Score the validation episodes, and add the result to `history`."""
    with precision:
        predicted = method.eval().predict(curriculum.validation)
    f1 = episode_f1(curriculum.validation, predicted)
    history.validations.append(Validation(history.step, f1))


def _round_frozen_weights(method: Method) -> None:
    """Keep frozen matrices in bfloat16, or autocast would convert them again at every call."""
    for parameter in method.parameters():
        if not parameter.requires_grad and parameter.dim() > 1:
            parameter.data = parameter.data.bfloat16()


def _optimizer(method: Method, settings: TrainingSettings) -> torch.optim.Optimizer:
    weights = list(method.trainable().values())
    if not weights:
        raise WsdmetaError("every layer is frozen, so nothing can train.", "Lower frozen_layers.")
    groups: list[dict[str, Any]] = [{"params": weights}]
    if not settings.decay_biases:
        groups = [
            {"params": [weight for weight in weights if weight.dim() > 1]},
            {"params": [weight for weight in weights if weight.dim() <= 1], "weight_decay": 0.0},
        ]
    return torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)


def learning_rate(step: int, settings: TrainingSettings) -> float:
    """The rate at `step`. It rises linearly over the warm-up, and then follows the schedule."""
    warmup = settings.warmup * settings.steps
    if settings.warmup_steps is not None:
        warmup = settings.warmup_steps
    if step < warmup:
        return settings.learning_rate * min(1, (step + 1) / warmup)
    if settings.schedule == "linear":
        return settings.learning_rate * (settings.steps - step) / (settings.steps - warmup)
    if settings.schedule == "halving":
        return settings.learning_rate * 0.5 ** (step // settings.halve_every)
    return settings.learning_rate


def _step(
    method: Method,
    optimizer: torch.optim.Optimizer,
    batches: Iterator[Batch],
    history: History,
    precision: torch.autocast,
) -> float:
    """Update the weights from the next batch, and advance `history`. Returns the loss."""
    began = time.perf_counter()
    device = method.device
    batch = next(batches)
    method.encoder.windows = batch.windows
    # Dropout can only draw from torch's global generator; the caller's state is put back.
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        torch.manual_seed(batch.seed)
        method.train()
        for episodes in method.updates(batch.episodes):
            loss = _update(optimizer, _losses(method, episodes, precision), history)
    history.step += 1
    history.seconds += time.perf_counter() - began
    return loss


def _losses(
    method: Method, episodes: Sequence[Episode], precision: torch.autocast
) -> Iterator[Tensor]:
    """An update's loss, in parts. Each is differentiated before the next is computed."""
    groups = [[episode] for episode in episodes] if method.one_at_a_time else [episodes]
    for group in groups:
        with precision:
            loss = method.loss(group) / len(groups)
        yield loss


def _update(optimizer: torch.optim.Optimizer, losses: Iterator[Tensor], history: History) -> float:
    """Descend once on the sum of `losses`, and return that sum."""
    settings = history.recipe.training
    optimizer.zero_grad()
    total = 0.0
    for loss in losses:
        torch.autograd.backward(loss)
        total += loss.item()
    if not math.isfinite(total):
        raise WsdmetaError(
            f"the loss stopped being a number at step {history.step + 1}.",
            "Lower the learning rates and train into a new folder.",
        )
    if settings.clip:
        weights = [weight for group in optimizer.param_groups for weight in group["params"]]
        torch.nn.utils.clip_grad_norm_(weights, settings.clip)
    for group in optimizer.param_groups:
        group["lr"] = learning_rate(history.step, settings)
    optimizer.step()
    return total
