"""Tiny random weights in each learner's real format. They exercise the code and know nothing."""

import os
import string
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import h5py
import msgspec
import numpy as np
from filelock import FileLock
from msgspec.structs import replace

from wsdmeta.encoders import elmo_files
from wsdmeta.encoders.base import seeded
from wsdmeta.encoders.elmo_files import CharacterOptions, Embedding, LstmOptions, Options
from wsdmeta.encoders.words import WORD
from wsdmeta.errors import WsdmetaError
from wsdmeta.system.files import atomic_folder

FOLDER = "standins"
WIDTH = 16
VOCABULARY_SIZE = 3000
FILES = {"glove": "random-vectors.txt", "elmo": "random-bilm", "bert": "random-transformer"}
TINY_BILM = Options(
    CharacterOptions(
        embedding=Embedding(dim=4),
        filters=[(1, 8), (3, 24)],
        n_highway=1,
        activation="relu",
        max_characters_per_token=50,
    ),
    LstmOptions(
        dim=2 * WIDTH,
        projection_dim=WIDTH,
        n_layers=2,
        use_skip_connections=True,
        cell_clip=3,
        proj_clip=3,
    ),
)
FULL_SIZE_BILM = Options(
    replace(
        TINY_BILM.char_cnn,
        embedding=Embedding(dim=16),
        filters=[(1, 32), (2, 32), (3, 64), (4, 128), (5, 256), (6, 512), (7, 1024)],
        n_highway=2,
    ),
    replace(TINY_BILM.lstm, dim=4096, projection_dim=512),
)
"""The shapes of the ELMo that the WSD paper uses, for measuring what it costs."""


def paths(output: Path, profile: str, *, real_weights_given: bool) -> dict[str, str]:
    """Where each encoder's stand-in is, or will be once `write` has run."""
    if real_weights_given:
        remedy = "Use --profile cpu to run real weights."
        raise WsdmetaError(f"the {profile} profile runs only stand-ins.", remedy)
    return {encoder: os.path.abspath(output / FOLDER / name) for encoder, name in FILES.items()}


def write(output: Path, texts: Iterable[str]) -> None:
    """Write all three stand-ins unless they exist, with the commonest words of `texts`."""
    with FileLock(output / ".locks" / FOLDER):
        if not (output / FOLDER).exists():
            counts = Counter(word for text in texts for word in WORD.findall(text.lower()))
            words = [word for word, _ in counts.most_common(VOCABULARY_SIZE)]
            with atomic_folder(output / FOLDER) as folder:
                write_vectors(folder / FILES["glove"], words)
                write_bilm(folder / FILES["elmo"])
                write_transformer(folder / FILES["bert"], words)


def write_vectors(path: Path, words: Sequence[str]) -> None:
    rows = zip(words, np.random.default_rng(0).normal(size=(len(words), WIDTH)), strict=True)
    lines = (f"{word} {' '.join(f'{x:.4f}' for x in row)}\n" for word, row in rows)
    path.write_text("".join(lines), encoding="utf-8")


def write_bilm(folder: Path, options: Options = TINY_BILM) -> None:
    folder.mkdir()
    (folder / "options.json").write_bytes(msgspec.json.encode(options))
    rng = np.random.default_rng(0)
    deviation = options.lstm.projection_dim**-0.5
    with h5py.File(folder / "random-weights.hdf5", "w") as file:
        for name, shape in elmo_files.shapes(options).items():
            file[name] = rng.normal(0, deviation, shape).astype(np.float32)


def write_transformer(folder: Path, words: Sequence[str]) -> None:
    import transformers

    transformers.logging.disable_progress_bar()
    letters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters]
    pieces = list(dict.fromkeys(pieces + [f"##{letter}" for letter in letters]))
    transformers.BertTokenizer(vocab={p: n for n, p in enumerate(pieces)}).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=2 * WIDTH,
        intermediate_size=4 * WIDTH,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.1,
    )
    with seeded(0):
        transformers.BertModel(config).save_pretrained(folder)
