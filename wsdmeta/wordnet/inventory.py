"""WordNet's senses, with their uses in SemCor."""

import zlib
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from heapq import nsmallest
from pathlib import Path

from wsdmeta.datasets.semcor import Mention, SemcorIndex, read_documents
from wsdmeta.datasets.wordnet import Database, Entry
from wsdmeta.example import Example
from wsdmeta.progress import Report
from wsdmeta.wordnet.corpora import locate_corpora
from wsdmeta.wordnet.example_sentences import example_sentences

RECENT_LEMMAS = 8192
# A longer sentence does not fit one window, so its targets cannot share an encoding.
SHORT_SENTENCE_TOKENS = 42

Stamp = tuple[Path, int, int]
"""A corpus's path, size and time of change."""


@dataclass(frozen=True, eq=False)
class Sense:
    """One sense of one word.

    Attributes:
        mentions: its uses in SemCor.
        forms: how many of those are written in each way, in lower case.
    """

    entry: Entry
    mentions: list[Mention]
    forms: Counter[str]

    @property
    def pos(self) -> str:
        return self.entry.pos

    @property
    def count(self) -> int:
        return len(self.mentions)

    @cached_property
    def is_name(self) -> bool:
        """Whether WordNet writes it only with a capital, as it does the Paris of France."""
        own = [word for word in self.entry.synonyms if word.lower() == self.entry.lemma]
        return self.entry.lemma not in own


class Inventory:
    """Looks senses up. `identity` changes if the corpora do."""

    def __init__(self, wordnet: Database, semcor: SemcorIndex, identity: str = "") -> None:
        self.wordnet = wordnet
        self.identity = identity
        self._semcor = semcor
        self._senses = lru_cache(RECENT_LEMMAS)(self._look_up)

    def __contains__(self, lemma: str) -> bool:
        return lemma in self.wordnet

    def senses(self, lemma: str, pos: str | None = None) -> list[Sense]:
        """A lemma's senses by part of speech, commonest first. It is lower case, with spaces."""
        return [sense for sense in self._senses(lemma) if not pos or pos == sense.pos]

    def _look_up(self, lemma: str) -> list[Sense]:
        mentions = self._semcor.mentions(lemma)
        senses = []
        for entry in self.wordnet.entries(lemma):
            own = mentions.get(entry.key, [])
            senses.append(Sense(entry, own, Counter(mention.form for mention in own)))
        return senses

    def examples(self, sense: Sense, most_uses: int) -> list[Example]:
        """WordNet's sentences for the sense, and then some of its uses in SemCor."""
        chosen = nsmallest(most_uses, sense.mentions, key=self._short_first_then_shuffled)
        uses = [self._semcor.use(mention, sense.entry.key) for mention in chosen]
        return example_sentences(sense.entry) + uses

    def _short_first_then_shuffled(self, mention: Mention) -> tuple[bool, int]:
        """One order for all senses: each draws on many documents, and they share sentences."""
        sentence = self._semcor.sentence(mention)
        return sentence.count(b"</") > SHORT_SENTENCE_TOKENS, zlib.crc32(sentence)


def open_inventory(report: Report) -> Inventory:
    """The last one is kept, for as long as its corpora stay as they are."""
    paths = (path.resolve() for path in locate_corpora(report))
    return _open(*((path, path.stat().st_size, path.stat().st_mtime_ns) for path in paths))


@lru_cache(maxsize=1)
def _open(wordnet: Stamp, semcor: Stamp) -> Inventory:
    index = SemcorIndex(read_documents(semcor[0]))
    return Inventory(Database(wordnet[0]), index, ascii((wordnet, semcor)))
