"""All that a killed run needs to go on, in one file so that its parts always agree."""

import json
from pathlib import Path
from typing import Any

import msgspec
import torch

from wsdmeta.errors import WsdmetaError
from wsdmeta.methods.base import Method
from wsdmeta.methods.checkpoint import read_tensors, restore, write_tensors
from wsdmeta.spec.kinds import convert_holder
from wsdmeta.spec.manifest import check_version, require_same
from wsdmeta.system.files import write_text
from wsdmeta.training.recipe import Recipe

FORMAT_VERSION = 1
STATE = "resume.safetensors"
HISTORY = "history.json"


class Validation(msgspec.Struct, frozen=True):
    step: int
    f1: float


class History(msgspec.Struct):
    """How a run has gone. `seconds` counts training steps alone."""

    recipe: Recipe
    step: int = 0
    seconds: float = 0.0
    validations: list[Validation] = []
    format_version: int = FORMAT_VERSION

    @property
    def best(self) -> Validation | None:
        """None before the first validation, and in a run of no steps."""
        return max(self.validations, key=lambda validation: validation.f1, default=None)

    @property
    def episodes_a_second(self) -> float:
        """How fast it has trained so far."""
        episodes = self.step * self.recipe.training.episodes_per_step
        return episodes / self.seconds if self.seconds else 0.0

    @property
    def finished(self) -> bool:
        """Whether the run has taken all its steps, or has stopped improving."""
        settings = self.recipe.training
        best = self.best
        since_best = [v for v in self.validations if best and v.step > best.step]
        return self.step >= settings.steps or len(since_best) >= settings.patience


def save_state(path: Path, method: Method, optimizer: torch.optim.Optimizer, run: History) -> None:
    tensors = {f"weights/{name}": tensor for name, tensor in method.trainable().items()}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in moments.items()}
    notes = {
        "history": msgspec.json.encode(run).decode(),
        "base_sha256": method.encoder.base_fingerprint,
    }
    write_tensors(path, tensors, notes)


def load_state(path: Path, method: Method, optimizer: torch.optim.Optimizer) -> History:
    """Restore the weights and the optimizer in place, and return the history up to then."""
    tensors, notes = read_tensors(path)
    base = method.encoder.base_fingerprint
    require_same("base model", base, notes.get("base_sha256", "unknown"), path.parent)
    weights = {}
    state = optimizer.state_dict()
    for key, tensor in tensors.items():
        kind, _, name = key.partition("/")
        if kind == "weights":
            weights[name] = tensor
        else:
            index, moment = name.split("/")
            state["state"].setdefault(int(index), {})[moment] = tensor
    restore(method.trainable(), weights, path)
    optimizer.load_state_dict(state)
    return _parse_history(notes.get("history", ""), path)


def write_history(path: Path, history: History) -> None:
    write_text(path, msgspec.json.format(msgspec.json.encode(history)).decode() + "\n")


def read_history(path: Path) -> History:
    return _parse_history(path.read_text(encoding="utf-8", errors="replace"), path)


def _parse_history(source: str, path: Path) -> History:
    remedy = "Train into a new folder."
    try:
        values = json.loads(source)
        check_version(values, FORMAT_VERSION, path)
        recipe = convert_holder(
            _without_distillation(values["recipe"]), Recipe, path, source, remedy
        )
        return msgspec.convert(values | {"recipe": recipe}, History)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise WsdmetaError("this record of a run is damaged.", remedy, path) from error


def _without_distillation(recipe: dict[str, Any]) -> dict[str, Any]:
    """Stored recipes have this key. Of its table, only an export's topic graph needs anything."""
    table = recipe.pop("distillation", None)
    if table and (topic := recipe["export"]["topic"]):
        topic.update(teacher=table["topic_teacher"], revision=table["topic_revision"])
    return recipe
