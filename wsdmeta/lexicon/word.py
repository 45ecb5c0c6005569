"""One taught word, and what a model learns from its examples."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wsdmeta.example import Example, Span
from wsdmeta.inference.model import Model, Vectors, Workers
from wsdmeta.inference.support import RejectingSupport, Rival, Support
from wsdmeta.lexicon.examples import TaughtExample
from wsdmeta.matching.capitals import is_shouted
from wsdmeta.matching.contexts import Context, KnownUses
from wsdmeta.matching.rules import NO_RULES, MatchRules
from wsdmeta.prediction import NO_SENSE

KnownVectors = Mapping[Example, Vectors]


@dataclass(frozen=True)
class Learned:
    """The vectors of a word's examples so far, and its support once it has them all."""

    vectors: KnownVectors
    support: Support | None = None


class TaughtWord:
    """A word with its examples. They never change: teaching more makes a new `TaughtWord`.

    The examples are encoded when the word is first met, so an unused word costs nothing. That
    swaps one `Learned` for another, and threads that do it at once get equal ones.

    Attributes:
        name: as it was first spelled.
        examples: in the order of teaching.
        rules: what counts as a use of it.
    """

    def __init__(
        self,
        name: str,
        examples: Iterable[TaughtExample] = (),
        vectors: KnownVectors | None = None,
        rules: MatchRules = NO_RULES,
    ) -> None:
        self.name = name
        self.examples = tuple(examples)
        self.rules = rules
        self._learned = Learned(vectors or {})

    @property
    def vectors(self) -> KnownVectors:
        """Of those examples that have been encoded."""
        return self._learned.vectors

    @property
    def senses(self) -> list[str]:
        """In the order of teaching."""
        return list(dict.fromkeys(x.sense for x in self.examples if x.sense != NO_SENSE))

    @property
    def definitions(self) -> dict[str, str]:
        """The first of each sense that has one."""
        return {x.sense: x.definition for x in reversed(self.examples) if x.definition}

    def label_at(self, text: str, span: Span) -> str | None:
        """The sense of this very use, if it is an example, and not one of two senses."""
        return self.label_in(Context.of(text, span)) if self.examples else None

    def label_in(self, context: Context) -> str | None:
        senses = set(self._labels.get(context))
        return senses.pop() if len(senses) == 1 else None

    @property
    def cores(self) -> Iterable[tuple[str, str]]:
        """Those of the contexts that it has labels for."""
        return self._labels.cores

    @cached_property
    def _labels(self) -> KnownUses[str]:
        labels = KnownUses[str]()
        for taught in self.examples:
            if not taught.is_definition:
                labels.add(taught.context, taught.sense)
        return labels

    @cached_property
    def forms(self) -> dict[str, set[str]]:
        """How each sense's examples write the word, where they show its letter case."""
        forms: dict[str, set[str]] = {taught.sense: set() for taught in self.examples}
        for taught in self.examples:
            if not taught.is_definition and not is_shouted(taught.example.text):
                forms[taught.sense].add(taught.example.target)
        return forms

    @cached_property
    def all_forms(self) -> set[str]:
        """Those of the senses. An example that is labelled `NO_SENSE` is no form of the word."""
        return {form for sense in self.senses for form in self.forms[sense]}

    def with_rules(self, more: MatchRules) -> "TaughtWord":
        return TaughtWord(self.name, self.examples, self.vectors, self.rules.followed_by(more))

    def with_examples(self, more: Sequence[TaughtExample], known: KnownVectors) -> "TaughtWord":
        """An example that is given twice counts once. `known` may have the new ones' vectors."""
        examples: dict[Example, TaughtExample] = {}
        for taught in (*self.examples, *more):
            examples.setdefault(taught.example, taught)
        vectors = {example: known[example] for example in examples if example in known}
        return TaughtWord(self.name, examples.values(), {**self.vectors, **vectors}, self.rules)

    def without(self, example: Example) -> "TaughtWord":
        rest = (taught for taught in self.examples if taught.example != example)
        return TaughtWord(self.name, rest, self.vectors, self.rules)

    def sorted_examples(self) -> list[TaughtExample]:
        """In the support's order, which does not depend on the file's, so no sum or tie does."""
        return sorted(
            self.examples, key=lambda x: (x.sense == NO_SENSE, x.sense, x.example.text, x.span)
        )

    def unencoded(self) -> list[Example]:
        """The examples that have no vector yet."""
        learned = self._learned
        if learned.support:
            return []
        return [x.example for x in self.examples if x.example not in learned.vectors]

    def learn(self, model: Model, rival: Rival | None, new_vectors: KnownVectors) -> Support:
        """Return the support, given the vectors of the examples that were `unencoded`."""
        learned = self._learned
        if learned.support:
            return learned.support
        vectors = {**learned.vectors, **new_vectors}
        ordered = self.sorted_examples()
        examples = [taught.example for taught in ordered]
        stacked = np.stack([vectors[example] for example in examples])
        kind = RejectingSupport if ordered[-1].sense == NO_SENSE else Support
        definitions = [taught.is_definition for taught in ordered]
        support = kind(model, examples, stacked, definitions, rival)
        self._learned = Learned(vectors, support)
        return support


def learn_words(
    words: Sequence[TaughtWord], model: Model, rival: Rival | None, workers: Workers
) -> list[Support]:
    """Return each word's support. All the examples that have no vector are encoded together."""
    missing = [word.unencoded() for word in words]
    everything = [example for examples in missing for example in examples]
    vectors = iter(model.start_embedding(everything, workers).result())
    return [
        word.learn(model, rival, {example: next(vectors) for example in examples})
        for word, examples in zip(words, missing, strict=True)
    ]
