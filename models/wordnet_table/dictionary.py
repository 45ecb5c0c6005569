"""Build the dictionary from WordNet's files and SemCor's counts."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import chain

import numpy as np

from wsdmeta.datasets.semcor import FUNCTION_WORD, Document, SemcorIndex
from wsdmeta.datasets.wordnet import Database, Entry
from wsdmeta.tokens import Token
from wsdmeta.wordnet.dictionary import Lines, StoredDictionary
from wsdmeta.wordnet.shipped import Array
from wsdmeta.wordnet.words import LONGEST_PHRASE, phrase_lemmas, plain_tokens

FEWEST_USES = 2
"""Of a spelling or a phrase in SemCor, for its share to be kept."""


def build_dictionary(wordnet: Database, documents: Sequence[Document]) -> StoredDictionary:
    entries = list(wordnet)
    by_synset = {entry.synset: entry for entry in entries}
    # In the order of WordNet's files, which keeps like synsets together.
    numbers = sorted(by_synset, key=lambda number: (number % 4, number))
    synsets = [by_synset[number] for number in numbers]
    places = {number: place for place, number in enumerate(numbers)}

    def relatives(entry: Entry) -> str:
        steps = (places[other] - places[entry.synset] for other in wordnet.related_synsets(entry))
        return " ".join(map(str, sorted(steps)))

    semcor = SemcorIndex(documents)
    sentences = [x for own in documents if own.tags_all_words for x in own.words()]
    return StoredDictionary(
        checksum=wordnet.checksum,
        keys=Lines.column(entry.key for entry in entries),
        places=Array.of(np.array([places[entry.synset] for entry in entries]), "<u4"),
        numbers=Array.of(np.array([entry.number for entry in entries]), "u1"),
        forms=Lines.column(_forms(entry, semcor) for entry in entries),
        steps=Array.of(np.diff(numbers, prepend=0), "<i4"),
        synonyms=Lines.column("\t".join(entry.synonyms) for entry in synsets),
        glosses=Lines.column(entry.gloss for entry in synsets),
        relatives=Lines.column(map(relatives, synsets)),
        function_shares=_function_shares(sentences),
        phrase_shares=_phrase_shares(sentences, {entry.lemma for entry in entries}),
    )


def _forms(entry: Entry, semcor: SemcorIndex) -> str:
    forms = Counter(mention.form for mention in semcor.mentions(entry.lemma).get(entry.key, ()))
    return "\t".join(map(str, chain.from_iterable(sorted(forms.items()))))


def _function_shares(sentences: Sequence[tuple[str, list[Token]]]) -> dict[str, float]:
    words = [(text[slice(*x.span)].lower(), x.pos) for text, own in sentences for x in own]
    as_function_word = Counter(form for form, pos in words if pos == FUNCTION_WORD)
    uses = Counter(form for form, pos in words if pos)
    return {
        form: round(count / uses[form], 2)
        for form, count in sorted(as_function_word.items())
        if count >= FEWEST_USES and form.isalpha()
    }


def _phrase_shares(
    sentences: Sequence[tuple[str, list[Token]]], lemmas: Container[str]
) -> dict[str, float]:
    """SemCor joins the words of a phrase, so it also shows where they are only neighbours."""
    together: Counter[str] = Counter()
    met: Counter[str] = Counter()
    for text, words in sentences:
        spans = {word.span for word in words}
        edges = set(chain.from_iterable(spans))
        for lemma, span in _phrases(text, lemmas):
            if edges.issuperset(span):  # it is no part of a longer one
                met[lemma] += 1
                together[lemma] += span in spans
    return {x: round(together[x] / met[x], 2) for x in sorted(met) if met[x] >= FEWEST_USES}


def _phrases(text: str, lemmas: Container[str]) -> Iterator[tuple[str, tuple[int, int]]]:
    tokens = plain_tokens(text, {})
    for first in range(len(tokens)):
        for last in range(first + 1, min(len(tokens), first + LONGEST_PHRASE)):
            for lemma in set(phrase_lemmas(text, tokens[first : last + 1])):
                if lemma in lemmas:
                    yield lemma, (tokens[first].span[0], tokens[last].span[1])
