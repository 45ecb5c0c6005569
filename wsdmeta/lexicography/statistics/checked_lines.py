"""Read an audit, and find each of its lines in the corpus."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.example import Span
from wsdmeta.lexicography.contexts import Context
from wsdmeta.lexicography.statistics.intervals import Check
from wsdmeta.lexicon.examples import TaughtExample
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.matching.finder import word_key
from wsdmeta.prediction import NO_SENSE

DRAW_AN_AUDIT = "Draw a random sample of this corpus with `wsdmeta review --audit 100`."


@dataclass(frozen=True, slots=True)
class CheckedUse:
    """A use in the corpus whose true sense is known."""

    word: str
    group: str
    check: Check


class CheckedLines:
    """Is shown every use in the corpus, and keeps the one that each checked line came from."""

    def __init__(self, path: str, lines: Sequence[TaughtExample], words: TaughtWords) -> None:
        self._path = path
        self._lines = [line for line in lines if not line.is_definition]
        self._contexts: dict[str, dict[int, Context]] = defaultdict(dict)
        for index, line in enumerate(self._lines):
            self._contexts[word_key(line.word)][index] = Context.of(line.example.text, line.span)
        self._matches: dict[int, tuple[tuple[bool, float], CheckedUse]] = {}
        self._rng = Random(0)
        self._refuse_if_taught(words)
        self._warn_of_new_senses(words)

    def compare(self, word: str, text: str, span: Span, predicted: str, group: str) -> None:
        own = Context.of(text, span)
        for index, context in self._contexts.get(word_key(word), {}).items():
            if own.includes(context):
                # A line that the corpus repeats was as likely to be drawn from any of its places.
                rank = own == context, self._rng.random()
                if index not in self._matches or rank > self._matches[index][0]:
                    check = Check(predicted, self._lines[index].sense)
                    self._matches[index] = rank, CheckedUse(word, group, check)

    def found(self) -> list[CheckedUse]:
        """The uses that were checked. Lines that the corpus lacks get a warning."""
        if not self._matches:
            raise WsdmetaError("none of these lines is in the corpus.", DRAW_AN_AUDIT, self._path)
        missing = [line for index, line in enumerate(self._lines) if index not in self._matches]
        if missing:
            first, *others = missing
            more = f", nor are {len(others):,} more" if others else ""
            warn(f"{first.place}: this line is not in the corpus{more}, so it is left out.")
        return [use for _, use in self._matches.values()]

    def _refuse_if_taught(self, words: TaughtWords) -> None:
        """A random sample may have some taught lines by chance, but hardly nothing else."""
        for word, contexts in self._contexts.items():
            taught = [Context.of(x.example.text, x.span) for x in taught_lines(words, word)]
            if all(any(map(context.agrees_with, taught)) for context in contexts.values()):
                cause = f"every line for {quoted(word)} was also taught, so none can show an error."
                raise WsdmetaError(cause, DRAW_AN_AUDIT, self._path)

    def _warn_of_new_senses(self, words: TaughtWords) -> None:
        """Such a sense is counted, but it may be a slip of the keys."""
        new: dict[tuple[str, str], str] = {}
        for line in self._lines:
            if line.word in words and line.sense not in (NO_SENSE, *words[line.word].senses):
                new.setdefault((line.word, line.sense), line.place)
        for (word, sense), place in new.items():
            cause = f"{quoted(sense)} is not a taught sense of {quoted(word)}"
            warn(f"{place}: {cause}, so its share rests on the audit alone.")


def taught_lines(words: TaughtWords, word: str) -> list[TaughtExample]:
    """A word's examples, without its definitions. A word that has WordNet's senses has none."""
    examples = words[word].examples if word in words else ()
    return [x for x in examples if not x.is_definition]
