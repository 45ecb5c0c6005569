"""Labelled examples that a model has learned, and the judging of a use against them."""

from collections.abc import Sequence

from wsdmeta.example import Example
from wsdmeta.inference.letter_case import case_of
from wsdmeta.inference.model import Model, Vectors
from wsdmeta.inference.scoring import Verdict, learn_senses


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
