"""What a row asks to have tagged."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Span
from wsdmeta.formats.concordance import is_ours
from wsdmeta.formats.reading import Corpus, Reading
from wsdmeta.formats.rows import Row
from wsdmeta.lexicon.finder import Finder, Occurrence, word_key
from wsdmeta.lexicon.inflections import lemmatizer
from wsdmeta.lexicon.matching import spellings_of, spells
from wsdmeta.lexicon.rules import MatchRules
from wsdmeta.lexicon.sources import Target
from wsdmeta.lexicon.tokenising import NoPipelineError
from wsdmeta.tokens import Token

T = TypeVar("T", bound=Target | Occurrence)
T_co = TypeVar("T_co", bound=Target | Occurrence, covariant=True)


class UseFinder(Protocol[T_co]):
    """Finds the uses of some words."""

    def find(self, text: str, tokens: Sequence[Token] | None = None) -> Sequence[T_co]: ...

    def at(self, word: str, text: str, span: Span, pos: str = "") -> T_co | None: ...

    def spells(self, word: str, form: str) -> bool:
        """Whether the form is a spelling of the word, whatever its letter case or context."""

    def require(self, word: str) -> None:
        """Raise an error if a row that asks for this word should fail."""


TargetFinder = UseFinder[Target]
"""One source of senses, or several together."""


class WordFinder:
    """Finds words that have no senses, and so needs no model."""

    def __init__(self, words: Iterable[str], language: str, match_case: bool = False) -> None:
        self._words = {word_key(word): " ".join(word.split()) for word in words}
        if not self._words or "" in self._words:
            raise WsdmetaError("there is no word to look for.", "Name one with --word.")
        self._language = language
        rules = MatchRules(match_case=match_case)
        spellings = (
            x for word in self._words.values() for x in spellings_of(word, rules, language)
        )
        self._finder = Finder(spellings, lemmatizer(language), skim=True)

    def find(self, text: str, tokens: Sequence[Token] | None = None) -> list[Occurrence]:
        return self._finder.find(text)

    def at(self, word: str, text: str, span: Span, pos: str = "") -> Occurrence | None:
        wanted = self._words.get(word_key(word))
        return Occurrence(span, wanted) if wanted else None

    def spells(self, word: str, form: str) -> bool:
        return word_key(word) in self._words and spells(word, (), form, self._language)

    def require(self, word: str) -> None:
        """A row that asks for another word is passed over."""


def text_of(row: Row, how: Reading) -> str | None:
    """Return the row's text, if it has one. A fault becomes the row's `error`."""
    column = how.text_column or "text"
    try:
        text = row.text(column)
        if text is None:
            remedy = "Add it, or name the field of texts with --text-column."
            raise WsdmetaError(f"this row has no {quoted(column)}.", remedy)
    except WsdmetaError as error:
        row.error = row.error or error
        return None
    return text


def targets_of(row: Row, how: Reading, finder: UseFinder[T]) -> tuple[str | None, Sequence[T]]:
    """Return the row's text, if it has one, and its targets. A fault becomes the row's `error`."""
    text = text_of(row, how)
    if text is None or row.error:
        return text, []
    try:
        return text, _targets(row, text, finder)
    except NoPipelineError:
        raise
    except WsdmetaError as error:
        row.error = error
        return text, []


def _targets(row: Row, text: str, finder: UseFinder[T]) -> Sequence[T]:
    if row.instances is not None:
        found = (_instance(token, text, finder) for token in row.instances)
        return [target for target in found if target]
    if row.hit:
        return _at_hit(row, row.hit, text, finder)
    # Without a word, `start` and `end` may be anything: a subtitle's times, say.
    word = row.name("word") if row.get("start") is not None else None
    span = row.span(text) if word else None
    if word and span:
        finder.require(word)
        first, last = row.context(text, span)
        context = " " * first + text[first:last]  # so that the offsets stay as they are
        target = finder.at(word, context, span, str(row.get("pos") or ""))
        return [target] if target else []
    return finder.find(text, row.tokens)


def _at_hit(row: Row, hit: Span, text: str, finder: UseFinder[T]) -> Sequence[T]:
    start, end = hit
    found = [t for t in finder.find(text) if t.span[0] < end and start < t.span[1]]
    if not is_ours(row.fields) or start == end:
        return found
    # In our own concordance, "run" and "run out" have a row each, which says whose it is.
    word = row.name("word") or ""
    if own := [target for target in found if word_key(target.word) == word_key(word)]:
        return own[:1]
    if finder.spells(word, text[start:end]):  # so the word's rules, or a phrase, leave it out
        return []
    # The first reading may have had a lemma or a span to go by, which the text alone lacks.
    target = finder.at(word, text, hit)
    return [target] if target else [target for target in found if target.span == hit]


def _instance(token: Token, text: str, finder: UseFinder[T]) -> T | None:
    word = token.lemma.replace("_", " ") or text[slice(*token.span)]
    return finder.at(word, text, token.span, token.pos)


def no_text_error(corpus: Corpus) -> WsdmetaError:
    remedy = "Check its format, or name the field of texts with --text-column."
    name = "standard input" if corpus.files == ["-"] else corpus.files[0]
    return WsdmetaError("no row of this file has a text to tag.", remedy, name)
