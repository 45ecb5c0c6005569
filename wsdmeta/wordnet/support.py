"""What a WordNet sense is learned from: its definition, its example sentences and its uses."""

from collections.abc import Iterator
from functools import lru_cache

from wsdmeta.datasets.wordnet import Entry
from wsdmeta.example import Example
from wsdmeta.lexicon.finder import Finder, word_key
from wsdmeta.lexicon.inflections import english_lemmas

SENTENCES_A_SENSE = 4


def sentences(entry: Entry) -> list[Example]:
    """Those with the word come first. In the others, it takes the place of its synonym."""
    own, borrowed = [], []
    for text in entry.sentences:
        for word, (start, end) in _occurrences(entry, text):
            if word == word_key(entry.lemma):
                own.append(Example(text, (start, end), entry.key))
            else:
                changed = text[:start] + entry.lemma + text[end:]
                borrowed.append(Example(changed, (start, start + len(entry.lemma)), entry.key))
            break
    return (own + borrowed)[:SENTENCES_A_SENSE]


def _occurrences(entry: Entry, text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    for word in dict.fromkeys(map(word_key, (entry.lemma, *entry.synonyms))):
        yield from ((word, found.span) for found in _finder(word).find(text))


@lru_cache(maxsize=256)
def _finder(word: str) -> Finder:
    return Finder([word], english_lemmas)
