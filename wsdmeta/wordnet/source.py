"""WordNet as a source of senses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set

from wsdmeta.example import Span
from wsdmeta.inference.model import Model, Vectors, Workers
from wsdmeta.inference.recent import Recent
from wsdmeta.lexicon.sources import SenseSource, Target
from wsdmeta.prediction import Prediction, Thresholds
from wsdmeta.progress import Report
from wsdmeta.tokens import Token
from wsdmeta.wordnet.candidates import Candidates, learn_candidates
from wsdmeta.wordnet.inventory import Inventory
from wsdmeta.wordnet.words import WordNetFinder

RECENT_WORDS = 300  # in running text, these have about 10,000 examples
BATCH_WORDS = 48
Word = tuple[str, str]
"""A lemma, and a part of speech that may be empty."""


class WordNet(SenseSource):
    """Gives senses to all content words, or to `only` some words."""

    def __init__(
        self,
        inventory: Inventory,
        model: Model,
        thresholds: Thresholds,
        only: Iterable[str] | None = None,
    ) -> None:
        super().__init__(model, thresholds)
        self.inventory = inventory
        self._finder = WordNetFinder(inventory, only)
        self._recent = Recent[Word, Candidates](RECENT_WORDS)

    def checksum(self) -> str:
        return self.inventory.identity

    def find(
        self, text: str, tokens: Sequence[Token] | None = None, taken: Set[int] = frozenset()
    ) -> list[Target]:
        matches = self._finder.find(text, tokens, taken)
        return [Target(self, match.lemma, text, match.span, match.pos) for match in matches]

    def at(self, word: str, text: str, span: Span, pos: str = "") -> Target | None:
        match = self._finder.at(text, Token(span, word, pos))
        return Target(self, match.lemma, text, span, match.pos) if match else None

    def judge(
        self, targets: Sequence[Target], vectors: Vectors, workers: Workers, report: Report
    ) -> list[Prediction]:
        indices: dict[Word, list[int]] = defaultdict(list)
        for index, target in enumerate(targets):
            indices[target.word, target.pos].append(index)
        predictions = {
            index: candidates.judge(targets[index], vectors[index])
            for word, candidates in self._candidates(indices, workers, report)
            for index in indices[word]
        }
        return [predictions[index] for index in range(len(targets))]

    def _candidates(
        self, words: Iterable[Word], workers: Workers, report: Report
    ) -> Iterator[tuple[Word, Candidates]]:
        """New words are learned a few at a time, so that memory is bounded."""
        new = []
        for word in words:
            if candidates := self._recent.get(word):
                yield word, candidates
            else:
                new.append(word)
        for first in range(0, len(new), BATCH_WORDS):
            report("Learning WordNet's senses", first, len(new))
            batch = new[first : first + BATCH_WORDS]
            groups = [self.inventory.senses(lemma, pos) for lemma, pos in batch]
            learned = learn_candidates(groups, self.inventory, self.model, workers)
            for word, candidates in zip(batch, learned, strict=True):
                self._recent.put(word, candidates)
                yield word, candidates
