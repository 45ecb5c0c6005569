"""Find taught words in text, in time that does not grow with the number of words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import compress
from typing import Any

import regex

from wsdmeta.example import Span
from wsdmeta.matching.boundaries import TOKEN, UNSPACED, is_inside_a_word, places_after_a_gap
from wsdmeta.matching.capitals import capitals_in
from wsdmeta.matching.inflections import Lemmatizer, english_lemmas, english_stems, fold, readings
from wsdmeta.spelling import SOFT_HYPHEN, is_one_word

GAP = re.compile(r"(?<=[^\s.])(?:\s*\.\.\.\s*|\s*\u2026\s*)(?=[^\s.])")
HYPHENS = "-\u2010\u2011\u2013"
SEPARATOR = regex.compile(rf"\s+|[{HYPHENS}]\s*")
# In a script that has no spaces, a line may end anywhere.
LINE_BREAK_IN_A_WORD = regex.compile(rf"(?<=[{UNSPACED}]\p{{M}}*)\r?\n(?=[{UNSPACED}])|")
ENDS_IN_HANGUL = regex.compile(r"\p{Hangul}$")
MOST_SKIMMED_WORDS = 50
CHUNK = re.compile(r"\S+")  # the pieces that `str.split` gives
LINE_END_HYPHEN = re.compile(
    r"[-\u2010\u00ad](?<=[^\W\d_].)[ \t]*(?:\r\n?|\n)[ \t]*(?=(?P<second>[^\W\d_]{1,60}))"
)
LAST_LETTERS = regex.compile(r"(?r)\p{L}{1,60}")
Match = Any  # of `regex`, which has no types


def word_key(word: str) -> str:
    """The form under which a word is looked up: folded, and with single spaces."""
    return " ".join(GAP.sub(" ... ", fold(word)).split())


@dataclass(frozen=True, slots=True)
class Spelling:
    """One way to write a word. With `match_case`, a use must have the same capitals."""

    word: str
    text: str
    match_case: bool = False


@dataclass(frozen=True, slots=True)
class Occurrence:
    """`gaps` are the parts of its span that hold other words, as "it" in "turned it down"."""

    span: Span
    word: str
    gaps: tuple[Span, ...] = ()

    @property
    def characters(self) -> set[int]:
        """The places in the text of the word's own characters."""
        return set(range(*self.span)).difference(*(range(*gap) for gap in self.gaps))


class Joint(Enum):
    """What comes before a token of a term."""

    NOTHING = auto()
    SEPARATOR = auto()
    GAP = auto()


@dataclass(frozen=True, slots=True)
class Part:
    """A token of a term. `capitals` are the places of its capitals, if a use must have those."""

    joint: Joint
    folded: str
    capitals: tuple[int, ...] | None

    def allows_case_of(self, token: str) -> bool:
        return self.capitals is None or self.capitals == capitals_in(token)


@dataclass(frozen=True, slots=True)
class Term:
    """A spelling of `word`, as tokens."""

    word: str
    parts: tuple[Part, ...]


class Finder:
    """Finds some words in any inflection, but never inside a longer word.

    With `skim`, it takes longer to start, but passes quickly over text that lacks a few English
    words. What it finds is the same.
    """

    def __init__(
        self, words: Iterable[str | Spelling], lemmas: Lemmatizer, *, skim: bool = False
    ) -> None:
        self._lemmas = lemmas
        self._terms: dict[str, list[Term]] = defaultdict(list)
        for word in words:
            spelling = Spelling(word, word) if isinstance(word, str) else word
            if parts := tuple(_parts(spelling)):
                self._terms[parts[0].folded].append(Term(spelling.word, parts))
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
        if len(found) < 2:
            return list(found)
        return sorted(_longest_of_each_word(found), key=lambda use: (use.span, use.word))

    def _as_written(self, text: str) -> Iterator[Occurrence]:
        if not self.may_occur_in(text):
            return
        # Few chunks hold a word that is wanted, and remembering which is quicker than tokenising.
        has_start = list(map(self._has_start, text.split()))
        if not any(has_start):
            return
        for chunk in compress(CHUNK.finditer(text), has_start):
            for token in TOKEN.finditer(text, *chunk.span()):
                for term in self._starting(token[0]):
                    found = self._use(term, 0, text, token)
                    if found and not is_inside_a_word(text, found.span):
                        yield found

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
        return self.may_occur_in(chunk) and any(map(self._starting, TOKEN.findall(chunk)))

    def may_occur_in(self, text: str) -> bool:
        """False if skimming shows that none of the words does."""
        if self._stems is None:
            return True
        folded = fold(text)
        return any(stem in folded for stem in self._stems)

    def _terms_starting(self, token: str) -> list[Term]:
        terms = (
            term for word in readings(token, self._lemmas) for term in self._terms.get(word, ())
        )
        return [term for term in terms if term.parts[0].allows_case_of(token)]

    def _use(self, term: Term, index: int, text: str, token: Match) -> Occurrence | None:
        """The rest of a use of the term, from a token that matches its part `index`."""
        if index == len(term.parts) - 1:
            end = token.start() + len(_without_particles(token[0], term.parts[index]))
            return Occurrence((token.start(), end), term.word)
        part = term.parts[index + 1]
        for place in self._places(part.joint, text, token.end()):
            following = self._token_at(part, text, place)
            if rest := following and self._use(term, index + 1, text, following):
                gap = [(token.end(), place)] if part.joint is Joint.GAP else []
                return Occurrence((token.start(), rest.span[1]), term.word, (*gap, *rest.gaps))
            if self._token_at(term.parts[0], text, place):
                break  # in "took turns turning it down", the particle is the nearer verb's
        return None

    def _places(self, joint: Joint, text: str, position: int) -> list[int]:
        """Where a term's next token may start, nearest first."""
        between = LINE_BREAK_IN_A_WORD if joint is Joint.NOTHING else SEPARATOR
        adjoining = between.match(text, position)
        places = [adjoining.end()] if adjoining else []
        if joint is Joint.GAP:
            places += places_after_a_gap(text, position, english=self._lemmas is english_lemmas)
        return list(dict.fromkeys(places))

    def _token_at(self, part: Part, text: str, position: int) -> Match | None:
        token = TOKEN.match(text, position)
        is_part = token and part.folded in readings(token[0], self._lemmas)
        return token if is_part and part.allows_case_of(token[0]) else None


def _breaks_a_word(hyphen: re.Match[str]) -> bool:
    first = LAST_LETTERS.match(hyphen.string, 0, hyphen.start())
    return hyphen[0][0] == SOFT_HYPHEN or not first or is_one_word(first[0], hyphen["second"])


def _without_particles(token: str, part: Part) -> str:
    """A Korean particle is no more a part of a use than an English preposition is."""
    if token.isascii() or not ENDS_IN_HANGUL.search(token):
        return token
    starts = (token[:length] for length in range(1, len(token)))
    return next((start for start in starts if fold(start) == part.folded), token)


def _longest_of_each_word(found: Iterable[Occurrence]) -> Iterator[Occurrence]:
    """Where one spelling of a word holds another, that is one use."""
    reached: dict[str, int] = {}
    for use in sorted(found, key=lambda use: (use.span[0], -use.span[1], use.gaps)):
        if use.span[1] > reached.get(use.word, 0):
            reached[use.word] = use.span[1]
            yield use


def _parts(spelling: Spelling) -> Iterator[Part]:
    for number, piece in enumerate(GAP.split(spelling.text)):
        tokens = list(TOKEN.finditer(piece))
        previous = 0
        for index, token in enumerate(tokens):
            if token[0] in HYPHENS and index not in (0, len(tokens) - 1):
                continue
            joint = Joint.SEPARATOR if token.start() > previous else Joint.NOTHING
            capitals = capitals_in(token[0]) if spelling.match_case else None
            yield Part(Joint.GAP if number and not index else joint, fold(token[0]), capitals)
            previous = token.end()
