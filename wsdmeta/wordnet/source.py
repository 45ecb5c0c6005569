"""WordNet as a source of senses."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from wsdmeta.datasets.tagged_sentences import WORD
from wsdmeta.example import Example, Span
from wsdmeta.inference.model import Model, Vectors, Workers
from wsdmeta.inference.scoring import Verdict
from wsdmeta.lexicon.examples import marked
from wsdmeta.lexicon.sources import SenseSource, Target
from wsdmeta.prediction import Flag, Prediction, Thresholds
from wsdmeta.progress import Report, silent
from wsdmeta.tokens import Token
from wsdmeta.wordnet.candidates import choose, competing_senses, describe
from wsdmeta.wordnet.dictionary import Dictionary, Sense
from wsdmeta.wordnet.example_sentences import example_sentences
from wsdmeta.wordnet.prototypes import RECENT_SENSES, Prototypes
from wsdmeta.wordnet.sense_table import SenseTable, open_sense_table
from wsdmeta.wordnet.weights import open_weights
from wsdmeta.wordnet.words import Match, WordNetFinder


class WordNet(SenseSource):
    """Gives senses to all content words, or to `only` some words."""

    in_full = True  # one full reading of a sentence is cheaper than one narrowed for each word

    def __init__(
        self,
        dictionary: Dictionary,
        model: Model,
        thresholds: Thresholds,
        only: Iterable[str] | None = None,
        table: SenseTable | None = None,
        report: Report = silent,
    ) -> None:
        super().__init__(model, thresholds)
        table = table or open_sense_table()
        weights = open_weights()
        self.dictionary = dictionary
        self._finder = WordNetFinder(dictionary, only)
        self._prototypes = Prototypes(dictionary, model, table, report)
        self._calibration = table.calibration
        is_fitted = model.scoring_of(weights.model) and weights.model == table.model
        self._word_classes = weights.word_classes if is_fitted else None
        self._sentences = lru_cache(RECENT_SENSES)(lambda sense: example_sentences(sense.entry))

    def checksum(self) -> str:
        return f"{self.dictionary.checksum} {self._calibration}"

    def flag(self, confidence: float, fit: float) -> Flag:
        """The dictionary has no sense to add, so its nearest is still worth giving."""
        flag = super().flag(confidence, fit)
        return "doubtful" if flag == "none" else flag

    def find(
        self, text: str, tokens: Sequence[Token] | None = None, taken: Set[int] = frozenset()
    ) -> list[Target]:
        return [self._target(text, match) for match in self._finder.find(text, tokens, taken)]

    def at(self, word: str, text: str, span: Span, pos: str = "") -> Target | None:
        match = self._finder.at(text, Token(span, word, pos))
        return self._target(text, match) if match else None

    def _target(self, text: str, match: Match) -> Target:
        lemma, span, pos, rivals, untagged = match
        return Target(self, lemma, text, span, pos, rivals=rivals, untagged=untagged)

    def judge(
        self, targets: Sequence[Target], vectors: Vectors, workers: Workers, report: Report
    ) -> list[Prediction | None]:
        tagged = map(self._tagged, targets, vectors)
        kept = {index: target for index, target in enumerate(tagged) if target}
        groups = [competing_senses(_match(target), self.dictionary) for target in kept.values()]
        judged = self.judge_among(groups, list(kept.values()), vectors[list(kept)], workers, report)
        return list(map(dict(zip(kept, judged, strict=True)).get, range(len(targets))))

    def _tagged(self, target: Target, vector: Vectors) -> Target | None:
        """The target with the class that its vector shows. None if that class gets no sense."""
        if not target.untagged:
            return target
        if not self._word_classes:
            is_wanted = self._finder.only or not self.dictionary.is_function_word(target.use.target)
            return target if is_wanted else None
        chances = self._word_classes.chances(self._prototypes.space.unit(vector))
        match = self._finder.tagged(target.text, target.span, chances)
        return replace(self._target(target.text, match), label=target.label) if match else None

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
        nearest = _most_alike(target.use, self._sentences(sense) or [entry.as_definition])
        synset = self.dictionary.synset_name(entry)
        return target.prediction(verdict, marked(nearest), synset, entry.definition)


def _match(target: Target) -> Match:
    return Match(target.word, target.span, target.pos, target.rivals)


def _most_alike(use: Example, examples: Sequence[Example]) -> Example:
    """By the share of their words that they have in common, since the table has no examples."""
    own = _words(use)
    return max(examples, key=lambda x: len(own & _words(x)) / max(1, len(own | _words(x))))


def _words(example: Example) -> set[str]:
    return set(WORD.findall(marked(example).lower()))
