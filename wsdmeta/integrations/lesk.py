"""A stand-in for `nltk.wsd.lesk`, with the same arguments and result."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from wsdmeta.disambiguator import Disambiguator
from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Example
from wsdmeta.lexicon.finder import Finder
from wsdmeta.lexicon.inflections import english_lemmas
from wsdmeta.lexicon.lexicon import Target
from wsdmeta.tokens import joined
from wsdmeta.wordnet.inventory import Sense
from wsdmeta.wordnet.judge import WordNetJudge
from wsdmeta.wordnet.sources import own_folder
from wsdmeta.wordnet.words import lemma_key, pos_letter, readings


def lesk(
    context_sentence: Iterable[str],
    ambiguous_word: str,
    pos: str | None = None,
    synsets: Iterable[Any] | None = None,
    lang: str = "eng",
) -> Any:
    """The NLTK Synset that the word has in the sentence, or None if it has none to choose from.

    Args:
        context_sentence: its words, or a string. The word's first occurrence is judged.
        pos: n, v, a or r. Unlike in NLTK, `a` takes in satellite adjectives.
    """
    if lang != "eng":
        raise WsdmetaError(f"there is no WordNet for {quoted(lang)} here.", 'Use lang="eng".')
    judge, word = _judge(), lemma_key(ambiguous_word)
    from nltk.corpus import wordnet

    choices = wordnet.synsets(word.replace(" ", "_")) if synsets is None else synsets
    senses = {
        sense.entry.key: (sense, synset)
        for synset in choices
        if not pos
        or synset.pos() == pos
        or (pos != "s" and pos_letter(synset.pos()) == pos_letter(pos))
        if (sense := _sense_of(synset, word, judge))
    }
    if len(senses) < 2:
        return next((synset for _, synset in senses.values()), None)
    text = context_sentence if isinstance(context_sentence, str) else joined(context_sentence)[0]
    found = Finder([word], english_lemmas).find(text.replace("_", " "))
    use = Example(text, found[0].span) if found else Example.of_definition(word, text)
    with judge.model.workers() as spread:
        (candidates,) = judge.learn([[sense for sense, _ in senses.values()]], spread)
    best = judge.choose(candidates, Target(word, text, (0, 0)), judge.model.embed([use])[0])
    return senses[best.sense][1]


def _sense_of(synset: Any, word: str, judge: WordNetJudge) -> Sense | None:
    """The word's own sense in the synset, or else that of the synset's first word."""
    names = [lemma_key(name) for name in synset.lemma_names()]
    lemma = next((reading for reading in readings(word) if reading in names), names[0])
    senses = judge.inventory.senses(lemma, pos_letter(synset.pos()))
    return next((sense for sense in senses if sense.entry.offset == synset.offset()), None)


@cache
def _judge() -> WordNetJudge:
    wordnet = Disambiguator.load(wordnet=True)._tagger.wordnet
    import nltk

    nltk.data.path.append(str(own_folder()))
    assert wordnet
    return wordnet.judge
