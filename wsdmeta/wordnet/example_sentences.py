"""WordNet's own example sentences, as uses of a sense."""

from functools import lru_cache

from wsdmeta.datasets.wordnet import Entry
from wsdmeta.example import Example
from wsdmeta.matching.finder import Finder, Occurrence, word_key
from wsdmeta.matching.inflections import english_lemmas

SENTENCES_A_SENSE = 4


def example_sentences(entry: Entry) -> list[Example]:
    """Those that have the word come first. In the others, it takes the place of its synonym."""
    own = []
    borrowed = []
    for text in entry.sentences:
        found = _first_occurrence(entry, text)
        if not found:
            continue
        start, end = found.span
        if found.word == word_key(entry.lemma):
            own.append(Example(text, found.span, entry.key))
        else:
            changed = text[:start] + entry.lemma + text[end:]
            borrowed.append(Example(changed, (start, start + len(entry.lemma)), entry.key))
    return (own + borrowed)[:SENTENCES_A_SENSE]


def _first_occurrence(entry: Entry, text: str) -> Occurrence | None:
    """The word's first use in the text, or else a synonym's."""
    for word in dict.fromkeys(map(word_key, (entry.lemma, *entry.synonyms))):
        if found := _finder(word).find(text):
            return found[0]
    return None


@lru_cache(maxsize=256)
def _finder(word: str) -> Finder:
    return Finder([word], english_lemmas)
