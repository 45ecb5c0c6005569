"""Labelled examples that a model has learned, and the judging of a use against them."""

from collections.abc import Sequence
from dataclasses import replace

from wsdmeta.example import Example
from wsdmeta.inference.letter_case import case_of
from wsdmeta.inference.model import Model, Vectors
from wsdmeta.inference.scoring import TINY, Verdict, learn_senses
from wsdmeta.prediction import NO_SENSE

REJECTION_ODDS = 0.5
"""The prior odds of no sense against a taught one. Even odds reject too many good uses."""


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
    ) -> None:
        self.examples = tuple(examples)
        self.definitions = tuple(definitions)
        self._model = model
        self._senses = learn_senses(examples, vectors, definitions, model.scoring)

    def judge(self, use: Example, vector: Vectors) -> Verdict:
        logits = self._model.own_logits(self.examples, use)
        return self._senses.judge(vector, logits, case_of(use))

    def judge_left_out(self, index: int) -> Verdict | None:
        """Judge an example by all the others. None for a definition or a sense's only example."""
        if self.definitions[index] or not self._senses.has_other_examples(index):
            return None
        others = self.examples[:index] + self.examples[index + 1 :]
        logits = self._model.own_logits(others, self.examples[index])
        return self._senses.judge_left_out(index, logits)


class RejectingSupport(Support):
    """Its last examples are labelled `NO_SENSE`. A use that is more like those gets a low fit."""

    def __init__(
        self,
        model: Model,
        examples: Sequence[Example],
        vectors: Vectors,
        definitions: Sequence[bool],
    ) -> None:
        taught = slice(sum(example.label != NO_SENSE for example in examples) or None)
        super().__init__(model, examples[taught], vectors[taught], definitions[taught])
        self._with_rejected = learn_senses(examples, vectors, definitions, model.scoring)

    def judge(self, use: Example, vector: Vectors) -> Verdict:
        verdict = super().judge(use, vector)
        chances = self._with_rejected.judge(vector, case=case_of(use)).probabilities
        own = 0.0 if verdict.sense == NO_SENSE else chances[verdict.sense]
        rejected = REJECTION_ODDS * chances[NO_SENSE]
        return replace(verdict, fit=min(verdict.fit, own / max(own + rejected, TINY)))

    def judge_left_out(self, index: int) -> Verdict | None:
        is_taught = index < len(self.examples) and self.examples[index].label != NO_SENSE
        return super().judge_left_out(index) if is_taught else None
