"""Find taught words in text, in time that does not grow with the number of words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

import regex

from wsdmeta.example import Span
from wsdmeta.lexicon.inflections import Lemmatizer, english_lemmas, english_stems, fold
from wsdmeta.spelling import SOFT_HYPHEN, is_one_word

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
MOST_SKIMMED_WORDS = 50
CHUNK = re.compile(r"\S+")  # the pieces that `str.split` gives
LINE_END_HYPHEN = re.compile(
    r"[-\u2010\u00ad](?<=[^\W\d_].)[ \t]*(?:\r\n?|\n)[ \t]*(?=(?P<second>[^\W\d_]{1,60}))"
)
LAST_LETTERS = regex.compile(r"(?r)\p{L}{1,60}")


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
    """Finds some words in any inflection and letter case, but never inside a longer word.

    With `skim`, it takes longer to start, but passes quickly over text that lacks a few English
    words. What it finds is the same.
    """

    def __init__(self, words: Iterable[str], lemmas: Lemmatizer, *, skim: bool = False) -> None:
        self._lemmas = lemmas
        self._terms: dict[str, list[Term]] = defaultdict(list)
        for word in words:
            if parts := list(_parts(word)):
                _, first = parts[0]
                self._terms[first].append(Term(word, tuple(parts[1:])))
        self._stems = None
        if skim and lemmas is english_lemmas and len(self._terms) <= MOST_SKIMMED_WORDS:
            self._stems = {stem for first in self._terms for stem in english_stems(first)}
        self._starting = lru_cache(maxsize=1 << 16)(self._terms_starting)
        self._has_start = lru_cache(maxsize=1 << 18)(self._holds_a_start)

    def find(self, text: str) -> list[Occurrence]:
        """Find all uses, in order. Different words may overlap: "dog" is also in "hot dog"."""
        found = set(self._as_written(text))
        if "\n" in text or "\r" in text:
            found = self._across_hyphens(text, found)
        return sorted(found, key=lambda occurrence: (occurrence.span, occurrence.word))

    def _as_written(self, text: str) -> Iterator[Occurrence]:
        if not self._has_stem(text):
            return
        # Few chunks hold a word that is wanted, and remembering which is quicker than tokenising.
        has_start = list(map(self._has_start, text.split()))
        if not any(has_start):
            return
        for chunk in compress(CHUNK.finditer(text), has_start):
            for token in TOKEN.finditer(text, *chunk.span()):
                for term in self._starting(token[0]):
                    end = self._end(term, text, token.end())
                    if end is not None:
                        yield Occurrence((token.start(), end), term.word)

    def _across_hyphens(self, text: str, as_written: set[Occurrence]) -> set[Occurrence]:
        """Mend words that are broken at a line's end: "ban-ks" is a use, and "bank-rupt" is not."""
        breaks = list(LINE_END_HYPHEN.finditer(text))
        if not breaks:
            return as_written
        inside_words = [hyphen for hyphen in breaks if _breaks_a_word(hyphen)]
        false_ends = {hyphen.start() for hyphen in inside_words}
        # A soft hyphen is part of the token before it.
        false_ends |= {hyphen.start() + 1 for hyphen in inside_words}
        false_starts = {hyphen.end() for hyphen in inside_words}
        whole = {
            found
            for found in as_written
            if found.span[0] not in false_starts and found.span[1] not in false_ends
        }
        # Tokens may hold soft hyphens, so these join the parts and move no offset.
        mended = LINE_END_HYPHEN.sub(lambda hyphen: SOFT_HYPHEN * len(hyphen[0]), text)
        return whole | set(self._as_written(mended))

    def _holds_a_start(self, chunk: str) -> bool:
        return self._has_stem(chunk) and any(map(self._starting, TOKEN.findall(chunk)))

    def _has_stem(self, text: str) -> bool:
        if self._stems is None:
            return True
        folded = fold(text)
        return any(stem in folded for stem in self._stems)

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


def _breaks_a_word(hyphen: re.Match[str]) -> bool:
    first = LAST_LETTERS.match(hyphen.string, 0, hyphen.start())
    return hyphen[0][0] == SOFT_HYPHEN or not first or is_one_word(first[0], hyphen["second"])


def _parts(word: str) -> Iterator[tuple[bool, str]]:
    """A word's folded tokens, each with whether a space or an inner hyphen comes before it."""
    tokens = list(TOKEN.finditer(word))
    previous = 0
    for index, token in enumerate(tokens):
        if token[0] not in HYPHENS or index in (0, len(tokens) - 1):
            yield token.start() > previous, fold(token[0])
            previous = token.end()
