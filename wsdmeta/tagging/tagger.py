"""The taught words, and WordNet for the rest if it was asked for, as one source of answers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from wsdmeta.example import Span
from wsdmeta.formats.reading import Reading
from wsdmeta.formats.rows import Row
from wsdmeta.inference.model import Spread
from wsdmeta.lexicon.lexicon import Lexicon, Target
from wsdmeta.lexicon.targets import targets_of
from wsdmeta.prediction import OUTPUT_FIELDS, WORDNET_FIELDS, Prediction
from wsdmeta.progress import Report, silent
from wsdmeta.tokens import Token

if TYPE_CHECKING:
    from wsdmeta.wordnet.judge import WordNetJudge
    from wsdmeta.wordnet.words import WordNetFinder


@dataclass(frozen=True)
class WordNet:
    finder: "WordNetFinder"
    judge: "WordNetJudge"

    @classmethod
    def open(cls, lexicon: Lexicon, words: bool | Sequence[str], report: Report) -> "WordNet":
        from wsdmeta.wordnet.inventory import open_inventory
        from wsdmeta.wordnet.judge import WordNetJudge
        from wsdmeta.wordnet.words import WordNetFinder

        inventory = open_inventory(report)
        finder = WordNetFinder(inventory, None if isinstance(words, bool) else words)
        return cls(finder, WordNetJudge(inventory, lexicon.model, lexicon.thresholds))


@dataclass
class Tagger:
    lexicon: Lexicon
    wordnet: WordNet | None = None

    @property
    def fields(self) -> tuple[str, ...]:
        return WORDNET_FIELDS if self.wordnet else OUTPUT_FIELDS

    def checksum(self) -> str:
        """Of all that decides an answer."""
        return self.lexicon.checksum() + (self.wordnet.judge.identity if self.wordnet else "")

    def find(self, text: str, tokens: Sequence[Token] | None = None) -> list[Target]:
        """In order of position. Where a taught word stands, WordNet gets no say."""
        taught = self.lexicon.find(text) if self.lexicon.entries else []
        if not self.wordnet:
            return taught
        taken = {place for target in taught for place in range(*target.span)}
        return sorted(
            taught + self.wordnet.finder.find(text, tokens, taken),
            key=lambda target: (target.span, target.word),
        )

    def at(self, word: str, text: str, span: Span, pos: str | None = None) -> list[Target]:
        """Exactly that span, or nothing if it falls to WordNet and WordNet lacks the word."""
        if not self.wordnet or word in self.lexicon:
            return [Target(self.lexicon.name(word), text, span)]
        return self.wordnet.finder.at(text, Token(span, word, pos or ""))

    def targets_of(self, row: Row, how: Reading) -> tuple[str | None, list[Target]]:
        if row.instances is None or row.passage is None:
            return targets_of(row, how, self)
        found = []
        for token in row.instances:
            word = token.lemma.replace("_", " ") or row.passage[slice(*token.span)]
            if self.wordnet or word in self.lexicon:
                found += self.at(word, row.passage, token.span, token.pos)
        return row.passage, found

    def predict(
        self, texts: Sequence[tuple[str, Sequence[Token] | None]]
    ) -> Iterator[list[Prediction]]:
        """For each text, which comes with its tokens if they are known."""
        found = [self.find(text, tokens) for text, tokens in texts]
        predictions = iter(self.judge([target for targets in found for target in targets]))
        return (list(islice(predictions, len(targets))) for targets in found)

    def workers(self) -> AbstractContextManager[Spread]:
        return self.lexicon.model.workers()

    def judge(self, targets: Sequence[Target]) -> list[Prediction]:
        with self.workers() as spread:
            return self.start(targets, spread)()

    def start(
        self, targets: Sequence[Target], spread: Spread, report: Report = silent
    ) -> Callable[[], list[Prediction]]:
        """Begin to encode. The function returned waits for the answers."""
        taught = self.lexicon.start([t for t in targets if t.pos is None], spread)
        if not self.wordnet:
            return taught
        others = self.wordnet.judge.start([t for t in targets if t.pos is not None], spread, report)

        def finish() -> list[Prediction]:
            answers = iter(taught()), iter(others())
            return [next(answers[target.pos is not None]) for target in targets]

        return finish
