"""A recipe: everything that decides a model, in one TOML file. docs/recipes.md lists the keys."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace

import wsdmeta_models
from wsdmeta.errors import WsdmetaError
from wsdmeta.spec.kinds import convert_holder
from wsdmeta.spec.manifest import GRAPH, check_version, read_manifest
from wsdmeta.spec.settings import (
    Budgets,
    Count,
    EncoderSettings,
    MethodSettings,
    NotNegative,
    Partner,
    Positive,
    ProtoNetSettings,
    Settings,
    Share,
    TransformerSettings,
    Whole,
)

FORMAT_VERSION = 1
REMEDY = "See docs/recipes.md for the keys and their values."
Prose = Literal["wikipedia-leads", "craft", "openstax-economics"]
CorpusName = Literal[
    "noad",
    "wordnet",
    "gloss-corpus",
    "wiktionary",
    "twsi",
    "pseudowords",
    "wiktionary-definitions",
    Prose,
]
ADAPTING = {"steps": 360, "learning_rate": 3e-4, "validate_every": 120}
"""How to train the adapters of an exported model further, where the recipe does not say."""
AtLeastTwo = Annotated[int, msgspec.Meta(ge=2)]


class CorpusSettings(Settings, frozen=True, kw_only=True):
    """A labelled file, and how to read it."""

    file: str
    language: str = "en"
    encoding: str | None = None
    sheet: str | None = None
    columns: dict[str, str] = msgspec.field(default_factory=dict)
    pseudoword_share: Share = 0.8
    train_on_test_words: bool = False


class DataSettings(Settings, frozen=True, kw_only=True):
    episodes: str | None = None
    corpus: CorpusSettings | None = None
    sources: Annotated[dict[CorpusName, Positive], msgspec.Meta(min_length=1)] = msgspec.field(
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
    decay_biases: bool = True
    bfloat16: bool = True
    validate_every: Count = 250
    patience: Count = 3
    checkpoint_every: Count = 50


class TopicGraphSettings(Settings, frozen=True, kw_only=True):
    weight_step: NotNegative = 0.0
    embedding_step: NotNegative = 0.0


class TopicSettings(Settings, frozen=True, kw_only=True):
    teacher: str | None = None
    revision: str | None = None
    texts: AtLeastTwo = 8000
    weight: Positive = 0.35
    term_weight: Positive | None = None
    graph: TopicGraphSettings | None = None


class ExportSettings(Settings, frozen=True, kw_only=True):
    window: Count = 48
    budgets: Budgets = ()
    trained_share: Share = 1.0
    weight_step: NotNegative = 0.0
    embedding_step: NotNegative = 0.0
    packing: Literal["plain", "compressed", "difference"] = "plain"
    nearest_share: Share = 0.25
    term_case_weight: NotNegative = 0.0
    partner: Partner | None = None
    topic: TopicSettings | None = None


class Recipe(Settings, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    seed: Whole = 0
    start: str | None = None
    encoder: EncoderSettings
    method: MethodSettings = ProtoNetSettings()
    data: DataSettings = DataSettings()
    training: TrainingSettings = TrainingSettings()
    export: ExportSettings = ExportSettings()


def read_recipe(path: Path) -> Recipe:
    values, source = read_toml(path, FORMAT_VERSION, REMEDY)
    if exported := exported_start(values.get("start"), path.parent):
        values = _with_settings_of(exported, values)
    encoder = values.get("encoder")
    if "distillation" in values or (isinstance(encoder, dict) and encoder.get("kind") == "readers"):
        remedy = "Train a transformer, and narrow it with `budgets` under [export]."
        raise WsdmetaError("readers can no longer be trained.", remedy, path)
    recipe = convert_holder(values, Recipe, path, source, REMEDY)
    topic = recipe.export.topic
    if recipe.export.partner and (not topic or topic.teacher):
        remedy = "Under [export.topic], give the topic's `weight` and no `teacher`."
        raise WsdmetaError("a model with a partner takes the partner's topic.", remedy, path)
    if topic and topic.graph and not topic.teacher:
        remedy = "Name a sentence encoder as `teacher` under [export.topic], or remove `graph`."
        raise WsdmetaError("the topic graph is made from the topic's teacher.", remedy, path)
    return located(recipe, path.parent)


def exported_start(start: object, folder: Path = Path()) -> Path | None:
    """The shipped or exported model that a recipe in `folder` starts from, if it names one."""
    if not isinstance(start, str):
        return None
    if start in wsdmeta_models.NAMES:
        return wsdmeta_models.FOLDER / start
    if (folder / start / GRAPH).is_file():
        return folder / start
    return None


def _with_settings_of(exported: Path, values: dict[str, Any]) -> dict[str, Any]:
    """The recipe's values, with the exported model's own for the keys that it leaves out."""
    manifest = read_manifest(exported)
    if not isinstance(manifest.encoder, TransformerSettings):
        remedy = "Start from a transformer, such as default."
        raise WsdmetaError("training cannot start from exported readers.", remedy, exported)
    defaults = {
        "encoder": msgspec.to_builtins(manifest.encoder),
        "method": msgspec.to_builtins(manifest.method),
        "training": ADAPTING if manifest.encoder.adapter_rank else {},
        "export": {"window": manifest.encoder.window, "budgets": manifest.budgets},
    }
    merged = dict(values)
    for name, table in defaults.items():
        own = values.get(name, {})
        if isinstance(own, dict) and own.get("kind") in (None, table.get("kind")):
            merged[name] = table | own
    return merged


def located(recipe: Recipe, folder: Path) -> Recipe:
    """The recipe with its paths, which are relative to `folder`, made absolute."""
    encoder = replace(recipe.encoder, base=_located_base(recipe.encoder.base, folder))
    data = replace(
        recipe.data,
        tasks=[_located_task(name, folder) for name in recipe.data.tasks],
        validation_task=_located_task(recipe.data.validation_task, folder),
    )
    if data.episodes:
        data = replace(data, episodes=str((folder / data.episodes).resolve()))
    if data.corpus:
        corpus = replace(data.corpus, file=os.path.abspath(folder / data.corpus.file))
        data = replace(data, corpus=corpus)
    start = recipe.start
    if start and start not in wsdmeta_models.NAMES:
        start = os.path.abspath(folder / start)
    return replace(recipe, start=start, encoder=encoder, data=data)


def _located_base(name: str, folder: Path) -> str:
    """A name that is no file or folder names something to download."""
    return os.path.abspath(folder / name) if (folder / name).exists() else name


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
