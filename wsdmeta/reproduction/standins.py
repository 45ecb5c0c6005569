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

from wsdmeta.encoders import elmo_files
from wsdmeta.encoders.base import seeded
from wsdmeta.encoders.words import WORD
from wsdmeta.errors import WsdmetaError
from wsdmeta.system.files import atomic_folder

FOLDER, WIDTH, WORDS = "standins", 16, 3000
FILES = {"glove": "random-vectors.txt", "elmo": "random-bilm", "bert": "random-transformer"}


def paths(output: Path, profile: str, *, real_weights_given: bool) -> dict[str, str]:
    if real_weights_given:
        remedy = "Use --profile cpu to run real weights."
        raise WsdmetaError(f"the {profile} profile runs only stand-ins.", remedy)
    return {encoder: os.path.abspath(output / FOLDER / name) for encoder, name in FILES.items()}


def write(output: Path, texts: Iterable[str]) -> None:
    with FileLock(output / ".locks" / FOLDER):
        if not (output / FOLDER).exists():
            counts = Counter(word for text in texts for word in WORD.findall(text.lower()))
            words = [word for word, _ in counts.most_common(WORDS)]
            with atomic_folder(output / FOLDER) as folder:
                write_vectors(folder / FILES["glove"], words)
                write_bilm(folder / FILES["elmo"])
                write_transformer(folder / FILES["bert"], words)


def write_vectors(path: Path, words: Sequence[str]) -> None:
    rows = zip(words, np.random.default_rng(0).normal(size=(len(words), WIDTH)), strict=True)
    lines = (f"{word} {' '.join(f'{x:.4f}' for x in row)}\n" for word, row in rows)
    path.write_text("".join(lines), encoding="utf-8")


def write_bilm(folder: Path) -> None:
    options = elmo_files.Options(
        elmo_files.CharacterOptions(elmo_files.Embedding(4), [(1, 8), (3, 24)], 1, "relu", 50),
        elmo_files.LstmOptions(2 * WIDTH, WIDTH, 2, True, 3, 3),
    )
    folder.mkdir()
    (folder / "options.json").write_bytes(msgspec.json.encode(options))
    rng = np.random.default_rng(0)
    with h5py.File(folder / "random-weights.hdf5", "w") as file:
        for name, shape in elmo_files.shapes(options).items():
            file[name] = rng.normal(0, 0.25, shape).astype(np.float32)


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
