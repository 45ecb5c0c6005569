"""Everything that has been taught, and the judging of targets against it."""

import hashlib
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted
from wsdmeta.example import Example, Span
from wsdmeta.inference.model import Model, Spread, Vectors
from wsdmeta.inference.scoring import Floats, Senses, Verdict, unit_vectors
from wsdmeta.lexicon.finder import Finder, word_key
from wsdmeta.lexicon.inflections import Lemmatizer, fold
from wsdmeta.lexicon.lessons import Lesson
from wsdmeta.prediction import Prediction, Thresholds
from wsdmeta.progress import Report

DECIMALS, BATCH = 4, 256


@dataclass(frozen=True, slots=True)
class Target:
    """`pos` is None for a taught word. For WordNet's, it is n, v, a or r, or empty for any."""

    word: str
    text: str
    span: Span
    pos: str | None = None


@dataclass
class Entry:
    """One word. Its examples are encoded when it is first met, so an unused word costs nothing."""

    word: str
    taught: dict[Example, Lesson] = field(default_factory=dict)
    senses: Senses | None = None
    lessons: list[Lesson] = field(default_factory=list)
    """The lessons that `senses` learned, in its order."""
    support: tuple[Example, ...] = ()
    """Their examples."""
    vectors: dict[Example, Vectors] = field(default_factory=dict)


class Lexicon:
    def __init__(self, model: Model, lemmas: Lemmatizer, thresholds: Thresholds) -> None:
        self.model, self.lemmas, self.thresholds = model, lemmas, thresholds
        self.entries: dict[str, Entry] = {}
        self._finder: Finder | None = None

    def emptied(self) -> "Lexicon":
        return Lexicon(self.model, self.lemmas, self.thresholds)

    def add(self, lessons: Iterable[Lesson], *, warn: bool = True) -> None:
        """An example given twice counts once."""
        changed = {}
        for lesson in lessons:
            key = word_key(lesson.word)
            changed[key] = entry = self.entries.setdefault(key, Entry(lesson.word))
            entry.taught.setdefault(lesson.example, lesson)
            entry.senses = self._finder = None
        for entry in changed.values() if warn else ():
            _warn_of_slips(entry.taught)

    def remove(self, word: str) -> None:
        del self.entries[word_key(self.entry(word).word)]
        self._finder = None

    def take_back(self, word: str, example: Example) -> None:
        entry = self.entry(word)
        del entry.taught[example]
        entry.senses = None

    def checksum(self) -> str:
        """Of all that decides an answer."""
        taught = sorted(ascii((e.word, x)) for e in self.entries.values() for x in e.taught)
        parts = self.model.identity, self.model.scoring, self.thresholds, taught
        return hashlib.sha256(ascii(parts).encode()).hexdigest()

    def unit_vectors(self, examples: Sequence[Example], report: Report) -> Floats:
        parts = []
        for first in range(0, len(examples), BATCH):
            report("Encoding", first, len(examples))
            parts.append(self.model.embed(examples[first : first + BATCH]))
        return unit_vectors(np.concatenate(parts), self.model.scoring)

    def __contains__(self, word: str) -> bool:
        return word_key(word) in self.entries

    def name(self, word: str) -> str:
        return self.entry(word).word

    def entry(self, word: str) -> Entry:
        if entry := self.entries.get(word_key(word)):
            return entry
        some = ", ".join(entry.word for entry in islice(self.entries.values(), 5))
        more = ", ..." * (len(self.entries) > 5)
        remedy = f"Add examples of it. Taught so far: {some or 'nothing'}{more}."
        raise WsdmetaError(f"the word {quoted(word)} has not been taught.", remedy)

    def at(self, word: str, text: str, span: Span, pos: str | None = None) -> list[Target]:
        return [Target(self.name(word), text, span)]

    def find(self, text: str, tokens: object = None) -> list[Target]:
        if self._finder is None:
            self._finder = Finder((entry.word for entry in self.entries.values()), self.lemmas)
        return [Target(found.word, text, found.span) for found in self._finder.find(text)]

    def learn(self, entries: Iterable[Entry], spread: Spread | None = None) -> None:
        new = list({entry.word: entry for entry in entries if entry.senses is None}.values())
        for entry in new:
            entry.lessons = sorted(entry.taught.values(), key=_canonical)
            entry.support = tuple(lesson.example for lesson in entry.lessons)
        unknown = [(entry, x) for entry in new for x in entry.support if x not in entry.vectors]
        examples = [example for _, example in unknown]
        vectors = self.model.start(examples, spread)() if spread else self.model.embed(examples)
        for (entry, example), vector in zip(unknown, vectors, strict=True):
            entry.vectors[example] = vector
        for entry in new:
            own = np.stack([entry.vectors[example] for example in entry.support])
            labels = [lesson.sense for lesson in entry.lessons]
            definitions = [lesson.is_definition for lesson in entry.lessons]
            entry.senses = Senses(own, labels, definitions, self.model.scoring)

    def judge(self, targets: Sequence[Target]) -> list[Prediction]:
        with self.model.workers() as spread:
            return self.start(targets, spread)()

    def start(self, targets: Sequence[Target], spread: Spread) -> Callable[[], list[Prediction]]:
        """Begin to encode. The function returned waits for the answers."""
        entries = [self.entry(target.word) for target in targets]
        self.learn(entries, spread)
        uses = [Example(target.text, target.span) for target in targets]
        vectors = self.model.start(uses, spread)
        return lambda: self._judge(entries, uses, vectors())

    def _judge(
        self, entries: Sequence[Entry], uses: Sequence[Example], vectors: Vectors
    ) -> list[Prediction]:
        predictions = {}
        # Word by word, since a model that adapts to each can keep only so many.
        for i in sorted(range(len(uses)), key=lambda i: entries[i].word):
            entry = entries[i]
            assert entry.senses
            verdict = entry.senses.judge(vectors[i], self.model.own_logits(entry.support, uses[i]))
            predictions[i] = self.prediction(entry, uses[i].span or (0, 0), verdict)
        return [predictions[i] for i in range(len(uses))]

    def judge_left_out(self, entry: Entry) -> Iterator[tuple[Lesson, Prediction]]:
        """Judge each example by all the others, if its sense has any others."""
        self.learn([entry])
        assert entry.senses
        for i, lesson in enumerate(entry.lessons):
            if not lesson.is_definition and entry.senses.has_company(i):
                others, use = entry.support[:i] + entry.support[i + 1 :], lesson.example
                verdict = entry.senses.judge_left_out(i, self.model.own_logits(others, use))
                yield lesson, self.prediction(entry, use.span or (0, 0), verdict)

    def prediction(self, entry: Entry, span: Span, verdict: Verdict) -> Prediction:
        confidence, fit = round(verdict.confidence, DECIMALS), round(verdict.fit, DECIMALS)
        return Prediction(
            word=entry.word,
            start=span[0],
            end=span[1],
            sense=verdict.sense,
            runner_up=verdict.runner_up,
            confidence=confidence,
            fit=fit,
            flag=self.thresholds.flag(confidence, fit),
            nearest=entry.lessons[verdict.nearest].marked,
        )


def _canonical(lesson: Lesson) -> tuple[str, str, Span | None]:
    """An order that does not depend on the file's, so neither do sums and ties."""
    return lesson.sense, lesson.example.text, lesson.example.span


def _warn_of_slips(taught: Mapping[Example, Lesson]) -> None:
    by_use: dict[Example, Lesson] = {}
    by_name: dict[str, dict[str, Lesson]] = {}
    for example, lesson in taught.items():
        first = by_use.setdefault(example.unlabelled(), lesson)
        if first is not lesson:
            _warn(first, lesson, "the same example is given for both {} and {}.")
        spellings = by_name.setdefault(" ".join(fold(lesson.sense).split()), {})
        if spellings and lesson.sense not in spellings:
            first = next(iter(spellings.values()))
            _warn(first, lesson, "{} and {} differ only in case or spacing, and stay two senses.")
        spellings.setdefault(lesson.sense, lesson)


def _warn(first: Lesson, second: Lesson, template: str) -> None:
    message = template.format(quoted(first.sense), quoted(second.sense))
    warnings.warn(f"{first.place} and {second.place}: {message}", WsdmetaWarning, stacklevel=1)
