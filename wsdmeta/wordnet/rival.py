"""The dictionary as a rival: the meanings that no example has speak against a use.

docs/models.md gives the formulas.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from wsdmeta.example import Example
from wsdmeta.inference.letter_case import Case, case_of
from wsdmeta.inference.model import Model, Vectors
from wsdmeta.inference.scoring import Floats, Verdict, log_odds, normalised, probability
from wsdmeta.matching.capitals import is_in_capitals
from wsdmeta.progress import silent
from wsdmeta.wordnet.dictionary import Dictionary, Sense, open_dictionary
from wsdmeta.wordnet.phrases import Phrases
from wsdmeta.wordnet.prototypes import Prototypes
from wsdmeta.wordnet.sense_table import open_sense_table
from wsdmeta.wordnet.weights import Weights, open_weights
from wsdmeta.wordnet.words import lemma_key, readings_of_form

SHARPNESS = 15.0
UNLISTED = 0.6
"""The cosine at which a sense is as likely as a meaning that the dictionary lacks."""
FREQUENCY_WEIGHT = 0.1
SURELY_UNLISTED = 0.9
LEAST_UNLISTED = 0.2
"""A name that the dictionary lacks needs a capital to show it, or this chance of being unlisted."""
COMMON = 20  # uses in SemCor
RECENT_WORDS = 1024


class RivalFeatures(NamedTuple):
    """What `Weights.rival` weighs.

    Attributes:
        odds: the log odds of the fit that the examples alone give.
        fewness: 1 over the number of taught senses.
        same_case: where some sense is a name, and the use is plainly in the letter case of its own
            sense, 1 over the number of that sense's examples. One name says little of the next.
        overlap: of the use's meanings with those of a taught sense's examples, from 0 to 1.
            In a phrase that no example has, it is at most that of the phrase's definition.
        gain: how much nearer the use is to its likely meanings than any example is.
        nearest: its cosine to the nearest of the dictionary's senses.
    """

    constant: float
    odds: float
    fewness: float
    same_case: float
    overlap: float
    gain: float
    nearest: float


class Description(NamedTuple):
    """The evidence on a use, the definition that fits it if one does, and its highest fit."""

    features: RivalFeatures
    looks_like: str | None
    highest: float


@dataclass(frozen=True)
class Meanings:
    """The dictionary's senses of a word, with their prototypes and their log priors."""

    senses: list[Sense]
    points: Floats
    priors: Floats

    def cosines(self, points: Floats) -> Floats:
        # Not a matrix product, since the sums of BLAS vary with its threads.
        result: Floats = np.einsum("...j,ij->...i", points, self.points)
        return result

    def chances(self, cosines: Floats) -> Floats:
        """Of each sense, and last of an unlisted meaning, which has no examples either."""
        unlisted = np.full((*cosines.shape[:-1], 1), SHARPNESS * UNLISTED + 1)
        odds = np.exp(np.concatenate([SHARPNESS * cosines + self.priors, unlisted], -1))
        result: Floats = odds / odds.sum(-1, keepdims=True)
        return result


class Coverage(NamedTuple):
    """How far some examples have each of a word's meanings.

    Attributes:
        nearest: each meaning's cosine to the nearest example, (meanings,).
        roots: the square roots of each taught sense's mean chances, (senses, meanings + 1).
        unlisted: the taught senses that the dictionary lacks.
    """

    nearest: Floats
    roots: Floats
    unlisted: set[str]

    def overlap(self, chances: Floats) -> float:
        """The Bhattacharyya coefficient, with the taught sense that has the highest."""
        return float((self.roots * np.sqrt(chances)).sum(-1).max())


class Phrase(NamedTuple):
    """A compound's or a phrase's senses, and where the word lies in each one's definition."""

    senses: list[Sense]
    points: Floats


class DictionaryRival:
    """Serves the model that the sense table was made for. It opens the table at its first use."""

    def __init__(self, model: Model, weights: Weights) -> None:
        self.weights = weights
        self._model = model
        self.meanings = lru_cache(RECENT_WORDS)(self._meanings)
        self.lemmas = lru_cache(8 * RECENT_WORDS)(self._lemmas)
        self._phrases = lru_cache(RECENT_WORDS)(lambda lemma: Phrases(lemma, self._dictionary))
        self.phrase = lru_cache(RECENT_WORDS)(self._encode_phrase)

    @cached_property
    def _dictionary(self) -> Dictionary:
        return open_dictionary()

    @cached_property
    def _prototypes(self) -> Prototypes:
        return Prototypes(self._dictionary, self._model, open_sense_table())

    def checksum(self) -> str:
        return str(self.weights.rival)

    def against(self, examples: Sequence[Example], vectors: Vectors) -> "WordRival":
        return WordRival(self, examples, vectors)

    def is_function_word(self, vector: Vectors) -> float:
        """The probability that a use is a function word or an adverb, and so is no term."""
        chances = self.weights.word_classes.chances(self._prototypes.space.unit(vector))
        return chances["X"] + chances["ADV"]

    def is_common(self, word: str) -> bool:
        return sum(sense.count for sense in self._dictionary.senses(lemma_key(word))) >= COMMON

    def are_synonyms(self, first: str, second: str) -> bool:
        own, others = (
            {sense.entry.synset for sense in self._dictionary.senses(lemma_key(name))}
            for name in (first, second)
        )
        return not own.isdisjoint(others)

    def point(self, vector: Vectors) -> Floats:
        return self._prototypes.space.point(vector)

    def _lemmas(self, form: str) -> frozenset[str]:
        return frozenset(x for x, _ in readings_of_form(form) if x in self._dictionary)

    def _meanings(self, lemmas: frozenset[str]) -> Meanings:
        senses = [sense for lemma in sorted(lemmas) for sense in self._dictionary.senses(lemma)]
        by_row = self._prototypes.of(senses, map, silent)
        own = [by_row[sense.entry.row] for sense in senses]
        # A prototype that has few examples lies further from its uses.
        thinness = np.array([1 / prototype.size for prototype in own])
        return Meanings(
            senses=senses,
            points=normalised(np.array([prototype.coordinates for prototype in own], np.float64)),
            priors=thinness + FREQUENCY_WEIGHT * np.log1p([sense.count for sense in senses]),
        )

    def phrase_around(self, use: Example) -> tuple[str, str] | None:
        """The longest compound or phrase that the use is a word of, and that word."""
        found = [
            (len(phrase), phrase, lemma)
            for lemma in self.lemmas(use.target)
            for phrase in self._phrases(lemma).around(use)
        ]
        return max(found)[1:] if found else None

    def _encode_phrase(self, phrase: str, lemma: str) -> Phrase:
        senses = self._phrases(lemma).senses(phrase)
        start = f" {phrase} ".index(f" {lemma.replace('-', ' ')} ")
        uses = [Example(x.entry.as_definition.text, (start, start + len(lemma))) for x in senses]
        vectors = self._model.start_embedding(uses, map).result()
        return Phrase(senses, np.stack(list(map(self.point, vectors))))


class WordRival:
    """The dictionary against one word's examples. It knows the word by how they spell it."""

    def __init__(
        self, rival: DictionaryRival, examples: Sequence[Example], vectors: Vectors
    ) -> None:
        self._rival = rival
        self._examples = examples
        self._vectors = vectors
        self._labels = np.array([example.label for example in examples])
        self._counts = Counter(example.label for example in examples)
        self._coverage = lru_cache(16)(self._cover)

    @cached_property
    def _lemmas(self) -> frozenset[str]:
        return frozenset().union(*(self._rival.lemmas(x.target) for x in self._examples))

    @cached_property
    def _points(self) -> Floats:
        return np.stack(list(map(self._rival.point, self._vectors)))

    @cached_property
    def _phrases(self) -> list[tuple[str, str] | None]:
        return list(map(self._rival.phrase_around, self._examples))

    @cached_property
    def _is_acronym(self) -> bool:
        return all(is_in_capitals(example.target) for example in self._examples)

    @cached_property
    def _names(self) -> set[str | None]:
        """The senses that are always written with a capital."""
        in_lower_case = {x.label for x in self._examples if case_of(x) == Case.LOWER}
        return {x.label for x in self._examples if Case.LOWER not in case_of(x)} - in_lower_case

    def weigh(
        self, use: Example, vector: Vectors, verdict: Verdict, left_out: int | None = None
    ) -> Verdict:
        """The verdict with the fit that the dictionary leaves it, and what the use looks like.

        The dictionary has few of an acronym's meanings, so there it changes no fit.
        """
        if not self._lemmas:
            return verdict
        features, looks_like, highest = self.describe(use, vector, verdict, left_out)
        fit = min(highest, probability(float(np.dot(features, self._rival.weights.rival))))
        return replace(verdict, fit=verdict.fit if self._is_acronym else fit, looks_like=looks_like)

    def describe(
        self, use: Example, vector: Vectors, verdict: Verdict, left_out: int | None = None
    ) -> Description:
        lemmas = self._lemmas | self._rival.lemmas(use.target)
        meanings = self._rival.meanings(lemmas)
        coverage = self._coverage(lemmas, left_out)
        point = self._rival.point(vector)
        cosines = meanings.cosines(point)
        chances = meanings.chances(cosines)
        overlap = coverage.overlap(chances)
        best = int(chances.argmax())
        looks_like = meanings.senses[best] if best < len(meanings.senses) else None
        name = self._rival.phrase_around(use)
        if name and not any(name == x for i, x in enumerate(self._phrases) if i != left_out):
            phrase = self._rival.phrase(*name)
            nearest = int((phrase.points * point).sum(-1).argmax())
            defined = meanings.chances(meanings.cosines(phrase.points[nearest]))
            overlap = min(overlap, coverage.overlap(defined))
            looks_like = phrase.senses[nearest]
        is_left_out = left_out is not None and self._examples[left_out].label == verdict.sense
        count = self._counts[verdict.sense] - is_left_out
        features = RivalFeatures(
            constant=1.0,
            odds=log_odds(verdict.fit),
            fewness=1 / len(verdict.probabilities),
            same_case=self._has_case_of(use, verdict.sense) / count,
            overlap=overlap,
            gain=float((chances[:-1] * (cosines - coverage.nearest)).sum()),
            nearest=float(cosines.max()),
        )
        highest = 1.0
        if verdict.sense in self._names & coverage.unlisted and Case.LOWER in case_of(use):
            highest = float(chances[-1] / (chances[-1] + LEAST_UNLISTED))
        return Description(features, looks_like.entry.definition if looks_like else None, highest)

    def _has_case_of(self, use: Example, sense: str) -> bool:
        if not self._names:
            return False
        case = case_of(use)
        return Case.LOWER not in case if sense in self._names else case == Case.LOWER

    def _cover(self, lemmas: frozenset[str], left_out: int | None) -> Coverage:
        meanings = self._rival.meanings(lemmas)
        kept = np.arange(len(self._labels)) != left_out
        labels = self._labels[kept]
        cosines = meanings.cosines(self._points[kept])
        chances = meanings.chances(cosines)
        means = {label: chances[labels == label].mean(0) for label in dict.fromkeys(labels)}
        unlisted = {label for label, own in means.items() if own[-1] >= SURELY_UNLISTED}
        return Coverage(cosines.max(0), np.sqrt(list(means.values())), unlisted)


def open_rival(model: Model) -> DictionaryRival | None:
    """None for a model whose vectors cannot be compared with the dictionary's."""
    weights = open_weights()
    return DictionaryRival(model, weights) if model.scoring_of(weights.model) else None
