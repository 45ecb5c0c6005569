"""Find taught words in text, in time that does not grow with the number of words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import regex

from wsdmeta.example import Span
from wsdmeta.lexicon.inflections import Lemmatizer, fold

# In these scripts, each character is a token.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
LETTER = rf"[\w\u00ad--_{UNSPACED}]"
TOKEN = regex.compile(
    rf"""(?V1x)
    \p{{L}}(?:\+\+|\#)(?!\p{{L}})                 # C++ and F# are not the word "C" or "F"
    | {LETTER}+(?:_+{LETTER}+)*(?:['\u2019][tT]\b)?   # nor is "won't" a form of "win"
    | \S\p{{M}}*
    """
)
HYPHENS = "-\u2010\u2011\u2013"
SEPARATOR = regex.compile(rf"\s+|[{HYPHENS}]\s*")


def word_key(word: str) -> str:
    """The form under which a word is looked up: folded, and with single spaces."""
    return " ".join(fold(word).split())


@dataclass(frozen=True, slots=True)
class Occurrence:
    span: Span
    word: str


@dataclass(frozen=True, slots=True)
class Term:
    """A taught word's tokens after the first, and whether a space or hyphen comes before each."""

    word: str
    rest: tuple[tuple[bool, str], ...]


class Finder:
    """Finds some words in any inflection and letter case, but never inside a longer word."""

    def __init__(self, words: Iterable[str], lemmas: Lemmatizer) -> None:
        self._lemmas = lemmas
        self._terms: dict[str, list[Term]] = defaultdict(list)
        for word in words:
            if parts := list(_parts(word)):
                _, first = parts[0]
                self._terms[first].append(Term(word, tuple(parts[1:])))
        self._starting = lru_cache(maxsize=1 << 16)(self._terms_starting)

    def find(self, text: str) -> list[Occurrence]:
        """Find all uses, in order. Different words may overlap: "dog" is also in "hot dog"."""
        found = []
        for token in TOKEN.finditer(text):
            for term in self._starting(token[0]):
                end = self._end(term, text, token.end())
                if end is not None:
                    found.append(Occurrence((token.start(), end), term.word))
        return sorted(found, key=lambda occurrence: (occurrence.span, occurrence.word))

    def _readings(self, token: str) -> set[str]:
        return {fold(token), *self._lemmas(token)}

    def _terms_starting(self, token: str) -> list[Term]:
        return [term for reading in self._readings(token) for term in self._terms.get(reading, ())]

    def _end(self, term: Term, text: str, position: int) -> int | None:
        """Where the term ends, if the rest of it follows at `position`."""
        for separated, wanted in term.rest:
            if separated:
                separator = SEPARATOR.match(text, position)
                if not separator:
                    return None
                position = separator.end()
            token = TOKEN.match(text, position)
            if not token or wanted not in self._readings(token[0]):
                return None
            position = token.end()
        return position


def _parts(word: str) -> Iterator[tuple[bool, str]]:
    """A word's folded tokens, each with whether a space or an inner hyphen comes before it."""
    tokens = list(TOKEN.finditer(word))
    previous = 0
    for index, token in enumerate(tokens):
        if token[0] not in HYPHENS or index in (0, len(tokens) - 1):
            yield token.start() > previous, fold(token[0])
            previous = token.end()
