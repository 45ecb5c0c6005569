"""ELMo's official files: options in JSON and weights in HDF5."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import h5py
import msgspec
import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.progress import silent
from wsdmeta.spec.settings import Count, Positive, Whole
from wsdmeta.system.download import download
from wsdmeta.system.files import cache_folder, sha256, writing

HOME = "https://s3-us-west-2.amazonaws.com/allennlp/models/elmo"
OFFICIAL = (
    "2x1024_128_2048cnn_1xhighway",
    "2x2048_256_2048cnn_1xhighway",
    "2x4096_512_2048cnn_2xhighway",
    "2x4096_512_2048cnn_2xhighway_5.5B",
)
CHARACTERS = 261
REMEDY = "Use an options file and the weights file that was published with it."


class Embedding(msgspec.Struct):
    dim: Count


class CharacterOptions(msgspec.Struct):
    embedding: Embedding
    filters: list[tuple[Count, Count]]
    n_highway: Whole
    activation: Literal["relu", "tanh"]
    max_characters_per_token: Count


class LstmOptions(msgspec.Struct):
    dim: Count
    projection_dim: Count
    n_layers: Count
    use_skip_connections: bool
    cell_clip: Positive | None = None
    proj_clip: Positive | None = None


class Options(msgspec.Struct):
    char_cnn: CharacterOptions
    lstm: LstmOptions


@dataclass(frozen=True)
class ElmoFiles:
    options: Options
    weights: dict[str, NDArray[np.float32]]
    fingerprint: str
    title: str


def cell_path(direction: int, layer: int) -> str:
    return f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"


def shapes(options: Options) -> dict[str, tuple[int, ...]]:
    """Every dataset that the options call for."""
    cnn = options.char_cnn
    cell = options.lstm.dim
    width = options.lstm.projection_dim
    filters = sum(count for _, count in cnn.filters)
    found: dict[str, tuple[int, ...]] = {
        "char_embed": (CHARACTERS, cnn.embedding.dim),
        "CNN_proj/b_proj": (width,),
        "CNN_proj/W_proj": (filters, width),
    }
    for i, (span, count) in enumerate(cnn.filters):
        found[f"CNN/W_cnn_{i}"] = 1, span, cnn.embedding.dim, count
        found[f"CNN/b_cnn_{i}"] = (count,)
    for k in range(cnn.n_highway):
        for gate in ("carry", "transform"):
            found[f"CNN_high_{k}/W_{gate}"] = filters, filters
            found[f"CNN_high_{k}/b_{gate}"] = (filters,)
    for direction in range(2):
        for layer in range(options.lstm.n_layers):
            path = cell_path(direction, layer)
            found[f"{path}/W_0"] = 2 * width, 4 * cell
            found[f"{path}/B"] = (4 * cell,)
            found[f"{path}/W_P_0"] = cell, width
    return found


def read_elmo(base: str) -> ElmoFiles:
    """`base` is a folder that holds the two files, or the id of an official model to download."""
    folder = _download(base) if base in OFFICIAL and not Path(base).is_dir() else Path(base)
    options_file = _only_file(folder, "options.json")
    weights_file = _only_file(folder, "weights.hdf5")
    try:
        options = msgspec.json.decode(options_file.read_text("utf-8-sig"), type=Options)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        cause = f"these are not ELMo's options: {error}."
        raise WsdmetaError(cause, REMEDY, options_file) from error
    weights = {}
    try:
        with h5py.File(weights_file, "r") as file:
            for name, shape in shapes(options).items():
                found = getattr(file.get(name), "shape", "none")
                if found != shape:
                    cause = f"the options call for {name} of shape {shape}, but it has {found}."
                    raise WsdmetaError(cause, REMEDY, weights_file)
                weights[name] = file[name][()].astype(np.float32, copy=False)
    except OSError as error:
        cause = f"this is not a whole HDF5 file: {error}."
        raise WsdmetaError(cause, REMEDY, weights_file) from error
    fingerprint = hashlib.sha256(sha256(weights_file).encode() + msgspec.json.encode(options))
    return ElmoFiles(options, weights, fingerprint.hexdigest(), weights_file.name)


def _only_file(folder: Path, ending: str) -> Path:
    """The one file in the folder whose name ends so. Hidden files do not count."""
    paths = sorted(folder.glob(f"[!.]*{ending}")) or sorted(folder.glob(ending))
    if len(paths) != 1:
        raise WsdmetaError(
            f"{quoted(str(folder), 200)} needs one file named *{ending}, and has {len(paths)}.",
            f"Name a folder that holds one ELMo model, or one to download: {', '.join(OFFICIAL)}.",
        )
    return paths[0]


def _download(name: str) -> Path:
    folder = cache_folder() / "elmo" / name
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    remedy = "Get ELMo's two files by hand, and name their folder."
    with FileLock(folder / "lock"):
        for ending, is_whole in (("options.json", _is_json), ("weights.hdf5", _is_hdf5)):
            path = folder / f"elmo_{name}_{ending}"
            if not path.exists():
                part = path.with_suffix(".part")
                download(f"{HOME}/{name}/{path.name}", part, is_whole, remedy, "", silent)
                part.replace(path)
    return folder


def _is_json(path: Path) -> bool:
    try:
        return bool(msgspec.json.decode(path.read_bytes()))
    except (OSError, msgspec.DecodeError):
        return False


def _is_hdf5(path: Path) -> bool:
    try:
        h5py.File(path, "r").close()  # which checks the length
    except OSError:
        return False
    return True
