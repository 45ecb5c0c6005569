"""One taught word, and what a model learns from its examples."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import numpy as np

from wsdmeta.example import Example
from wsdmeta.inference.model import Model, Vectors, Workers
from wsdmeta.inference.support import Support
from wsdmeta.lexicon.examples import TaughtExample

KnownVectors = Mapping[Example, Vectors]


class TaughtWord:
    """A word with its examples. They never change: teaching more makes a new `TaughtWord`.

    The examples are encoded when the word is first met, so an unused word costs nothing.

    Attributes:
        name: as it was first spelled.
        examples: in the order of teaching.
        vectors: of those examples that have been encoded.
    """

    def __init__(
        self, name: str, examples: Iterable[TaughtExample] = (), vectors: KnownVectors | None = None
    ) -> None:
        self.name = name
        self.examples = tuple(examples)
        self.vectors: KnownVectors = vectors or {}
        self._support: Support | None = None

    @property
    def senses(self) -> list[str]:
        """In the order of teaching."""
        return list(dict.fromkeys(taught.sense for taught in self.examples))

    def with_examples(self, more: Sequence[TaughtExample], known: KnownVectors) -> "TaughtWord":
        """An example that is given twice counts once. `known` may have the new ones' vectors."""
        examples: dict[Example, TaughtExample] = {}
        for taught in (*self.examples, *more):
            examples.setdefault(taught.example, taught)
        vectors = {example: known[example] for example in examples if example in known}
        return TaughtWord(self.name, examples.values(), {**self.vectors, **vectors})

    def without(self, example: Example) -> "TaughtWord":
        rest = (taught for taught in self.examples if taught.example != example)
        return TaughtWord(self.name, rest, self.vectors)

    def sorted_examples(self) -> list[TaughtExample]:
        """In the support's order, which does not depend on the file's, so no sum or tie does."""
        return sorted(self.examples, key=lambda x: (x.sense, x.example.text, x.span))

    @staticmethod
    def learn(words: Sequence["TaughtWord"], model: Model, workers: Workers) -> list[Support]:
        """Return each word's support. The examples that have no vector are encoded together.

        Threads that learn one word at once get equal results, so it needs no lock.
        """
        missing = {
            word: [x.example for x in word.examples if x.example not in word.vectors]
            for word in dict.fromkeys(words)
            if word._support is None
        }
        examples = [example for own in missing.values() for example in own]
        vectors = iter(model.start_embedding(examples, workers).result())
        for word, own in missing.items():
            word.vectors = {
                **word.vectors,
                **dict(zip(own, islice(vectors, len(own)), strict=True)),
            }
        return [word._learned(model) for word in words]

    def _learned(self, model: Model) -> Support:
        if self._support is None:
            ordered = self.sorted_examples()
            examples = [taught.example for taught in ordered]
            vectors = np.stack([self.vectors[example] for example in examples])
            self._support = Support(model, examples, vectors, [x.is_definition for x in ordered])
        return self._support
