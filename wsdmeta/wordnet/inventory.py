"""WordNet's senses with their uses in SemCor, indexed once so that they open in a moment."""

import hashlib
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

import msgspec
import zstandard

from wsdmeta.datasets.corpus import Sentence
from wsdmeta.datasets.semcor import read_sentences
from wsdmeta.datasets.wordnet import POSITION, Entry, read_entries
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.progress import Report
from wsdmeta.system.files import atomic_file, cache_folder
from wsdmeta.wordnet.corpora import locate_corpora

FORMAT_VERSION = 1
LETTERS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "s"}
USES_A_SENSE = 8
# A longer sentence does not fit one window, so its targets cannot share an encoding.
SHORT_SENTENCE = 220


class Sense(msgspec.Struct, frozen=True, array_like=True):
    """One sense of one word.

    Attributes:
        synset: its name in NLTK.
        count: of its uses in SemCor.
        uses: some of those, each as a sentence's number, a start and an end.
    """

    entry: Entry
    synset: str
    count: int
    uses: list[tuple[int, int, int]]

    @property
    def pos(self) -> str:
        """n, v, a or r."""
        return _pos(self.entry)


class Index(msgspec.Struct, array_like=True):
    """What the index file holds.

    Attributes:
        lemmas: each is a list of `Sense`, decoded only when it is wanted.
        sentences: each is a text, and the spans in it that some sense uses.
    """

    lemmas: dict[str, msgspec.Raw]
    sentences: list[msgspec.Raw]


class Inventory:
    """Looks senses up in an index, whose checksum is `identity`."""

    def __init__(self, index: Index, identity: str) -> None:
        self.identity = identity
        self._index = index
        self._spans: dict[str, list[tuple[int, int]]] = {}

    def __contains__(self, lemma: str) -> bool:
        return lemma in self._index.lemmas

    def senses(self, lemma: str, pos: str | None = None) -> list[Sense]:
        """A lemma's senses by part of speech, commonest first. It is lower case, with spaces."""
        raw = self._index.lemmas.get(lemma)
        senses = [] if raw is None else msgspec.msgpack.decode(raw, type=list[Sense])
        return [sense for sense in senses if not pos or pos == sense.pos]

    def uses(self, sense: Sense) -> Iterator[Example]:
        """Some of a sense's uses in SemCor."""
        for number, start, end in sense.uses:
            raw = self._index.sentences[number]
            text, spans = msgspec.msgpack.decode(raw, type=tuple[str, list[tuple[int, int]]])
            self._spans[text] = spans
            yield Example(text, (start, end), sense.entry.key)

    def neighbours(self, use: Example) -> list[Example]:
        """The uses that share a sentence with one that `uses` gave."""
        return [Example(use.text, span) for span in self._spans.get(use.text, ())]


def open_inventory(report: Report) -> Inventory:
    """Open the cached index, or build it if it is missing or damaged."""
    corpora = locate_corpora(report)
    stamps = [(str(p.resolve()), p.stat().st_size, p.stat().st_mtime_ns) for p in corpora]
    name = hashlib.sha256(ascii((stamps, USES_A_SENSE, SHORT_SENTENCE)).encode()).hexdigest()[:16]
    path = cache_folder() / "wordnet" / f"index-v{FORMAT_VERSION}-{name}.zst"
    with suppress(OSError, ValueError, zstandard.ZstdError):
        return _unpack(path.read_bytes())
    report("Indexing WordNet and SemCor, once", 0, None)
    wordnet, semcor = corpora
    index = build_index(read_entries(wordnet), read_sentences(semcor))
    packed = zstandard.ZstdCompressor(write_checksum=True).compress(msgspec.msgpack.encode(index))
    with suppress(WsdmetaError), atomic_file(path) as scratch:
        scratch.write_bytes(packed)
    return _unpack(packed)


@lru_cache(maxsize=1)
def _unpack(packed: bytes) -> Inventory:
    index = msgspec.msgpack.decode(zstandard.decompress(packed), type=Index)
    return Inventory(index, hashlib.sha256(packed).hexdigest())


def build_index(entries: Iterable[Entry], semcor: Iterable[Sentence]) -> Index:
    by_lemma: dict[str, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: ("nvar".index(_pos(entry)), entry.number)):
        by_lemma[entry.lemma].append(entry)
    counts: Counter[str] = Counter()
    uses: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
    sentences: list[msgspec.Raw] = []
    # One shuffled order for all senses: each draws on many documents, and they share sentences.
    for sentence in sorted(semcor, key=_short_first_then_shuffled):
        spans = []
        for tag in sentence.tags:
            key = POSITION.sub("", tag.sense)
            counts[key] += 1
            if counts[key] <= USES_A_SENSE and len(by_lemma.get(tag.lemma, ())) > 1:
                uses[key].append((len(sentences), *tag.span))
                spans.append(tag.span)
        if spans:
            sentences.append(_raw((sentence.text, spans)))
    lemmas = {
        lemma: _raw([Sense(e, _synset(e, by_lemma), counts[e.key], uses[e.key]) for e in own])
        for lemma, own in by_lemma.items()
    }
    return Index(lemmas, sentences)


def _raw(value: object) -> msgspec.Raw:
    return msgspec.Raw(msgspec.msgpack.encode(value))


def _pos(entry: Entry) -> str:
    return LETTERS[entry.kind].replace("s", "a")


def _short_first_then_shuffled(sentence: Sentence) -> tuple[bool, int]:
    return len(sentence.text) > SHORT_SENTENCE, zlib.crc32(sentence.text.encode())


def _synset(entry: Entry, by_lemma: dict[str, list[Entry]]) -> str:
    """NLTK's name for the synset: its first word, with satellite adjectives numbered apart."""
    head = entry.synonyms[0].lower()
    letter = LETTERS[entry.kind]
    kinds = "35" if letter == "a" else entry.kind
    offsets = [other.offset for other in by_lemma[head] if other.kind in kinds]
    return f"{head.replace(' ', '_')}.{letter}.{offsets.index(entry.offset) + 1:02}"
