"""Labelled uses or texts, and what they were taken for. Scores and checks are made from these."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from wsdmeta.inference.labels import Label
from wsdmeta.inference.model import BATCH_USES
from wsdmeta.lexicon.examples import TaughtExample
from wsdmeta.lexicon.sources import predict_each
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.prediction import Flag, Prediction
from wsdmeta.progress import Report


@dataclass(frozen=True, slots=True)
class Outcome:
    """The answer for one labelled use. A whole text counts as a use of the word "".

    Attributes:
        word: as it was taught.
        fit: None if the model gives none.
        is_taught: whether the gold sense is among those that the model chose from.
    """

    word: str
    gold: TaughtExample
    predicted: str
    confidence: float
    fit: float | None
    flag: Flag
    is_taught: bool = True

    @classmethod
    def of_use(cls, gold: TaughtExample, found: Prediction, is_taught: bool = True) -> "Outcome":
        confidence = found.probabilities[found.closest]
        return cls(found.word, gold, found.closest, confidence, found.fit, found.flag, is_taught)

    @classmethod
    def of_text(cls, gold: TaughtExample, label: Label, is_taught: bool = True) -> "Outcome":
        return cls("", gold, label.predicted, label.confidence, label.fit, label.flag, is_taught)

    @property
    def right(self) -> bool:
        """Whether the best sense is the gold one, whatever the flag."""
        return self.predicted == self.gold.sense


def against_gold(
    words: TaughtWords, gold: Iterable[TaughtExample], report: Report
) -> Iterator[Outcome]:
    """Judge the uses of the words that have been taught, whether or not their senses have."""
    senses = {word.name: set(word.senses) for word in words}
    for batch in in_batches([use for use in gold if use.word in words], report):
        targets = [words.unlabelled(x.word, x.example.text, x.span) for x in batch]
        for use, (_, found) in zip(batch, predict_each(targets, words.model), strict=True):
            yield Outcome.of_use(use, found, use.sense in senses[found.word])


def leave_one_out(words: TaughtWords, report: Report) -> Iterator[Outcome]:
    """Judge each example by the other examples of its word."""
    for number, word in enumerate(words):
        report("Checking", number, len(words))
        for taught, prediction in words.judge_left_out(word):
            yield Outcome.of_use(taught, prediction)


def in_batches(gold: Sequence[TaughtExample], report: Report) -> Iterator[Sequence[TaughtExample]]:
    for first in range(0, len(gold), BATCH_USES):
        report("Scoring", first, len(gold))
        yield gold[first : first + BATCH_USES]
