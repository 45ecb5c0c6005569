"""The corpora that the shipped models learn from. No target here is a held-out lemma."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from random import Random

from wsdmeta.datasets import prose
from wsdmeta.datasets.contrasts import ContrastSampler, PseudowordSampler, nouns
from wsdmeta.datasets.gloss_corpus import read_gloss_corpus
from wsdmeta.datasets.made_up_acronyms import AcronymSampler
from wsdmeta.datasets.noad import read_noad
from wsdmeta.datasets.phrases import find_phrases
from wsdmeta.datasets.semcor import read_semcor
from wsdmeta.datasets.splits import Split, all_held_out, benchmark_split, without_held_out
from wsdmeta.datasets.tagged_sentences import Glosses, Uses, uses_by_word
from wsdmeta.datasets.twsi import read_twsi
from wsdmeta.datasets.wiktionary import read_wiktionary
from wsdmeta.datasets.wordnet import noun_definitions, read_wordnet
from wsdmeta.example import Episode
from wsdmeta.matching.inflections import english_lemmas
from wsdmeta.training.recipe import CorpusName, DataSettings

Sampler = Callable[[Random], Episode]


def is_held_out(word: str) -> bool:
    """Whether the word is a held-out lemma, or may be a form of one."""
    return not all_held_out().isdisjoint([word.lower(), *english_lemmas(word)])


class TrainingCorpora:
    """Reads each corpus once, when it is first needed."""

    def __init__(self, data: Path | None) -> None:
        self.data = data
        self._passages: dict[str, prose.Passages] = {}

    def sampler(self, source: CorpusName, settings: DataSettings) -> Sampler:
        """What draws training episodes from one of a recipe's `sources`."""
        sizes = settings.senses, settings.shots
        match source:
            case "noad":
                return ContrastSampler(self.noad.train, *sizes)
            case "pseudowords":
                return PseudowordSampler(nouns(without_held_out(self.semcor)), *sizes)
            case "wordnet":
                uses = _merged(self.semcor, self.wordnet.sentences)
                return ContrastSampler(without_held_out(uses), *sizes, self.wordnet.definitions)
            case "gloss-corpus":
                uses = _merged(uses_by_word(read_gloss_corpus(self.data)), self.wordnet.sentences)
                return ContrastSampler(without_held_out(uses), *sizes, self.wordnet.definitions)
            case "twsi":
                return ContrastSampler(without_held_out(uses_by_word(read_twsi(self.data))), *sizes)
            case "wiktionary":
                uses = _without_held_out_forms(self.wiktionary.sentences)
                return ContrastSampler(uses, *sizes, self.wiktionary.definitions)
            case "wiktionary-definitions":
                definitions = self.wiktionary.definitions.values()
                texts = [example.text for examples in definitions for example in examples]
                return self.acronyms(texts, settings.shots)
            case _:
                return self.acronyms(self.passages(source).train, settings.shots)

    def acronyms(self, texts: list[str], shots: int) -> AcronymSampler:
        """What draws episodes of made-up acronyms from the phrases that recur in `texts`."""
        phrases = {
            phrase: found
            for phrase, found in find_phrases(texts).items()
            if not is_held_out(phrase)
        }
        glosses = {
            word: definitions[0].text.removeprefix(f"{word}: ")
            for word, definitions in self.noun_definitions.items()
            if len(definitions) == 1
        }
        return AcronymSampler(phrases, glosses, all_held_out(), shots)

    def passages(self, corpus: str) -> prose.Passages:
        if corpus not in self._passages:
            self._passages[corpus] = prose.read_passages(corpus, self.data)
        return self._passages[corpus]

    @cached_property
    def noad(self) -> Split:
        return benchmark_split(uses_by_word(read_noad(self.data)))

    @cached_property
    def semcor(self) -> Uses:
        return uses_by_word(read_semcor(self.data))

    @cached_property
    def wordnet(self) -> Glosses:
        return read_wordnet(self.data)

    @cached_property
    def noun_definitions(self) -> Uses:
        return noun_definitions(self.data)

    @cached_property
    def wiktionary(self) -> Glosses:
        return read_wiktionary(self.data)


def _merged(first: Uses, second: Uses) -> Uses:
    words = sorted(first.keys() | second.keys())
    return {word: first.get(word, []) + second.get(word, []) for word in words}


def _without_held_out_forms(uses: Uses) -> Uses:
    """A dictionary also has entries for inflected forms, such as "banks"."""
    return without_held_out({word: own for word, own in uses.items() if not is_held_out(word)})
