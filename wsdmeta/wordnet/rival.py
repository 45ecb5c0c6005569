"""The dictionary as a rival: the meanings that no example has speak against a use.

docs/models.md gives the formulas.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from wsdmeta.example import Example
from wsdmeta.inference.letter_case import Case, case_of
from wsdmeta.inference.model import Model, Vectors
from wsdmeta.inference.scoring import (
    Floats,
    Indices,
    Queries,
    Verdicts,
    log_odds,
    normalised,
    probabilities_of,
)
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
    """What `Weights.rival` weighs. Each is (uses,).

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

    constant: Floats
    odds: Floats
    fewness: Floats
    same_case: Floats
    overlap: Floats
    gain: Floats
    nearest: Floats


class Description(NamedTuple):
    """The evidence on each use, (uses, features); the definition that fits it; its highest fit."""

    features: Floats
    looks_like: list[str | None]
    highest: Floats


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

    def overlap(self, chances: Floats) -> Floats:
        """Each use's Bhattacharyya coefficient, with the taught sense that has the highest."""
        highest: Floats = np.einsum("nj,ij->ni", np.sqrt(chances), self.roots).max(-1)
        return highest


class Reading(NamedTuple):
    """How the dictionary reads some queries that have the same lemmas, whatever the examples.

    Attributes:
        cosines, chances: for each of the queries at `indices`, as `Meanings` gives them.
        definitions: of each one's likeliest meaning, if that is listed.
        phrases: the phrase that each is a word of, if any.
        phrase_chances, phrase_definitions: those of the phrase's nearest sense.
    """

    indices: Indices
    cosines: Floats
    chances: Floats
    definitions: list[str | None]
    phrases: list[tuple[str, str] | None]
    phrase_chances: Floats
    phrase_definitions: list[str | None]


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
        self.phrase_in_example = lru_cache(4 * RECENT_WORDS)(self.phrase_around)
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

    def read(self, queries: Queries, lemmas: frozenset[str]) -> dict[frozenset[str], Reading]:
        """The readings of the queries, whose own lemmas are added to these."""
        if (self, lemmas) not in queries.kept:
            alike = defaultdict(list)
            for index, use in enumerate(queries.uses):
                alike[lemmas | self.lemmas(use.target)].append(index)
            readings = {own: self._read(queries, own, x) for own, x in alike.items() if own}
            queries.kept[self, lemmas] = readings
        kept: dict[frozenset[str], Reading] = queries.kept[self, lemmas]
        return kept

    def _read(self, queries: Queries, lemmas: frozenset[str], indices: list[int]) -> Reading:
        meanings = self.meanings(lemmas)
        points = self.point(queries.vectors[indices])
        cosines = meanings.cosines(points)
        chances = meanings.chances(cosines)
        listed = [*(sense.entry.definition for sense in meanings.senses), None]
        definitions = [listed[best] for best in chances.argmax(-1).tolist()]
        phrases = [self.phrase_around(queries.uses[index]) for index in indices]
        in_phrase = chances.copy()
        phrase_definitions = list(definitions)
        for row, name in enumerate(phrases):
            if name:
                phrase = self.phrase(*name)
                nearest = int((phrase.points * points[row]).sum(-1).argmax())
                in_phrase[row] = meanings.chances(meanings.cosines(phrase.points[nearest]))
                phrase_definitions[row] = phrase.senses[nearest].entry.definition
        return Reading(
            np.array(indices), cosines, chances, definitions, phrases, in_phrase, phrase_definitions
        )

    def definitions(self, queries: Queries) -> list[str | None]:
        found: list[str | None] = [None] * len(queries.uses)
        for reading in self.read(queries, frozenset()).values():
            for index, definition in zip(reading.indices, reading.phrase_definitions, strict=True):
                found[index] = definition
        return found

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
        return Phrase(senses, self.point(vectors))


class WordRival:
    """The dictionary against one word's examples. It knows the word by how they spell it."""

    def __init__(
        self, rival: DictionaryRival, examples: Sequence[Example], vectors: Vectors
    ) -> None:
        self._rival = rival
        self._examples = examples
        self._vectors = vectors
        self._labels = np.array([example.label for example in examples])
        self._coverage = lru_cache(16)(self._cover)

    @cached_property
    def _lemmas(self) -> frozenset[str]:
        return frozenset().union(*(self._rival.lemmas(x.target) for x in self._examples))

    @cached_property
    def _points(self) -> Floats:
        return self._rival.point(self._vectors)

    @cached_property
    def _phrases(self) -> list[tuple[str, str] | None]:
        return list(map(self._rival.phrase_in_example, self._examples))

    @cached_property
    def _is_acronym(self) -> bool:
        return all(is_in_capitals(example.target) for example in self._examples)

    @cached_property
    def _names(self) -> set[str | None]:
        """The senses that are always written with a capital."""
        cases = {(example.label, case_of(example)) for example in self._examples}
        in_lower_case = {label for label, case in cases if case == Case.LOWER}
        return {label for label, case in cases if Case.LOWER not in case} - in_lower_case

    def weigh(self, queries: Queries, verdicts: Verdicts, left_out: int | None = None) -> Verdicts:
        """The verdicts with the fits that the dictionary leaves them, and what the uses look like.

        The dictionary has few of an acronym's meanings, so there it changes no fit.
        """
        if not self._lemmas:
            return verdicts
        features, looks_like, highest = self.describe(queries, verdicts, left_out)
        fit = np.minimum(highest, probabilities_of((features * self._rival.weights.rival).sum(-1)))
        return replace(
            verdicts, fit=verdicts.fit if self._is_acronym else fit, looks_like=looks_like
        )

    def describe(
        self, queries: Queries, verdicts: Verdicts, left_out: int | None = None
    ) -> Description:
        count = len(queries.uses)
        best = verdicts.order[:, 0]
        overlap, gain, nearest, highest = np.ones((4, count))
        looks_like = np.full(count, None)
        taught_phrases = {None, *(x for i, x in enumerate(self._phrases) if i != left_out)}
        has_lower_case = queries.cases & Case.LOWER != 0
        for lemmas, reading in self._rival.read(queries, self._lemmas).items():
            own = reading.indices
            coverage = self._coverage(lemmas, left_out)
            in_new_phrase = np.array([name not in taught_phrases for name in reading.phrases])
            in_phrase = np.where(in_new_phrase, coverage.overlap(reading.phrase_chances), np.inf)
            overlap[own] = np.minimum(coverage.overlap(reading.chances), in_phrase)
            gain[own] = (reading.chances[:, :-1] * (reading.cosines - coverage.nearest)).sum(-1)
            nearest[own] = reading.cosines.max(-1)
            definitions = np.array([reading.phrase_definitions, reading.definitions], object)
            looks_like[own] = np.where(in_new_phrase, *definitions)
            is_new_name = np.array([x in self._names & coverage.unlisted for x in verdicts.labels])
            unlisted = reading.chances[:, -1]
            is_doubted = is_new_name[best[own]] & has_lower_case[own]
            highest[own] = np.where(is_doubted, unlisted / (unlisted + LEAST_UNLISTED), 1)
        counts = Counter(x.label for i, x in enumerate(self._examples) if i != left_out)
        is_name = np.array([label in self._names for label in verdicts.labels])[best]
        has_case = np.where(is_name, ~has_lower_case, queries.cases == Case.LOWER)
        features = RivalFeatures(
            constant=np.ones(count),
            odds=log_odds(verdicts.fit),
            fewness=np.full(count, 1 / len(verdicts.labels)),
            same_case=bool(self._names)
            * has_case
            / np.array([counts[x] for x in verdicts.labels])[best],
            overlap=overlap,
            gain=gain,
            nearest=nearest,
        )
        return Description(np.stack(features, -1), looks_like.tolist(), highest)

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
