"""WordNet 3.0's senses, with their definitions and example sentences."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from wsdmeta.datasets.corpus import DAMAGED, Glosses, Uses, find_lemma
from wsdmeta.datasets.locations import locate_nltk
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example

DATA_FILES = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
QUOTATION = re.compile(r'"([^"]+)"')
FIRST_QUOTATION = re.compile(r'[;:]\s*"')
POSITION = re.compile(r"\((a|p|ip)\)")
"""Where an adjective may stand. Data files and SemCor's keys have it, and the sense index not."""


class Entry(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One sense of one lemma.

    Attributes:
        offset: of its synset, in the data file of its part of speech.
        number: its place among the lemma's senses of that part of speech, commonest first.
        tagged: how often WordNet's makers met it.
        synonyms: the synset's words, with spaces.
    """

    key: str
    offset: int
    number: int
    tagged: int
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
    for entry in read_entries(locate_nltk(data, "wordnet")):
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
    for entry in read_entries(locate_nltk(data, "wordnet")):
        if entry.kind == "1":
            nouns[entry.lemma].append(entry.as_definition)
    return dict(nouns)


def read_entries(path: Path) -> Iterator[Entry]:
    """Every sense in WordNet's folder, or in NLTK's zip of it."""
    try:
        root = path if path.is_dir() else zipfile.Path(path, "wordnet/")
        files = {name: (root / f"data.{name}").read_bytes() for name in set(DATA_FILES.values())}
        for line in (root / "index.sense").read_text(encoding="utf-8").splitlines():
            key, *numbers = line.split()
            offset, number, tagged = map(int, numbers)
            content = files[DATA_FILES[key.partition("%")[2][0]]]
            head, gloss = content[offset : content.index(b"\n", offset)].decode().split("|", 1)
            yield Entry(key, offset, number, tagged, _synonyms(head), gloss.strip())
    except (OSError, LookupError, ValueError, zipfile.BadZipFile) as error:
        raise WsdmetaError(f"this is not a whole WordNet ({error}).", DAMAGED, path) from error


def _synonyms(synset: str) -> list[str]:
    """A synset's line has three fields, a count in hexadecimal, and each word with its id."""
    _, _, _, count, rest = synset.split(" ", 4)
    fields = 2 * int(count, 16)
    words = rest.split(" ", fields)[:fields:2]
    return [POSITION.sub("", word).replace("_", " ") for word in words]
