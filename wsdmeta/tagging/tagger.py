"""The taught words, and WordNet for the rest if it was asked for, working as one."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from itertools import islice

from wsdmeta.example import Span
from wsdmeta.inference.model import Model
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.lexicon.sources import SenseSource, Target, predict
from wsdmeta.matching.finder import word_key
from wsdmeta.matching.wildcards import Pattern, is_pattern
from wsdmeta.prediction import OUTPUT_FIELDS, WORDNET_FIELDS, Prediction
from wsdmeta.tokens import Token


@dataclass(frozen=True)
class Tagger:
    """Finds and tags uses.

    Attributes:
        only: the keys of the words to tag, if not all are wanted.
    """

    lexicon: Lexicon
    wordnet: SenseSource | None = None
    only: frozenset[str] | None = None

    @property
    def model(self) -> Model:
        return self.lexicon.model

    @property
    def fields(self) -> tuple[str, ...]:
        """The fields of an answer."""
        return WORDNET_FIELDS if self.wordnet else OUTPUT_FIELDS

    @property
    def language(self) -> str:
        return self.lexicon.language

    @property
    def short_forms(self) -> Set[str]:
        return self.lexicon.snapshot().short_forms

    def restricted(self, words: Iterable[str]) -> "Tagger":
        """A tagger of just these words. One that is not taught may be a form or a pattern."""
        taught = self.lexicon.snapshot()
        keys: set[str] = set()
        for word in words:
            readings = [word]
            if word not in taught and is_pattern(word):
                pattern = Pattern(word, taught.lemmas)
                readings += [x.name for x in taught if pattern.fits(x.name)]
            if word not in taught:  # WordNet writes a phrase with underscores
                readings += [word.replace("_", " "), *taught.lemmas(word)]
            if not any(reading in taught for reading in readings):
                self.require(word)
            keys.update(map(word_key, readings))
        return replace(self, only=frozenset(keys))

    def _is_wanted(self, word: str) -> bool:
        return self.only is None or word_key(word) in self.only

    def _sources(self) -> list[SenseSource]:
        """Where two could tag a word, the earlier does."""
        taught = self.lexicon.snapshot()
        return [taught, self.wordnet] if self.wordnet else [taught]

    def checksum(self) -> str:
        """A checksum of all that decides an answer."""
        return "".join(source.checksum() for source in self._sources())

    def find(self, text: str, tokens: Sequence[Token] | None = None) -> list[Target]:
        """Find the uses of every source's words, in order."""
        found: list[Target] = []
        for source in self._sources():
            taken = {character for target in found for character in target.characters}
            found += source.find(text, tokens, taken)
        wanted = (target for target in found if self._is_wanted(target.word))
        return sorted(wanted, key=lambda target: (target.span, target.word))

    def at(self, word: str, text: str, span: Span, pos: str = "") -> Target | None:
        """Take exactly that span for a use of `word`. None if no source has the word."""
        for source in self._sources():
            if target := source.at(word, text, span, pos):
                return target if self._is_wanted(target.word) else None
        return None

    def spells(self, word: str, form: str) -> bool:
        return self.lexicon.snapshot().spells(word, form)

    def require(self, word: str) -> None:
        """Without WordNet, a word that was not taught is a mistake."""
        if not self.wordnet and self._is_wanted(word):
            self.lexicon.snapshot().require(word)

    def predict(
        self, texts: Iterable[tuple[str, Sequence[Token] | None]]
    ) -> list[list[Prediction]]:
        """Tag each text, which comes with its tokens if they are known."""
        return self.judge([self.find(text, tokens) for text, tokens in texts])

    def judge(self, found: Sequence[Sequence[Target]]) -> list[list[Prediction]]:
        """Judge the targets of several texts together."""
        predictions = iter(predict([target for own in found for target in own], self.model))
        return [list(filter(None, islice(predictions, len(own)))) for own in found]

    def predict_span(self, text: str, word: str, span: Span) -> Prediction:
        target = self.at(word, text, span)
        if not target:
            raise self.lexicon.snapshot().not_taught(word)
        ((found,),) = self.judge([[target]])
        return found
