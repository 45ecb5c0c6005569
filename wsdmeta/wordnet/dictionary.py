"""The built-in dictionary: WordNet's senses, with how often SemCor has each."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import msgspec
import numpy as np

import wsdmeta_models
from wsdmeta.datasets.wordnet import LETTERS, Entry
from wsdmeta.wordnet.shipped import Array, read_shipped

FORMAT_VERSION = 1
SHIPPED = wsdmeta_models.FOLDER / "dictionary.msgpack.zst"
RECENT_LEMMAS = 8192


@dataclass(frozen=True, eq=False)
class Sense:
    """One sense of one word. `forms` counts its uses in SemCor by their lower-case spelling."""

    entry: Entry
    forms: Counter[str]

    @property
    def pos(self) -> str:
        return self.entry.pos

    @cached_property
    def count(self) -> int:
        return self.forms.total()

    @cached_property
    def is_name(self) -> bool:
        """Whether WordNet writes it only with a capital, as it does the Paris of France."""
        own = [word for word in self.entry.synonyms if word.lower() == self.entry.lemma]
        return self.entry.lemma not in own


class StoredDictionary(msgspec.Struct, frozen=True):
    """Columns, which compress well and need no parsing. A text column has a line for each item.

    Attributes:
        checksum: of WordNet's sense index, which tells one version from another.
        keys: of the senses, sorted. A sense's place here is its row.
        places: of each sense's synset among the synsets, (senses,).
        numbers: of each sense among its lemma's, (senses,).
        forms: each sense's spellings in SemCor, each followed by its count, with tabs between.
        steps: from each synset's number to the next one's, (synsets,).
        synonyms: each synset's words, with tabs between.
        glosses: each synset's definition and sentences.
        relatives: how many places on or back each related synset is, with spaces between.
        function_shares: for a spelling, how much of it in SemCor is a function word.
        phrase_shares: for a phrase, how often its words in SemCor are that phrase.
    """

    checksum: str
    keys: memoryview
    places: Array
    numbers: Array
    forms: memoryview
    steps: Array
    synonyms: memoryview
    glosses: memoryview
    relatives: memoryview
    function_shares: dict[str, float]
    phrase_shares: dict[str, float]
    format_version: int = FORMAT_VERSION


class Lines:
    """The lines of a column, of which only those that are asked for are decoded."""

    def __init__(self, content: memoryview) -> None:
        self.content = content

    @staticmethod
    def column(lines: Iterable[str]) -> memoryview:
        """Each line stands between two line breaks."""
        return memoryview("\n".join(["", *lines, ""]).encode())

    @cached_property
    def _breaks(self) -> memoryview:
        is_break = np.frombuffer(self.content, np.uint8) == ord("\n")
        return np.flatnonzero(is_break).astype(np.int32).data

    def __len__(self) -> int:
        return len(self._breaks) - 1

    def __getitem__(self, index: int) -> str:
        return str(self.content[self._breaks[index] + 1 : self._breaks[index + 1]], "utf-8")

    def around(self, offset: int) -> str:
        """The line that holds this byte."""
        return self[bisect_left(self._breaks, offset) - 1]


class Dictionary:
    """Looks senses up. A lemma is in lower case, with spaces."""

    def __init__(self, stored: StoredDictionary) -> None:
        self.checksum = stored.checksum
        self.function_shares = stored.function_shares
        self.phrase_shares = stored.phrase_shares
        self._keys = Lines(stored.keys)
        self._places = stored.places.values
        self._numbers = stored.numbers.values
        self._forms = Lines(stored.forms)
        self._synsets = stored.steps.values.cumsum(dtype=np.int64)
        self._synonyms = Lines(stored.synonyms)
        self._glosses = Lines(stored.glosses)
        self._relatives = Lines(stored.relatives)
        self._senses = lru_cache(RECENT_LEMMAS)(self._look_up)

    def __contains__(self, lemma: str) -> bool:
        return self._has_key_starting(f"{lemma}%")

    def is_function_word(self, form: str) -> bool:
        """Whether it mostly is."""
        return self.function_shares.get(form.lower(), 0) >= 0.5

    def starts_a_phrase(self, word: str) -> bool:
        return any(self._has_key_starting(word + joint) for joint in " -.'")

    def _has_key_starting(self, start: str) -> bool:
        start = start.replace(" ", "_")
        row = bisect_left(self._keys, start)
        return row < len(self._keys) and self._keys[row].startswith(start)

    def lemmas(self) -> list[str]:
        keys = (self._keys[row] for row in range(len(self._keys)))
        return list(dict.fromkeys(map(_lemma_of, keys)))

    def phrases_with(self, word: str) -> list[str]:
        """The compounds and phrases of which this is one of the words."""
        own = re.escape(word.replace(" ", "_").encode(errors="replace"))
        # The word comes first, since a pattern that starts with plain letters is far quicker.
        found = re.finditer(own + rb"(?<=[\n_-]" + own + rb")[%_-]", self._keys.content)
        lemmas = (_lemma_of(self._keys.around(match.start())) for match in found)
        return [lemma for lemma in dict.fromkeys(lemmas) if lemma != word]

    def senses(self, lemma: str, pos: str | None = None) -> list[Sense]:
        """A lemma's senses by part of speech, commonest first."""
        return [sense for sense in self._senses(lemma) if not pos or pos == sense.pos]

    def _look_up(self, lemma: str) -> list[Sense]:
        name = lemma.replace(" ", "_")  # "&" follows "%" in the alphabet
        rows = range(bisect_left(self._keys, f"{name}%"), bisect_left(self._keys, f"{name}&"))
        senses = map(self._sense, rows)
        return sorted(senses, key=lambda sense: ("nvar".index(sense.pos), sense.entry.number))

    def _sense(self, row: int) -> Sense:
        place = int(self._places[row])
        entry = Entry(
            key=self._keys[row],
            row=row,
            synset=int(self._synsets[place]),
            number=int(self._numbers[row]),
            synonyms=self._synonyms[place].split("\t"),
            gloss=self._glosses[place],
        )
        fields = self._forms[row].split("\t")
        counts = zip(fields[::2], map(int, fields[1::2]), strict=False)
        return Sense(entry, Counter(dict(counts)))

    def synset_name(self, entry: Entry) -> str:
        """NLTK's name for the synset: its first word, with satellite adjectives numbered apart."""
        head = entry.synonyms[0].lower()
        letter = LETTERS[entry.kind]
        kinds = "35" if letter == "a" else entry.kind
        synsets = [x.entry.synset for x in self.senses(head) if x.entry.kind in kinds]
        return f"{head.replace(' ', '_')}.{letter}.{synsets.index(entry.synset) + 1:02}"

    def related_synsets(self, entry: Entry) -> set[int]:
        """Those that its synset points to: broader, narrower, derived, opposite and so on."""
        place = int(self._places[entry.row])
        return {int(self._synsets[place + int(step)]) for step in self._relatives[place].split()}


def _lemma_of(key: str) -> str:
    return key.partition("%")[0].replace("_", " ")


def open_dictionary() -> Dictionary:
    return read_dictionary(SHIPPED)


@cache
def read_dictionary(path: Path) -> Dictionary:
    return Dictionary(read_shipped(path, StoredDictionary, FORMAT_VERSION))
