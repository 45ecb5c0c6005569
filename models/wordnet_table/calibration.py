"""Fit the weights that choose among WordNet's senses, on SemCor read as raw text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence

from wsdmeta.datasets.semcor import Document
from wsdmeta.datasets.wordnet import standard_key
from wsdmeta.example import Example
from wsdmeta.exporting.calibration import minimise, with_even_alarms
from wsdmeta.matching.spacy_tokens import tagged
from wsdmeta.training.corpora import is_held_out
from wsdmeta.wordnet.candidates import Features, fit_features
from wsdmeta.wordnet.dictionary import Dictionary
from wsdmeta.wordnet.sense_table import Calibration
from wsdmeta.wordnet.words import Match, WordNetFinder

TEACHING_FEATURES = [0, 2, 3]
"""In `fit_features`: the constant, the thinness and the frequency."""
RARE_WEIGHT = 3.0
"""Of a rare sense's use. WordNet ordered its senses by SemCor, so other text has more such uses."""


class Trial(NamedTuple):
    """The senses that compete for one use, the index of the right one, and whether that is rare.

    A sense is rare unless it is WordNet's first for its word.
    """

    features: list[Features]
    right: int
    is_rare: bool


def find_gold_targets(
    documents: Iterable[Document], dictionary: Dictionary
) -> list[tuple[Match, Example]]:
    """What is found in the documents' plain text, with the labelled use at the same place."""
    finder = WordNetFinder(dictionary)
    found = []
    for document in documents:
        for sentence in document.sentences():
            keys = {
                x.span: standard_key(x.sense) for x in sentence.tags if not is_held_out(x.lemma)
            }
            for match in finder.find(sentence.text, tagged(sentence.text, "en"), frozenset()):
                if match.span in keys:
                    found.append((match, Example(sentence.text, match.span, keys[match.span])))
    return found


def calibrate(trials: Sequence[Trial]) -> Calibration:
    weights = _fit_weights(trials)
    return Calibration(tuple(weights.tolist()), tuple(_fit_none(trials, weights).tolist()))


def _fit_weights(trials: Sequence[Trial]) -> Tensor:
    """Make the right senses as likely as they can be."""
    rows = [torch.tensor(trial.features, dtype=torch.float64) for trial in trials]
    features = pad_sequence(rows, batch_first=True)  # (trials, senses, features)
    is_padding = torch.arange(features.shape[1]) >= torch.tensor([[len(own)] for own in rows])
    gold = torch.tensor([trial.right for trial in trials])
    shares = torch.tensor([RARE_WEIGHT if trial.is_rare else 1.0 for trial in trials])

    def loss(weights: Tensor) -> Tensor:
        scores = (features @ weights).masked_fill(is_padding, -torch.inf)
        return (shares * cross_entropy(scores, gold, reduction="none")).sum() / shares.sum()

    return minimise(loss, len(Features._fields))


def _fit_none(trials: Sequence[Trial], weights: Tensor) -> Tensor:
    """Each use counts twice: as it is, and as if WordNet lacked its right sense."""

    def winner(features: list[Features]) -> list[float]:
        return fit_features(features[(np.array(features) @ weights.numpy()).argmax()])

    known = [winner(trial.features) for trial in trials]
    lacking = [winner(own[:right] + own[right + 1 :]) for own, right, _ in trials if len(own) > 1]
    inputs = torch.tensor(known + lacking, dtype=torch.float64)
    is_known = (torch.arange(len(inputs)) < len(known)).double()
    count = inputs.shape[1]
    fit = minimise(lambda w: binary_cross_entropy_with_logits(inputs @ w, is_known), count)
    return with_even_alarms(fit, inputs[: len(known)], TEACHING_FEATURES)
