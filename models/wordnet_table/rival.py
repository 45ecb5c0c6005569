"""Fit the weights with which the dictionary speaks against a use."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from wsdmeta.datasets.phrases import words_and_names
from wsdmeta.datasets.splits import ambiguous
from wsdmeta.datasets.tagged_sentences import (
    Uses,
    by_sense,
    sample_each_sense,
    sample_up_to,
    uses_by_word,
)
from wsdmeta.datasets.twsi import read_twsi
from wsdmeta.example import Example
from wsdmeta.exporting.calibration import minimise, with_even_alarms
from wsdmeta.inference.model import Model
from wsdmeta.inference.scoring import Queries
from wsdmeta.inference.support import Support
from wsdmeta.progress import Report
from wsdmeta.training.corpora import TrainingCorpora, is_held_out
from wsdmeta.wordnet.rival import DictionaryRival, RivalFeatures

DRAWS = 4
SHOTS = (1, 2, 3, 5, 8)
QUERIES = 5  # of each sense
MOST_SENSES = 6
USES_A_SENSE = 12
WIKTIONARY_WORDS = 400
NAMES = 150
USES_A_NAME = 8
FALSE_NONE_OF_NAMES = 0.04
"""This is lower than for other words, since a name's letter case also speaks for its sense."""
CONSTANT, SAME_CASE = map(RivalFeatures._fields.index, ("constant", "same_case"))


def fit_rival(
    model: Model, rival: DictionaryRival, data: Path | None, report: Report
) -> tuple[float, ...]:
    """The sense table holds SemCor's uses, so these are from other corpora.

    Names only set how often a name is flagged, since their senses are told by their capitals.
    """
    rng = Random(0)
    corpora = TrainingCorpora(data)
    names = _chosen(words_and_names(corpora.passages("wikipedia-leads").train, USES_A_NAME), rng)
    words = [
        *_chosen(uses_by_word(read_twsi(data)), rng),
        *_chosen(corpora.wiktionary.sentences, rng)[:WIKTIONARY_WORDS],
    ]
    trials: list[tuple[RivalFeatures, bool]] = []
    for number, uses in enumerate(words):
        report("Fitting the dictionary as a rival", number, len(words))
        trials += _trials(uses, model, rival, rng)
    inputs = torch.tensor([features for features, _ in trials], dtype=torch.float64)
    is_taught = torch.tensor([taught for _, taught in trials])
    weights = minimise(
        lambda w: binary_cross_entropy_with_logits(inputs @ w, is_taught.double()), inputs.shape[1]
    )
    weights = with_even_alarms(weights, inputs[is_taught], [CONSTANT])
    of_names = (x for uses in names[:NAMES] for x in _trials(uses, model, rival, rng, withheld=0))
    inputs = torch.tensor([x for x, _ in of_names if x.same_case], dtype=torch.float64)
    return tuple(with_even_alarms(weights, inputs, [SAME_CASE], FALSE_NONE_OF_NAMES).tolist())


def _chosen(uses: Uses, rng: Random) -> list[list[Example]]:
    """Some uses of each word's commonest senses. The words are in a random order."""
    kept = {}
    for word, examples in uses.items():
        senses = sorted((own for own in by_sense(examples) if len(own) > 1), key=len)
        if not is_held_out(word):
            kept[word] = sample_each_sense(senses[-MOST_SENSES:], USES_A_SENSE, rng)
    return sample_up_to(list(ambiguous(kept).values()), len(kept), rng)


def _trials(
    uses: list[Example], model: Model, rival: DictionaryRival, rng: Random, withheld: int = 1
) -> Iterator[tuple[RivalFeatures, bool]]:
    """Each query's features, and whether its sense is taught. `withheld` senses are not."""
    if not all(rival.lemmas(use.target) for use in uses):
        return
    vectors = dict(zip(uses, model.embed(uses), strict=True))
    for _ in range(DRAWS):
        senses = [rng.sample(own, len(own)) for own in by_sense(uses)]
        rng.shuffle(senses)
        untaught = [use for own in senses[:withheld] for use in own[:QUERIES]]
        queries = list(untaught)
        support = []
        shots = rng.choice(SHOTS)
        for own in senses[withheld:]:
            count = min(shots, len(own) - 1)
            support += own[:count]
            queries += own[count : count + QUERIES]
        stacked = np.stack([vectors[example] for example in support])
        alone = Support(model, support, stacked, [False] * len(support))
        against = rival.against(support, stacked)
        uses_to_judge = [replace(query, label=None) for query in queries]
        asked = Queries(uses_to_judge, np.stack([vectors[query] for query in queries]))
        features = against.describe(asked, alone.judge_all(asked)).features
        for query, row in zip(queries, features.tolist(), strict=True):
            yield RivalFeatures(*row), query not in untaught
