"""WordNet 3.0's senses, with their definitions and example sentences."""

import hashlib
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import msgspec

from wsdmeta.datasets.locations import locate_nltk
from wsdmeta.datasets.tagged_sentences import DAMAGED, Glosses, Uses, find_lemma
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example

DATA_FILES = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
LETTERS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "s"}
QUOTATION = re.compile(r'"([^"]+)"')
FIRST_QUOTATION = re.compile(r'[;:]\s*"')
POINTER = re.compile(r" (\d{8}) ([nvasr]) [0-9a-f]{4}")
POSITION = re.compile(r"\((a|p|ip)\)")
"""Where an adjective may stand. Data files and SemCor's keys have it, and the sense index not."""


class Entry(msgspec.Struct, frozen=True, gc=False):
    """One sense of one lemma.

    Attributes:
        row: its place in the sorted sense index.
        synset: its synset's number.
        number: its place among the lemma's senses of that part of speech, commonest first.
        synonyms: the synset's words, with spaces.
    """

    key: str
    row: int
    synset: int
    number: int
    synonyms: list[str]
    gloss: str

    @property
    def lemma(self) -> str:
        return self.key.partition("%")[0].replace("_", " ")

    @property
    def kind(self) -> str:
        """The key's digit for the part of speech, as in `DATA_FILES`."""
        return self.key.partition("%")[2][0]

    @property
    def pos(self) -> str:
        """n, v, a or r. A satellite counts as an adjective."""
        return LETTERS[self.kind].replace("s", "a")

    @property
    def offset(self) -> int:
        """Of its synset, in the data file of its part of speech."""
        return self.synset // 4

    @property
    def definition(self) -> str:
        """As NLTK gives it."""
        return re.sub(r'".*?"', "", self.gloss).strip().strip("; ")

    @property
    def sentences(self) -> list[str]:
        return QUOTATION.findall(self.gloss)

    @property
    def as_definition(self) -> Example:
        return Example.of_definition(self.lemma, FIRST_QUOTATION.split(self.gloss)[0], self.key)


def standard_key(key: str) -> str:
    """A sense key as the sense index has it. Corpora often give satellites the digit 3, not 5."""
    lemma, mark, sense = POSITION.sub("", key).partition("%")
    if sense.startswith("3:") and not sense.endswith("::"):
        sense = "5" + sense[1:]
    return lemma + mark + sense


def read_wordnet(data: Path | None = None) -> Glosses:
    """Every sense of every lemma that has several.

    A synset's sentence goes to each of its lemmas that occurs in it.
    """
    senses: dict[str, list[Entry]] = defaultdict(list)
    for entry in Database(locate_nltk(data, "wordnet")):
        senses[entry.lemma].append(entry)
    glosses = Glosses({}, {})
    for lemma, entries in senses.items():
        if len(entries) > 1:
            glosses.definitions[lemma] = [entry.as_definition for entry in entries]
            glosses.sentences[lemma] = [use for entry in entries for use in _uses(entry)]
    return glosses


def _uses(entry: Entry) -> Iterator[Example]:
    """The synset's example sentences that hold the entry's own lemma."""
    for text in entry.sentences:
        if span := find_lemma(entry.lemma, text):
            yield Example(text, span, entry.key)


def noun_definitions(data: Path | None = None) -> Uses:
    """The definitions of every noun, whether or not it has several senses."""
    nouns: Uses = defaultdict(list)
    for entry in Database(locate_nltk(data, "wordnet")):
        if entry.kind == "1":
            nouns[entry.lemma].append(entry.as_definition)
    return dict(nouns)


class Database:
    """WordNet's folder, or NLTK's zip of it, in memory."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._reading():
            root = path if path.is_dir() else zipfile.Path(path, "wordnet/")
            names = set(DATA_FILES.values())
            self._synsets = {name: (root / f"data.{name}").read_bytes() for name in names}
            self._senses = sorted((root / "index.sense").read_text(encoding="utf-8").splitlines())

    def __iter__(self) -> Iterator[Entry]:
        return map(self._entry, range(len(self._senses)))

    @cached_property
    def checksum(self) -> str:
        """Of the sense index, which tells one version of WordNet from another."""
        return hashlib.sha256("\n".join(self._senses).encode()).hexdigest()

    def related_synsets(self, entry: Entry) -> set[int]:
        """Those that its synset points to: broader, narrower, derived, opposite and so on."""
        with self._reading():
            pointers = POINTER.findall(self._synset(entry.key, entry.offset)[0])
        return {_synset_number(int(offset), pos) for offset, pos in pointers} - {entry.synset}

    def _entry(self, row: int) -> Entry:
        with self._reading():
            key, *numbers = self._senses[row].split()
            offset, number, _ = map(int, numbers)
            head, gloss = self._synset(key, offset)
            synset = _synset_number(offset, LETTERS[key.partition("%")[2][0]])
            return Entry(key, row, synset, number, _synonyms(head), gloss.strip())

    def _synset(self, key: str, offset: int) -> list[str]:
        """Its line in a data file, cut in two where the gloss starts."""
        content = self._synsets[DATA_FILES[key.partition("%")[2][0]]]
        return content[offset : content.index(b"\n", offset)].decode().split("|", 1)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, LookupError, ValueError, zipfile.BadZipFile, zlib.error) as error:
            cause = f"this is not a whole WordNet ({error})."
            raise WsdmetaError(cause, DAMAGED, self._path) from error


def _synset_number(offset: int, pos: str) -> int:
    """Offsets repeat from one data file to the next, and this does not."""
    return 4 * offset + "nvar".index(pos.replace("s", "a"))


def _synonyms(synset: str) -> list[str]:
    """A synset's line has three fields, a count in hexadecimal, and each word with its id."""
    _, _, _, count, rest = synset.split(" ", 4)
    fields = 2 * int(count, 16)
    words = rest.split(" ", fields)[:fields:2]
    return [POSITION.sub("", word).replace("_", " ") for word in words]
