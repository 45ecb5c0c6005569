"""Labelled examples that a model has learned, and the judging of a use against them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from wsdmeta.example import Example
from wsdmeta.inference.model import Model, Vectors
from wsdmeta.inference.scoring import TINY, Queries, Verdict, Verdicts, learn_senses
from wsdmeta.prediction import NO_SENSE

REJECTION_ODDS = 0.5
"""The prior odds of no sense against a taught one. Even odds reject too many good uses."""


class UntaughtMeanings(Protocol):
    """The meanings of a word that some examples of it do not have."""

    def weigh(self, queries: Queries, verdicts: Verdicts, left_out: int | None = None) -> Verdicts:
        """The verdicts once they have been heard. `left_out` is an example that does not count."""


class Rival(Protocol):
    """A dictionary, which knows the ordinary meanings of words."""

    def checksum(self) -> str: ...

    def against(self, examples: Sequence[Example], vectors: Vectors) -> UntaughtMeanings: ...

    def definitions(self, queries: Queries) -> list[str | None]:
        """That of each use's likeliest meaning, unless the dictionary seems to lack that."""

    def is_function_word(self, vector: Vectors) -> float:
        """The probability that a use is a word such as "us" or "now", and so is no term."""

    def is_common(self, word: str) -> bool:
        """Whether it is an everyday word, as "company" is and "calcium" is not."""

    def are_synonyms(self, first: str, second: str) -> bool: ...


class Support:
    """The examples of one word's senses, or of a classifier's labels. It never changes.

    Args:
        examples: with those of each label side by side.
        vectors: theirs, (examples, width).
        definitions: for each example, whether it is a definition.
    """

    def __init__(
        self,
        model: Model,
        examples: Sequence[Example],
        vectors: Vectors,
        definitions: Sequence[bool],
        rival: Rival | None = None,
    ) -> None:
        self.examples = tuple(examples)
        self.definitions = tuple(definitions)
        self.vectors = vectors
        self._model = model
        self._senses = learn_senses(examples, vectors, definitions, model.scoring)
        self._untaught = rival.against(self.examples, vectors) if rival else None

    def judge(self, use: Example, vector: Vectors) -> Verdict:
        return self.judge_all(Queries([use], vector[None]))[0]

    def judge_all(self, queries: Queries) -> Verdicts:
        verdicts = self._senses.judge_all(queries, self._own_logits(self.examples, queries.uses))
        return self._untaught.weigh(queries, verdicts) if self._untaught else verdicts

    def _own_logits(self, examples: Sequence[Example], uses: Sequence[Example]) -> Vectors | None:
        if not self._model.adapts:
            return None
        return np.array([self._model.own_logits(examples, use) for use in uses])

    def nearest_of(self, sense: str, vector: Vectors) -> int:
        """The index of the sense's example that is most like a use."""
        _, cosines = self._senses.evidence(vector)
        own = (index for index, example in enumerate(self.examples) if example.label == sense)
        return max(own, key=cosines.__getitem__)

    def judge_left_out(self, index: int) -> Verdict | None:
        """Judge an example by all the others. None for a definition or a sense's only example."""
        if self.definitions[index] or not self._senses.has_other_examples(index):
            return None
        use = self.examples[index]
        others = self.examples[:index] + self.examples[index + 1 :]
        verdicts = self._senses.judge_left_out(index, self._own_logits(others, [use]))
        if self._untaught:
            queries = Queries([use], self.vectors[index][None])
            verdicts = self._untaught.weigh(queries, verdicts, left_out=index)
        return verdicts[0]


class RejectingSupport(Support):
    """Its last examples are labelled `NO_SENSE`. A use that is more like those gets a low fit."""

    def __init__(
        self,
        model: Model,
        examples: Sequence[Example],
        vectors: Vectors,
        definitions: Sequence[bool],
        rival: Rival | None = None,
    ) -> None:
        taught = slice(sum(example.label != NO_SENSE for example in examples) or None)
        super().__init__(model, examples[taught], vectors[taught], definitions[taught], rival)
        self._with_rejected = learn_senses(examples, vectors, definitions, model.scoring)

    def judge_all(self, queries: Queries) -> Verdicts:
        verdicts = super().judge_all(queries)
        with_rejected = self._with_rejected.judge_all(queries)
        own = with_rejected.probability_of(verdicts.order[:, 0]) * (NO_SENSE not in verdicts.labels)
        rejected = REJECTION_ODDS * with_rejected.probability_of(len(with_rejected.labels) - 1)
        fit = np.minimum(verdicts.fit, own / np.maximum(own + rejected, TINY))
        return replace(verdicts, fit=fit)

    def judge_left_out(self, index: int) -> Verdict | None:
        is_taught = index < len(self.examples) and self.examples[index].label != NO_SENSE
        return super().judge_left_out(index) if is_taught else None
