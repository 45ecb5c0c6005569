"""The meta-training loop, shared by every encoder and method."""

import math
import time
from pathlib import Path
from random import Random

import torch
from msgspec.structs import replace

from wsdmeta.encoders.devices import choose_device, has_bfloat16
from wsdmeta.errors import WsdmetaError
from wsdmeta.methods.base import Method
from wsdmeta.methods.checkpoint import build_method, save_checkpoint
from wsdmeta.metrics import episode_f1
from wsdmeta.progress import Report, silent
from wsdmeta.spec.manifest import CONFIG
from wsdmeta.system.files import require_vacant
from wsdmeta.training.curriculum import Curriculum, load_curriculum
from wsdmeta.training.recipe import Recipe, TrainingSettings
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
    history = open_run(recipe, output)
    if history.finished and (output / CONFIG).exists():
        write_history(output / HISTORY, history)  # the export settings may have changed
        return history
    report("Reading the corpora", 0, None)
    curriculum = load_curriculum(recipe, data)
    report("Loading the encoder", 0, None)
    method = build_method(recipe.encoder, recipe.method, recipe.seed).to(torch_device)
    return finish_run(method, curriculum, history, output, report)


def finish_run(
    method: Method, curriculum: Curriculum, history: History, output: Path, report: Report
) -> History:
    """Take the steps that remain. `method` is newly built, and `history` is from `open_run`."""
    recipe = history.recipe
    settings = history.recipe.training
    if not settings.steps:
        write_history(output / HISTORY, history)
        save_checkpoint(method, output)
    if history.finished:
        return history
    low_precision = settings.bfloat16 and has_bfloat16(method.device)
    precision = torch.autocast(method.device.type, torch.bfloat16, enabled=low_precision)
    if low_precision:
        _round_frozen_weights(method)
    method.encoder.windows = {}  # examples come again in training, so their windows are kept
    method.begin(curriculum.labels, recipe.seed)
    optimizer = _optimizer(method, settings)
    if (output / STATE).exists():
        history = replace(load_state(output / STATE, method, optimizer), recipe=recipe)
    write_history(output / HISTORY, history)
    while not history.finished:
        loss = _step(method, optimizer, curriculum, history, precision)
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
    return torch.optim.AdamW(weights, weight_decay=settings.weight_decay, fused=True)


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
    curriculum: Curriculum,
    history: History,
    precision: torch.autocast,
) -> float:
    """Update the weights from one batch of episodes, and advance `history`. Returns the loss."""
    began = time.perf_counter()
    settings = history.recipe.training
    rng = Random(f"{history.recipe.seed}/{history.step}")
    count = settings.episodes_per_step
    device = method.device
    episodes = [curriculum.sample(rng, history.step * count + n) for n in range(count)]
    groups = [[episode] for episode in episodes] if method.one_at_a_time else [episodes]
    optimizer.zero_grad()
    total = 0.0
    # Dropout can only draw from torch's global generator; the caller's state is put back.
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        torch.manual_seed(rng.getrandbits(63))
        method.train()
        for group in groups:
            with precision:
                loss = method.loss(group) / len(groups)
            torch.autograd.backward(loss)
            total += loss.item()
    if not math.isfinite(total):
        raise WsdmetaError(
            f"the loss stopped being a number at step {history.step + 1}.",
            "Lower the learning rates and train into a new folder.",
        )
    (options,) = optimizer.param_groups
    if settings.clip:
        torch.nn.utils.clip_grad_norm_(options["params"], settings.clip)
    options["lr"] = learning_rate(history.step, settings)
    optimizer.step()
    history.step += 1
    history.seconds += time.perf_counter() - began
    return total
