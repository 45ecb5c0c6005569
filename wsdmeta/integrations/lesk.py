"""A stand-in for `nltk.wsd.lesk`, with the same arguments and result."""

from collections.abc import Iterable, Set
from functools import cache
from typing import Any

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Example
from wsdmeta.inference.loading import open_model
from wsdmeta.lexicon.sources import Target
from wsdmeta.matching.finder import Finder
from wsdmeta.matching.inflections import english_lemmas
from wsdmeta.prediction import Thresholds
from wsdmeta.progress import silent
from wsdmeta.system.extras import require
from wsdmeta.tokens import joined
from wsdmeta.wordnet.dictionary import Dictionary, Sense, open_dictionary
from wsdmeta.wordnet.semcor_uses import nltk_corpus
from wsdmeta.wordnet.source import WordNet
from wsdmeta.wordnet.words import lemma_key, pos_letter, readings


def lesk(
    context_sentence: Iterable[object],
    ambiguous_word: str,
    pos: str | None = None,
    synsets: Iterable[Any] | None = None,
    lang: str = "eng",
) -> Any:
    """The NLTK Synset that the word has in the sentence, or None if it has none to choose from.

    Args:
        context_sentence: its words, a string or a spaCy Doc. The word's first use is judged.
        pos: n, v, a or r. Unlike in NLTK, `a` takes in satellite adjectives.
    """
    if lang != "eng":
        raise WsdmetaError(f"there is no WordNet for {quoted(lang)} here.", 'Use lang="eng".')
    wordnet = _open_wordnet()
    word = lemma_key(ambiguous_word)
    if synsets is None:
        synsets = _synsets(word, pos)
    senses = {}
    synset_by_key = {}
    for synset in synsets:
        sense = _sense_of(synset, word, wordnet.dictionary)
        if sense and _has_pos(synset, pos):
            senses[sense.entry.key] = sense
            synset_by_key[sense.entry.key] = synset
    if len(senses) < 2:
        return next(iter(synset_by_key.values()), None)
    text = _text(context_sentence)
    return synset_by_key[_best_key(wordnet, word, text, list(senses.values()))]


def _synsets(word: str, pos: str | None) -> list[Any]:
    """NLTK misses some inflections, such as "gutted". Then our own readings are tried."""
    import nltk

    for lemma in (word, *readings(word)):
        synsets = nltk.corpus.wordnet.synsets(lemma.replace(" ", "_"))
        if wanted := [synset for synset in synsets if _has_pos(synset, pos)]:
            return wanted
    return []


def _text(context: Iterable[object]) -> str:
    """A set is sorted, since its own order differs from one process to the next."""
    if isinstance(context, str):
        return context
    words = [str(word) for word in context]  # a spaCy token gives its text
    return joined(sorted(words) if isinstance(context, Set) else words)[0]


def _has_pos(synset: Any, pos: str | None) -> bool:
    if not pos or synset.pos() == pos:
        return True
    return pos != "s" and pos_letter(synset.pos()) == pos_letter(pos)


def _sense_of(synset: Any, word: str, dictionary: Dictionary) -> Sense | None:
    """The word's own sense in the synset, or else that of the synset's first word."""
    names = [lemma_key(name) for name in synset.lemma_names()]
    lemma = next((reading for reading in readings(word) if reading in names), names[0])
    senses = dictionary.senses(lemma, pos_letter(synset.pos()))
    return next((sense for sense in senses if sense.entry.offset == synset.offset()), None)


def _best_key(wordnet: WordNet, word: str, text: str, senses: list[Sense]) -> str:
    """If the word is not in the text, the text is read as a definition of it."""
    found = Finder([word], english_lemmas).find(text.replace("_", " "))
    use = Example(text, found[0].span) if found else Example.of_definition(word, text)
    lemma = max(senses, key=lambda sense: sense.count).entry.lemma
    target = Target(wordnet, lemma, use.text, use.span or (0, 0))
    vectors = wordnet.model.embed([use], in_full=True)
    with wordnet.model.workers() as workers:
        return wordnet.judge_among([senses], [target], vectors, workers, silent)[0].sense


@cache
def _open_wordnet() -> WordNet:
    """Only the synsets that are returned need NLTK, and its own copy of WordNet."""
    require("wordnet", "lesk")
    import nltk

    try:
        nltk.corpus.wordnet.ensure_loaded()
    except LookupError:
        nltk.data.path.append(str(nltk_corpus("wordnet", silent).parent.parent))
    return WordNet(
        open_dictionary(), open_model("default", None, silent).cached(True), Thresholds()
    )
