"""A recipe: everything that decides a model, in one TOML file. docs/training.md lists the keys."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace

from wsdmeta.errors import WsdmetaError
from wsdmeta.spec.kinds import convert_holder
from wsdmeta.spec.manifest import check_version
from wsdmeta.spec.settings import (
    Count,
    EncoderSettings,
    MethodSettings,
    NotNegative,
    Positive,
    ProtoNetSettings,
    Settings,
    Share,
    Whole,
)

FORMAT_VERSION = 1
REMEDY = 'See "Recipes" in docs/training.md for the keys and their values.'
Source = Literal["noad", "wordnet", "pseudowords"]
AtLeastTwo = Annotated[int, msgspec.Meta(ge=2)]


class DataSettings(Settings, frozen=True, kw_only=True):
    episodes: str | None = None
    sources: Annotated[dict[Source, Positive], msgspec.Meta(min_length=1)] = msgspec.field(
        default_factory=lambda: {"noad": 1.0}
    )
    senses: AtLeastTwo = 4
    shots: AtLeastTwo = 3
    support_size: Count | None = None
    split_seed: Whole = 0
    overlap: bool = False
    train_episodes: Count = 10_000
    validation_episodes: Count | None = None
    tasks: list[str] = msgspec.field(default_factory=list)
    validation_task: str = "scitail"
    query_size: Count = 10
    label_pairs: bool = True
    examples_a_label: AtLeastTwo | None = None


class TrainingSettings(Settings, frozen=True, kw_only=True):
    steps: Whole = 1000
    episodes_per_step: Count = 6
    learning_rate: Positive = 5e-5
    warmup: Share = 0.05
    warmup_steps: Whole | None = None
    schedule: Literal["linear", "constant", "halving"] = "linear"
    halve_every: Count = 500
    clip: NotNegative = 1.0
    weight_decay: NotNegative = 0.0
    bfloat16: bool = True
    validate_every: Count = 250
    patience: Count = 3
    checkpoint_every: Count = 50


class TopicSettings(Settings, frozen=True, kw_only=True):
    teacher: str
    revision: str | None = None
    texts: AtLeastTwo = 8000
    weight: Positive = 0.35


class ExportSettings(Settings, frozen=True, kw_only=True):
    window: Count = 48
    trained_share: Share = 1.0
    weight_step: NotNegative = 0.0
    embedding_step: NotNegative = 0.0
    packing: Literal["plain", "compressed", "difference"] = "plain"
    nearest_share: Share = 0.25
    topic: TopicSettings | None = None


class Recipe(Settings, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    seed: Whole = 0
    encoder: EncoderSettings
    method: MethodSettings = ProtoNetSettings()
    data: DataSettings = DataSettings()
    training: TrainingSettings = TrainingSettings()
    export: ExportSettings = ExportSettings()


def read_recipe(path: Path) -> Recipe:
    values, source = read_toml(path, FORMAT_VERSION, REMEDY)
    return located(convert_holder(values, Recipe, path, source, REMEDY), path.parent)


def located(recipe: Recipe, folder: Path) -> Recipe:
    """The recipe with its paths, which are relative to `folder`, made absolute."""
    encoder = recipe.encoder
    if (folder / encoder.base).exists():  # otherwise it names something to download
        encoder = replace(encoder, base=os.path.abspath(folder / encoder.base))
    data = replace(
        recipe.data,
        tasks=[_located_task(name, folder) for name in recipe.data.tasks],
        validation_task=_located_task(recipe.data.validation_task, folder),
    )
    if data.episodes:
        data = replace(data, episodes=str((folder / data.episodes).resolve()))
    return replace(recipe, encoder=encoder, data=data)


def _located_task(name: str, folder: Path) -> str:
    """A name with an extension is a file; any other is that of a public task."""
    return os.path.abspath(folder / name) if Path(name).suffix else name


def read_toml(path: Path, newest: int, remedy: str) -> tuple[dict[str, Any], str]:
    """The values and the text of a recipe or profile, whose format version is `newest` at most."""
    try:
        source = path.read_text(encoding="utf-8-sig")
        values = tomllib.loads(source)
    except OSError as error:
        raise WsdmetaError(f"cannot read it: {error.strerror}.", "Check the path.", path) from error
    except (ValueError, RecursionError) as error:
        raise WsdmetaError(f"this is not valid TOML: {error}.", remedy, path) from error
    check_version(values, newest, path)
    return values, source
