"""Everything that has been taught so far."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from threading import RLock

from wsdmeta.errors import quoted, warn
from wsdmeta.example import Example
from wsdmeta.inference.model import Model
from wsdmeta.inference.support import Rival
from wsdmeta.lexicon.examples import RawExample, TaughtExample
from wsdmeta.lexicon.resolving import Resolved, resolve
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.lexicon.word import KnownVectors, TaughtWord
from wsdmeta.matching.finder import word_key
from wsdmeta.matching.rules import MatchRules
from wsdmeta.prediction import Thresholds


class Lexicon:
    """Takes examples in, and hands out snapshots to find and judge with.

    A change swaps whole words, and alters no snapshot. So one thread may teach or forget while
    others predict.

    Args:
        match_case: for the words whose own rules do not say.
        rival: the dictionary, if the model can be compared with it.
    """

    def __init__(
        self,
        model: Model,
        language: str,
        thresholds: Thresholds,
        match_case: bool = False,
        rival: Rival | None = None,
    ) -> None:
        self.model = model
        self.rival = rival
        self.language = language
        self.thresholds = thresholds
        self.match_case = match_case
        self._words: dict[str, TaughtWord] = {}
        self._snapshot: TaughtWords | None = None
        self._lock = RLock()

    def empty_copy(self) -> "Lexicon":
        return Lexicon(self.model, self.language, self.thresholds, self.match_case, self.rival)

    def copy_without(self, names: Iterable[str]) -> "Lexicon":
        """One that shares the other words, and what has been learned of them."""
        copy = self.empty_copy()
        dropped = set(map(word_key, names))
        copy.put(word for word in self.snapshot() if word_key(word.name) not in dropped)
        return copy

    def put(self, words: Iterable[TaughtWord]) -> None:
        """Have these words in place of any of their names. One that has no examples is removed."""
        with self._lock:
            self._snapshot = None
            for word in words:
                self._words[word_key(word.name)] = word
                if not word.examples:
                    del self._words[word_key(word.name)]

    def become_if_empty(self, other: "Lexicon") -> bool:
        """Take another's model and language, unless words were taught in ours. Returns whether."""
        with self._lock:
            if not self._words:
                self.model = other.model
                self.rival = other.rival
                self.language = other.language
                self._snapshot = None
            return not self._words

    def snapshot(self) -> TaughtWords:
        with self._lock:
            if self._snapshot is None:
                self._snapshot = TaughtWords(
                    self._words,
                    self.model,
                    self.language,
                    self.thresholds,
                    self.match_case,
                    self.rival,
                )
            return self._snapshot

    def resolve(self, examples: Sequence[RawExample]) -> list[TaughtExample]:
        """Find each example's word and target. One that names no word may be of a taught one."""
        return self._resolve(examples).examples

    def _resolve(self, examples: Sequence[RawExample]) -> Resolved:
        usual = MatchRules(match_case=self.match_case or None)
        with self._lock:
            if all(raw.word for raw in examples):  # then no other word matters
                names = {str(raw.word) for raw in examples}
                words = [self._words.get(word_key(name)) or TaughtWord(name) for name in names]
            else:
                words = list(self._words.values())
        return resolve(examples, self.language, {x.name: usual.followed_by(x.rules) for x in words})

    def teach_raw(self, examples: Sequence[RawExample]) -> None:
        """Add examples as the user gave them, and the rules that come with them."""
        resolved = self._resolve(examples)
        with self._lock:
            changed = self.add(resolved.examples, rules=resolved.rules)
            untaught = [key for key in resolved.rules if key not in self._words]
        for word in changed:
            _warn_of_mistakes(word)
        for raw in examples:
            if untaught and raw.word and word_key(raw.word) in untaught:
                warn(f"{raw.place}: {quoted(raw.word)} has no examples, so this is left out.")

    def teach(self, examples: Iterable[TaughtExample]) -> None:
        """Add examples, and warn of any that look like mistakes."""
        for word in self.add(examples):
            _warn_of_mistakes(word)

    def add(
        self,
        examples: Iterable[TaughtExample],
        vectors: KnownVectors | None = None,
        rules: Mapping[str, MatchRules] | None = None,
    ) -> list[TaughtWord]:
        """Add examples, any of their vectors that are known, and some words' rules.

        Returns the words that have new examples.
        """
        by_word = defaultdict(list)
        for taught in examples:
            by_word[word_key(taught.word)].append(taught)
        with self._lock:
            self._snapshot = None
            for key, more in by_word.items():
                word = self._words.get(key) or TaughtWord(more[0].word)
                self._words[key] = word.with_examples(more, vectors or {})
            for name, more_rules in (rules or {}).items():
                if taught_word := self._words.get(word_key(name)):
                    self._words[word_key(name)] = taught_word.with_rules(more_rules)
            return [self._words[key] for key in by_word]

    def remove_example(self, word: str, example: Example) -> None:
        with self._lock:
            self._words[word_key(word)] = self.snapshot()[word].without(example)
            self._snapshot = None

    def remove_word(self, word: str) -> None:
        with self._lock:
            if self._words.pop(word_key(word), None) is None:
                raise self.snapshot().not_taught(word)
            self._snapshot = None


def _warn_of_mistakes(word: TaughtWord) -> None:
    """Warn of one use with two senses, and of two senses whose names are nearly the same."""
    by_use: dict[Example, TaughtExample] = {}
    by_name: dict[str, TaughtExample] = {}
    senses = set()
    for taught in word.examples:
        first = by_use.setdefault(taught.example.unlabelled(), taught)
        if first is not taught:
            _warn(first, taught, "the same example is given for both {} and {}.")
        first = by_name.setdefault(word_key(taught.sense.removesuffix(".")), taught)
        if first is not taught and taught.sense not in senses:
            _warn(first, taught, "{} and {} are nearly the same name, and stay two senses.")
        senses.add(taught.sense)


def _warn(first: TaughtExample, second: TaughtExample, template: str) -> None:
    message = template.format(quoted(first.sense), quoted(second.sense))
    warn(f"{first.place} and {second.place}: {message}")
