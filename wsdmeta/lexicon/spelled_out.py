"""The text's own definition of a short form: "adrenal insufficiency (AI)".

In the use's own row it decides. Elsewhere in the same file it is strong evidence, but a file may
also be a list of unrelated lines, so there the model can still overrule it.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import exp

import numpy as np

from wsdmeta.acronyms.definitions import Definition, bare, find_definitions, is_long_form
from wsdmeta.acronyms.long_forms import key_of, mean_the_same
from wsdmeta.example import Example
from wsdmeta.formats.rows import Defined
from wsdmeta.inference.letter_case import case_of
from wsdmeta.inference.model import Model, Vectors
from wsdmeta.inference.scoring import TINY, Senses, Verdict, learn_senses, log_odds, probability
from wsdmeta.inference.support import Rival, Support
from wsdmeta.lexicon.word import TaughtWord
from wsdmeta.matching.capitals import capitals_in, is_ordinary_word
from wsdmeta.prediction import NO_SENSE

CLAUSES = re.compile(r"[,;:()/]|\s[-\u2013\u2014]\s")
COHESIONS = (0.10, 0.14, 0.19)
LOG_ODDS = (0.0, 4.0, 8.0)
"""How much another row's definition weighs at each cohesion. Below them, it does not count."""
RECENT_DEFINITIONS = 64


@dataclass(frozen=True, slots=True)
class SpelledOut:
    """A use's long form.

    Attributes:
        elsewhere: the use that was defined, if that is in another row.
        odds: how much likelier that makes this meaning than any other.
    """

    long_form: str
    elsewhere: Example | None = None
    odds: float = 1.0


def in_own_text(use: Example, language: str) -> SpelledOut | None:
    """By the last definition before the use, or else the first one after it."""
    start, _ = use.span or (0, 0)
    found = [
        definition
        for definition in _definitions(use.text, bare(use.target), language)
        if _is_written_alike(use.target, definition.written, language)
    ]
    before = [definition for definition in found if definition.span[0] <= start]
    return SpelledOut((before[-1] if before else found[0]).long) if found else None


def in_other_rows(form: str, defined: Mapping[str, Defined], language: str) -> SpelledOut | None:
    """`defined` are the file's definitions, by the `bare` forms."""
    found = defined.get(bare(form))
    if not found or not _is_written_alike(form, found.use.target, language):
        return None
    weight = float(np.interp(found.cohesion, COHESIONS, LOG_ODDS))
    return SpelledOut(str(found.use.label), found.use.unlabelled(), exp(weight)) if weight else None


@lru_cache(maxsize=16)
def _definitions(text: str, short: str, language: str) -> list[Definition]:
    return list(find_definitions(text, language, {short}))


def _is_written_alike(form: str, defined: str, language: str) -> bool:
    """The definition of CAT says nothing of a cat."""
    return capitals_in(form) == capitals_in(defined) or not is_ordinary_word(form, language)


class LongForms:
    """Judges the uses of one taught word that their texts spell out."""

    def __init__(
        self, word: TaughtWord, support: Support, model: Model, rival: Rival | None, language: str
    ) -> None:
        self._word = word
        self._support = support
        self._model = model
        self._rival = rival
        self._language = language
        self._spelling = lru_cache(RECENT_DEFINITIONS)(self._sense_spelling)
        self._with_defined = lru_cache(RECENT_DEFINITIONS)(self._learn_with_defined)

    def judge(self, use: Example, vector: Vectors, spelled: SpelledOut, own: Verdict) -> Verdict:
        """`own` is the model's verdict."""
        sense = self._spelling(spelled.long_form)
        defined = self._as_defined(use.target, spelled.long_form, sense, own)
        if not spelled.elsewhere:
            return defined
        label = NO_SENSE if defined.looks_like else defined.sense
        senses = self._with_defined(spelled.elsewhere, spelled.long_form, label)
        chances = senses.judge(vector, case=case_of(use)).probabilities
        odds = spelled.odds * chances[label]
        holds = odds / (odds + 1 - chances[label])
        if holds < 0.5:
            return replace(own, confidence=min(own.confidence, 1 - holds))
        if label == NO_SENSE:
            return replace(defined, fit=min(own.fit, 1 - holds))
        rest = (1 - holds) / max(1 - own.probabilities[label], TINY)
        others = {x: rest * chance for x, chance in own.probabilities.items() if x != label}
        return replace(
            defined,
            confidence=holds if others else 1.0,
            fit=max(own.fit, min(defined.fit, holds)),
            probabilities={label: holds if others else 1.0} | others,
        )

    def _as_defined(self, short: str, long_form: str, sense: str | None, own: Verdict) -> Verdict:
        """The verdict if the long form is sure to hold."""
        if sense:
            return replace(own.settled(sense), by_definition=True)
        if self._loosely_named:
            definition = Example.of_definition(short, long_form)
            (vector,) = self._model.start_embedding([definition], map).result()
            alone = self._support.judge(definition, vector)
            fit = probability((log_odds(own.fit) + log_odds(alone.fit)) / 2)
            if own.sense in self._loosely_named and alone.sense == own.sense and fit >= 0.5:
                return replace(own, fit=fit, looks_like=None)
        return replace(own, fit=0.0, looks_like=long_form, by_definition=True)

    def _learn_with_defined(self, defined: Example, long_form: str, label: str) -> Senses:
        """The word's senses, where the defined use and its long form are two more examples."""
        more = [defined, Example.of_definition(defined.target, long_form)]
        vectors = self._model.start_embedding(more, map).result()
        support = self._support
        rows = [*zip(support.examples, support.vectors, support.definitions, strict=True)]
        rows += zip([replace(x, label=label) for x in more], vectors, (False, True), strict=True)
        rows.sort(key=lambda row: str(row[0].label))
        examples, stacked, definitions = zip(*rows, strict=True)
        return learn_senses(examples, np.stack(stacked), definitions, self._model.scoring)

    def _sense_spelling(self, long_form: str) -> str | None:
        """The taught sense that has this long form, or else another spelling or a synonym of it."""
        key = key_of(long_form)
        names = [(sense, name) for sense, own in self._names.items() for name in own]
        alike = [sense for sense, name in names if key_of(name) == key]
        alike += [sense for sense, name in names if mean_the_same(key_of(name), key)]
        if self._rival and not alike:
            alike = [sense for sense, name in names if self._rival.are_synonyms(name, long_form)]
        return next(iter(alike), None)

    def _is_common(self, name: str) -> bool:
        return (
            self._rival.is_common(name) if self._rival else is_ordinary_word(name, self._language)
        )

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        """What may be each sense's long form: a clause of its name, or one that it teaches."""
        return {
            sense: [x for x in (sense, *CLAUSES.split(sense), *self._taught(sense)) if key_of(x)]
            for sense in self._word.senses
        }

    def _taught(self, sense: str) -> Iterator[str]:
        """The clauses of its definitions, and the long forms that its examples give."""
        for taught in (x for x in self._word.examples if x.sense == sense):
            if taught.definition:
                yield from (taught.definition, *CLAUSES.split(taught.definition))
            elif spelled := in_own_text(taught.example, self._language):
                yield spelled.long_form

    @cached_property
    def _loosely_named(self) -> set[str]:
        """The senses whose long forms are not known. "Company" only happens to fit CA."""
        shorts = {taught.example.target for taught in self._word.examples}

        def is_known(sense: str, name: str) -> bool:
            is_only_a_name = name == sense != self._word.definitions.get(sense)
            if is_only_a_name and self._is_common(name):
                return False
            return any(is_long_form(name, short, self._language) for short in shorts)

        return {x for x, names in self._names.items() if not any(is_known(x, n) for n in names)}
