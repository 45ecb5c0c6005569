"""What taught words and WordNet have in common: each finds targets, and judges them."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace

from wsdmeta.example import Example, Span
from wsdmeta.inference.model import Embedding, Model, Vectors, Workers, batched
from wsdmeta.inference.scoring import Verdict
from wsdmeta.lexicon.examples import marked
from wsdmeta.lexicon.spelled_out import SpelledOut
from wsdmeta.prediction import DECIMALS, NO_SENSE, DecidedBy, Flag, Prediction, Thresholds, rounded
from wsdmeta.progress import Report, silent
from wsdmeta.tokens import Token


@dataclass(frozen=True, slots=True)
class Target:
    """A use of a word, `text[start:end]`, that waits for a sense.

    Attributes:
        source: what found it, and will judge it.
        pos: n, v, a or r, if only the senses of that part of speech compete.
        gaps: the parts of its span that hold other words.
        rivals: other lemmas and parts of speech that it may have, whose senses compete too.
        untagged: its vector is to tell its class, so it may turn out to need no sense.
        label: the sense that the user has given this very use, which settles it.
        spelled_out: the long form that its text or its file gives it.
    """

    source: "SenseSource"
    word: str
    text: str
    span: Span
    pos: str = ""
    gaps: tuple[Span, ...] = ()
    rivals: tuple[tuple[str, str], ...] = ()
    untagged: bool = False
    label: str | None = None
    spelled_out: SpelledOut | None = None

    @property
    def characters(self) -> set[int]:
        """The places in the text of the word's own characters."""
        return set(range(*self.span)).difference(*(range(*gap) for gap in self.gaps))

    @property
    def use(self) -> Example:
        return Example(self.text, self.span)

    def prediction(
        self,
        verdict: Verdict,
        nearest: str = "",
        synset: str | None = None,
        definition: str | None = None,
    ) -> Prediction:
        """Round and flag a verdict on this target. Every `Prediction` is made here."""
        if self.label and self.label != verdict.sense:  # these are of the model's sense
            nearest = marked(self.use)
            synset = definition = None
        if self.label:
            verdict = verdict.settled(self.label)
        confidence = round(verdict.confidence, DECIMALS)
        fit = round(verdict.fit, DECIMALS)
        found = Prediction(
            word=self.word,
            start=self.span[0],
            end=self.span[1],
            sense=verdict.sense,
            runner_up=verdict.runner_up,
            confidence=confidence,
            fit=fit,
            flag=self.source.flag(confidence, fit),
            nearest=nearest,
            synset=synset,
            definition=definition,
            probabilities=rounded(verdict.probabilities),
            decided_by="label" if self.label else _decider(verdict),
        )
        if found.flag != "none" and found.sense != NO_SENSE:
            is_forced = verdict.by_definition and verdict.looks_like and not self.label
            return replace(found, decided_by="model") if is_forced else found
        return replace(
            found,
            sense=NO_SENSE,
            runner_up=found.runner_up if found.sense == NO_SENSE else found.sense,
            confidence=round(1 - fit, DECIMALS),
            flag="none",
            looks_like=verdict.looks_like,
        )


def _decider(verdict: Verdict) -> DecidedBy:
    return "definition" if verdict.by_definition else "model"


class SenseSource(ABC):
    """Knows the senses of some words. `in_full` is whether its uses are read without narrowing."""

    in_full = False

    def __init__(self, model: Model, thresholds: Thresholds) -> None:
        self.model = model
        self.thresholds = thresholds

    @abstractmethod
    def checksum(self) -> str:
        """A checksum that changes if its answers could."""

    @abstractmethod
    def find(
        self, text: str, tokens: Sequence[Token] | None = None, taken: Set[int] = frozenset()
    ) -> list[Target]:
        """Find the uses of its words, in order. `taken` are another source's characters."""

    @abstractmethod
    def at(self, word: str, text: str, span: Span, pos: str = "") -> Target | None:
        """Take exactly that span for a use of `word`. None if this source lacks the word."""

    def flag(self, confidence: float, fit: float) -> Flag:
        return self.thresholds.flag(confidence, fit)

    def senses_of(self, word: str) -> list[str]:
        """The senses that the user has named for one of its words."""
        return []

    def prepare(self, targets: Sequence[Target], workers: Workers) -> None:  # noqa: B027
        """Encode now what judging these targets will need, so that it waits behind nothing."""

    @abstractmethod
    def judge(
        self, targets: Sequence[Target], vectors: Vectors, workers: Workers, report: Report
    ) -> Sequence[Prediction | None]:
        """Give a sense to each of its own targets, or None to an untagged one that needs none."""


def predict(targets: Sequence[Target], model: Model) -> list[Prediction | None]:
    """Embed and judge targets of any sources."""
    with model.workers() as workers:
        vectors = start_embedding(targets, model, workers).result()
        return judge(targets, vectors, workers, silent)


def predict_each(targets: Iterable[Target], model: Model) -> Iterator[tuple[Target, Prediction]]:
    """As `predict`, for any number of targets, of which only a batch is held at a time."""
    for batch in batched(targets):
        pairs = zip(batch, predict(batch, model), strict=True)
        yield from ((target, found) for target, found in pairs if found)


def start_embedding(targets: Sequence[Target], model: Model, workers: Workers) -> Embedding:
    for source, indices in _by_source(targets).items():
        source.prepare([targets[index] for index in indices], workers)
    in_full = [target.source.in_full for target in targets]
    return model.start_embedding([target.use for target in targets], workers, in_full)


def judge(
    targets: Sequence[Target], vectors: Vectors, workers: Workers, report: Report
) -> list[Prediction | None]:
    """Have each target judged by its own source."""
    predictions: dict[int, Prediction | None] = {}
    for source, indices in _by_source(targets).items():
        own = [targets[index] for index in indices]
        judged = source.judge(own, vectors[indices], workers, report)
        predictions.update(zip(indices, judged, strict=True))
    return [predictions[index] for index in range(len(targets))]


def _by_source(targets: Sequence[Target]) -> dict[SenseSource, list[int]]:
    indices = defaultdict(list)
    for index, target in enumerate(targets):
        indices[target.source].append(index)
    return indices
