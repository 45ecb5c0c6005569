"""Macro F1 at any threshold for the flag `none`, and its interval."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wsdmeta.evaluation.outcomes import Outcome
from wsdmeta.metrics import Estimate, wilson

RESAMPLES = 400


class MacroF1:
    """Each word's mean F1 over its taught gold senses, averaged over the words.

    A use whose fit is under the threshold is given no sense. So it costs recall if its own sense
    was taught, while a use of an untaught sense costs precision unless it is rejected.
    """

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        # Those of each gold sense side by side, in an order that does not depend on the file's.
        ordered = sorted(outcomes, key=lambda o: (o.word, o.gold.sense, o.predicted, o.fit))
        gold = [(o.word, o.gold.sense) for o in ordered]
        predicted = [(o.word, o.predicted) for o in ordered]
        numbers = {sense: i for i, sense in enumerate(dict.fromkeys(gold + predicted))}
        self._gold = np.array([numbers[sense] for sense in gold])
        self._predicted = np.array([numbers[sense] for sense in predicted])
        self._fits = np.array([1.0 if o.fit is None else o.fit for o in ordered])
        self._uses = np.bincount(self._gold, minlength=len(numbers))
        self._taught_uses = sum(o.is_taught for o in ordered)
        scored = dict.fromkeys((o.word, o.gold.sense) for o in ordered if o.is_taught)
        self._scored = np.array([numbers[sense] for sense in scored])
        word_numbers = {word: i for i, word in enumerate(dict.fromkeys(w for w, _ in scored))}
        self._words = np.array([word_numbers[word] for word, _ in scored])

    def at(self, none_below: float) -> float:
        return self._of_sample(np.arange(len(self._gold)), none_below)

    def interval(self, none_below: float) -> Estimate:
        """A 95% interval for the F1 on further uses of the same senses.

        A bootstrap within each gold sense gives the variance. Its own percentiles would claim
        certainty wherever a small file has no mistake. So this is Wilson's interval, at the sample
        size that would give a share that variance (Korn and Graubard 1998).
        """
        f1 = self.at(none_below)
        rng = np.random.default_rng(0)
        firsts = np.searchsorted(self._gold, self._gold)
        samples = (firsts + rng.integers(self._uses[self._gold]) for _ in range(RESAMPLES))
        variance = np.var([self._of_sample(sample, none_below) for sample in samples])
        size = self._taught_uses
        if variance * size > f1 * (1 - f1):
            size = int(f1 * (1 - f1) / variance)
        return wilson(f1, size)

    def _of_sample(self, sample: NDArray[np.int64], none_below: float) -> float:
        """The sample holds indices, and as many of each gold sense as the whole does."""
        accepted = sample[self._fits[sample] >= none_below]
        predicted = self._predicted[accepted]
        given = np.bincount(predicted, minlength=len(self._uses))
        right = np.bincount(predicted, predicted == self._gold[accepted], len(self._uses))
        by_sense = 2 * right[self._scored] / (self._uses + given)[self._scored]
        return float(np.mean(np.bincount(self._words, by_sense) / np.bincount(self._words)))
