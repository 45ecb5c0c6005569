"""What one document says of its abbreviations: their long forms, and uses of them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from wsdmeta.acronyms.definitions import Definition, find_definitions
from wsdmeta.acronyms.long_forms import ByLongForm, short_key
from wsdmeta.example import Example, Span
from wsdmeta.matching.capitals import is_ordinary_word, is_shouted
from wsdmeta.matching.excerpts import sentences_around
from wsdmeta.matching.finder import Finder, Spelling
from wsdmeta.matching.inflections import lemmatizer

CONTEXT = 150  # characters on each side of a use, whose sentences make its example
FEWEST_WORDS = 4  # a heading or a label teaches little
# A paragraph is searched once for each short form, so a very long one is cut, after a sentence.
PIECE = re.compile(r"(?s).{1,10000}(?:.{0,1000}?\. |\S{0,100})")


@dataclass
class Meaning:
    """One long form of one short form, in one document.

    Attributes:
        near: the uses in the paragraphs that define it, its definitions among them.
        later: those in later paragraphs.
    """

    definitions: list[Definition]
    near: list[Example] = field(default_factory=list)
    later: list[Example] = field(default_factory=list)


class DocumentReader:
    """Takes a document's paragraphs in order, and keeps the first `most` uses of each meaning."""

    def __init__(self, language: str, most: int) -> None:
        self._language = language
        self._most = most
        self._meanings: dict[str, ByLongForm[Meaning]] = defaultdict(ByLongForm)
        # The latest meaning of each short form, by the short form's first letters and digits.
        self._latest: dict[str, dict[str, Meaning]] = defaultdict(dict)

    def add(self, paragraph: str) -> None:
        for piece in PIECE.findall(" ".join(paragraph.split())):
            self._add_piece(piece)

    def _add_piece(self, text: str) -> None:
        defined = defaultdict(list)
        for definition in find_definitions(text, self._language):
            defined[definition.short].append(definition)
        starts = self._latest.keys() & _starts(text)
        known = (pair for start in starts for pair in self._latest[start].items())
        wanted = {short for short, meaning in known if len(meaning.later) < self._most}
        for short in sorted(wanted | defined.keys()):
            self._add_uses(text, short, defined.get(short, []))

    def _add_uses(self, text: str, short: str, definitions: list[Definition]) -> None:
        """Each use has the meaning of the last definition before it."""
        defining = {definition.span: definition for definition in definitions}
        spans = sorted([*defining, *self._bare_uses(text, short, list(defining))])
        latest = self._latest[_starts(short)[0]]
        meaning = latest.get(short)
        is_near = False
        previous = None
        for span in spans:
            if span in defining:
                meaning = self._meaning_of(defining[span])
                latest[short] = meaning
                is_near = True
            if meaning is None:
                continue
            uses = meaning.near if is_near else meaning.later
            is_new = span in defining or previous is None or span[0] - previous[1] > CONTEXT / 2
            if is_new and len(uses) < self._most:
                uses += _excerpt(text, span, self._language)
                previous = span

    def _bare_uses(self, text: str, short: str, definitions: list[Span]) -> Iterator[Span]:
        """In a text with only one letter case, an "or" is unlikely to be the odds ratio."""
        language = self._language
        if is_ordinary_word(short.lower() if is_shouted(text) else short, language):
            return
        for use in _finder(short, language).find(text):
            if not any(start <= use.span[0] < end for start, end in definitions):
                yield use.span

    def _meaning_of(self, definition: Definition) -> Meaning:
        meanings = self._meanings[short_key(definition.short)]
        meaning = meanings.setdefault(definition.long, Meaning([]))
        meaning.definitions.append(definition)
        return meaning

    def meanings(self) -> Iterator[tuple[list[Definition], list[Example]]]:
        """Each meaning's definitions and uses.

        A file that gives a short form two meanings may be a collection of abstracts, in which a
        definition says nothing of the paragraphs after it.
        """
        for meanings in (own.values for own in self._meanings.values()):
            for meaning in meanings:
                uses = meaning.near + meaning.later if len(meanings) == 1 else meaning.near
                yield meaning.definitions, uses


def _starts(text: str) -> list[str]:
    """Its runs of letters and digits, without a plural's ending."""
    return [run.removesuffix("s") for run in re.findall(r"[^\W_]+", text)]


@lru_cache(maxsize=1024)
def _finder(short: str, language: str) -> Finder:
    return Finder([Spelling(short, short, match_case=True)], lemmatizer(language))


def _excerpt(text: str, span: Span, language: str) -> list[Example]:
    """The use with the whole sentences around it. Nothing, if there are too few other words."""
    start, end = span
    reach = max(0, start - CONTEXT), min(len(text), end + CONTEXT)
    ((first, last),) = sentences_around(text, [reach], language)
    if len(text[first:start].split()) + len(text[end:last].split()) < FEWEST_WORDS - 1:
        return []
    return [Example(text[first:last], (start - first, end - first))]
