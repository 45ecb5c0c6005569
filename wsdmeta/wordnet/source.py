"""WordNet as a source of senses."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain

from wsdmeta.datasets.tagged_sentences import WORD
from wsdmeta.example import Example, Span
from wsdmeta.inference.model import Model, Vectors, Workers
from wsdmeta.inference.scoring import Verdict
from wsdmeta.lexicon.examples import marked
from wsdmeta.lexicon.sources import SenseSource, Target
from wsdmeta.prediction import Prediction, Thresholds
from wsdmeta.progress import Report
from wsdmeta.tokens import Token
from wsdmeta.wordnet.candidates import choose, competing_senses, describe
from wsdmeta.wordnet.inventory import Inventory, Sense
from wsdmeta.wordnet.prototypes import RECENT_SENSES, Prototypes
from wsdmeta.wordnet.sense_table import SHIPPED, SenseTable, read_sense_table
from wsdmeta.wordnet.words import Match, WordNetFinder

SHOWN_USES = 4
"""How many of a sense's uses in SemCor may be given as an answer's `nearest`."""


class WordNet(SenseSource):
    """Gives senses to all content words, or to `only` some words."""

    in_full = True  # one full reading of a sentence is cheaper than one narrowed for each word

    def __init__(
        self,
        inventory: Inventory,
        model: Model,
        thresholds: Thresholds,
        only: Iterable[str] | None = None,
        table: SenseTable | None = None,
    ) -> None:
        super().__init__(model, thresholds)
        table = table or read_sense_table(SHIPPED)
        self.inventory = inventory
        self._finder = WordNetFinder(inventory, only)
        self._prototypes = Prototypes(inventory, model, table)
        self._calibration = table.calibration
        self._examples = lru_cache(RECENT_SENSES)(partial(inventory.examples, most_uses=SHOWN_USES))

    def checksum(self) -> str:
        return f"{self.inventory.identity} {self._calibration}"

    def find(
        self, text: str, tokens: Sequence[Token] | None = None, taken: Set[int] = frozenset()
    ) -> list[Target]:
        return [
            Target(self, match.lemma, text, match.span, match.pos, rivals=match.rivals)
            for match in self._finder.find(text, tokens, taken)
        ]

    def at(self, word: str, text: str, span: Span, pos: str = "") -> Target | None:
        match = self._finder.at(text, Token(span, word, pos))
        return Target(self, match.lemma, text, span, match.pos) if match else None

    def judge(
        self, targets: Sequence[Target], vectors: Vectors, workers: Workers, report: Report
    ) -> list[Prediction]:
        groups = [competing_senses(_match(target), self.inventory) for target in targets]
        return self.judge_among(groups, targets, vectors, workers, report)

    def judge_among(
        self,
        groups: Sequence[Sequence[Sense]],
        targets: Sequence[Target],
        vectors: Vectors,
        workers: Workers,
        report: Report,
    ) -> list[Prediction]:
        """As `judge`, given the senses that compete for each target."""
        prototypes = self._prototypes.of(chain.from_iterable(groups), workers, report)
        space = self._prototypes.space
        predictions = []
        for senses, target, vector in zip(groups, targets, vectors, strict=True):
            features = describe(_match(target), target.use, vector, senses, prototypes, space)
            predictions.append(self._answer(target, *choose(senses, features, self._calibration)))
        return predictions

    def _answer(self, target: Target, sense: Sense, verdict: Verdict) -> Prediction:
        """Its word is the lemma that won, unless the user has named the words."""
        entry = sense.entry
        if self._finder.only is None:
            target = replace(target, word=entry.lemma)
        nearest = _most_alike(target.use, self._examples(sense) or [entry.as_definition])
        synset = self.inventory.wordnet.synset_name(entry)
        return target.prediction(verdict, marked(nearest), synset, entry.definition)


def _match(target: Target) -> Match:
    return Match(target.word, target.span, target.pos, target.rivals)


def _most_alike(use: Example, examples: Sequence[Example]) -> Example:
    """By the share of their words that they have in common, since the table has no examples."""
    own = _words(use)
    return max(examples, key=lambda x: len(own & _words(x)) / max(1, len(own | _words(x))))


def _words(example: Example) -> set[str]:
    return set(WORD.findall(marked(example).lower()))
