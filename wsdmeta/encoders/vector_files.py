"""Word vectors as they are published: GloVe's text and zip files, and spaCy's packages."""

import codecs
import json
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wsdmeta.errors import WsdmetaError, quoted, where
from wsdmeta.system.download import hub_file
from wsdmeta.system.extras import require

OFFICIAL = "glove.840B.300d"
OFFICIAL_HOME = "stanfordnlp/glove"
LONGEST_LINE = 1 << 20
REMEDY = "Each line needs a word and then its numbers, separated by spaces, in UTF-8."
Rows = Iterator[tuple[Sequence[str], NDArray[np.float32]]]
"""Each vector, with the words that share it."""


@dataclass(frozen=True)
class VectorFile:
    path: Path
    title: str
    reader: Callable[[Path], Rows]

    @property
    def identity(self) -> str:
        """Changes when the file does, without reading gigabytes to find out."""
        status = self.path.stat()
        return f"{self.path.resolve()} {status.st_size} {status.st_mtime_ns}"

    def read(self) -> Rows:
        return self.reader(self.path)


def find_vector_file(base: str) -> VectorFile:
    path = Path(base)
    if base == OFFICIAL and not path.exists():
        remedy = "Check the network, or name a copy of the file, or a spaCy package, instead."
        path = hub_file(OFFICIAL_HOME, f"{OFFICIAL}.zip", None, f"{OFFICIAL}.zip", remedy)
    if path.is_file():
        return VectorFile(path, path.stem, _read_glove)
    if not path.is_dir() and base.isidentifier():
        package = find_spec(base)  # found, but never imported
        if package and package.origin:
            path = Path(package.origin).parent
    if found := sorted([*path.glob("vocab/vectors"), *path.glob("*/vocab/vectors")]):
        return VectorFile(found[0], _spacy_title(found[0].parent.parent), _read_spacy)
    raise WsdmetaError(
        f"there are no word vectors at {quoted(base, 200)}.",
        f"Name a GloVe .txt or .zip file, {OFFICIAL} to download that (2 GB), or a spaCy "
        "package or its folder (`python -m spacy download en_core_web_lg`).",
    )


def _read_glove(path: Path) -> Rows:
    try:
        if path.suffix.lower() != ".zip":
            with path.open("rb") as file:
                yield from _parse(iter(lambda: file.readline(LONGEST_LINE), b""), path)
            return
        with zipfile.ZipFile(path) as archive:
            names = [n for n in archive.namelist() if n.endswith(".txt") and "__MACOSX" not in n]
            if len(names) != 1:
                cause = f"it holds {len(names)} .txt files ({', '.join(names[:5])}), not one."
                raise WsdmetaError(cause, "Unpack the one that you want, and name that.", path)
            with archive.open(names[0]) as member:
                yield from _parse(iter(lambda: member.readline(LONGEST_LINE), b""), path)
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise WsdmetaError(f"cannot read it: {error}.", "Download it again.", path) from error


def _parse(lines: Iterable[bytes], path: Path) -> Rows:
    """Lines are split from the right, since a few of GloVe's words hold spaces."""
    width = 0
    for number, line in enumerate(lines, 1):
        if number == 1:
            line = line.removeprefix(codecs.BOM_UTF8)
        line = line.rstrip()
        if not line or (not width and _is_word2vec_header(line)):
            continue
        width = width or line.count(b" ")
        word, *numbers = line.rsplit(b" ", width)
        try:
            vector = np.array(numbers, np.float32)
            is_whole = width > 0 and len(vector) == width and not _ends_in_decimal(word)
            if not is_whole or not np.isfinite(vector).all():
                raise ValueError(word)
            yield [word.decode()], vector
        except ValueError as error:
            cause = f"this is not a word and {width or 'its'} numbers."
            raise WsdmetaError(cause, REMEDY, where(path, number)) from error


def _is_word2vec_header(line: bytes) -> bool:
    """word2vec's text format opens with two counts."""
    return len(line.split()) == 2 and line.replace(b" ", b"").isdigit()


def _ends_in_decimal(word: bytes) -> bool:
    """Whether the word has swallowed a number, because its line has one too many."""
    head, _, last = word.rpartition(b" ")
    return bool(head) and b"." in last and last.lstrip(b"-").replace(b".", b"", 1).isdigit()


def _spacy_title(folder: Path) -> str:
    try:
        meta = json.loads((folder / "meta.json").read_bytes())
        return f"spaCy {meta['lang']}_{meta['name']} {meta['version']} vectors"
    except (OSError, ValueError, LookupError, TypeError):
        return f"spaCy {folder.name} vectors"


def _read_spacy(vectors: Path) -> Rows:
    """Read with spaCy itself, since its keys are hashes for most words but fixed ids for some."""
    require("spacy", "converting a spaCy package's vectors")
    from spacy.vocab import Vocab

    try:
        vocabulary = Vocab().from_disk(vectors.parent, exclude=["lookups"])
    except Exception as error:  # each of its files has a reader with errors of its own
        cause = f"spaCy cannot read it: {error}."
        remedy = "Install the package again."
        raise WsdmetaError(cause, remedy, vectors.parent) from error
    words = defaultdict(list)
    for key, row in vocabulary.vectors.key2row.items():
        if key in vocabulary.strings:
            words[row].append(vocabulary.strings[key])
    for row in sorted(words):
        yield words[row], vocabulary.vectors.data[row]
