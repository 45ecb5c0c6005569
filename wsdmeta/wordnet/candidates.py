"""Choose among the senses that compete for a use. docs/wordnet.md explains the score."""

from collections.abc import Mapping, Sequence
from math import log1p
from typing import NamedTuple

import numpy as np

from wsdmeta.example import Example
from wsdmeta.inference.letter_case import Case, case_of
from wsdmeta.inference.model import Vectors
from wsdmeta.inference.scoring import Verdict, probability, rank
from wsdmeta.wordnet.dictionary import Dictionary, Sense
from wsdmeta.wordnet.sense_table import Calibration, Prototype
from wsdmeta.wordnet.space import Space
from wsdmeta.wordnet.words import Match, lemma_key


class Features(NamedTuple):
    """What speaks for or against one sense of one use.

    Attributes:
        closeness: of the use to the sense's prototype.
        thinness: 1 if the sense has only its definition, and nearer 0 with more examples.
        frequency: the logarithm of its count in SemCor.
        form_frequency: the same, for the uses that are spelt as this one is.
        other_pos: it has another part of speech than the tagger gave.
        other_lemma: it has the tagger's part of speech, but neither its lemma nor the written form.
        name_in_lower_case: WordNet writes it with a capital, and the use has none.
        word_with_capital: the reverse, where no rule of writing calls for the capital.
    """

    closeness: float
    thinness: float
    frequency: float
    form_frequency: float
    other_pos: bool
    other_lemma: bool
    name_in_lower_case: bool
    word_with_capital: bool


def competing_senses(match: Match, dictionary: Dictionary) -> list[Sense]:
    """The senses of all its readings. Of two in one synset, the first stands for both."""
    senses: dict[int, Sense] = {}
    for lemma, pos in ((match.lemma, match.pos), *match.rivals):
        for sense in dictionary.senses(lemma, pos):
            senses.setdefault(sense.entry.synset, sense)
    return list(senses.values())


def describe(
    match: Match,
    use: Example,
    vector: Vectors,
    senses: Sequence[Sense],
    prototypes: Mapping[int, Prototype],
    space: Space,
) -> list[Features]:
    """The features of each sense for a use, whose vector is given."""
    own = [prototypes[sense.entry.row] for sense in senses]
    closeness = space.closeness(space.point(vector), own).tolist()
    form = lemma_key(use.target)
    case = case_of(use)
    features = []
    for sense, prototype, close in zip(senses, own, closeness, strict=True):
        same_pos = match.pos in ("", sense.pos)
        features.append(
            Features(
                closeness=close,
                thinness=1 / prototype.size,
                frequency=log1p(sense.count),
                form_frequency=log1p(sense.forms[form]),
                other_pos=not same_pos,
                other_lemma=same_pos and sense.entry.lemma not in (match.lemma, form),
                name_in_lower_case=sense.is_name and case == Case.LOWER,
                word_with_capital=not sense.is_name and Case.LOWER not in case,
            )
        )
    return features


def fit_features(best: Features) -> list[float]:
    """The values that `Calibration.fit` weighs, in its order."""
    return [1.0, best.closeness, best.thinness, best.frequency]


def choose(
    senses: Sequence[Sense], features: Sequence[Features], calibration: Calibration
) -> tuple[Sense, Verdict]:
    ranking = rank((np.array(features) * calibration.weights).sum(-1))
    odds = np.dot(fit_features(features[ranking.best]), calibration.fit)
    keys = [sense.entry.key for sense in senses]
    return senses[ranking.best], Verdict(
        sense=keys[ranking.best],
        runner_up=None if ranking.runner_up is None else keys[ranking.runner_up],
        confidence=ranking.confidence,
        fit=probability(odds),
        nearest=0,
        probabilities=ranking.by_label(keys),
    )
