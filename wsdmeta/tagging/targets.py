"""What a row asks to have tagged."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import Never, Protocol, TypeVar

from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Span
from wsdmeta.formats.options import Reading
from wsdmeta.formats.rows import Defined, Row, lacks_text
from wsdmeta.formats.tables.kwic import is_ours
from wsdmeta.lexicon.sources import Target
from wsdmeta.lexicon.spelled_out import in_other_rows
from wsdmeta.matching.capitals import FUNCTION_WORDS, is_in_capitals
from wsdmeta.matching.finder import Finder, Occurrence, word_key
from wsdmeta.matching.inflections import lemmatizer
from wsdmeta.matching.matcher import outermost, spellings_of, spells
from wsdmeta.matching.rules import MatchRules
from wsdmeta.matching.spacy_tokens import NoPipelineError
from wsdmeta.matching.wildcards import Pattern, is_pattern, without_escapes
from wsdmeta.tagging.labels import with_labels
from wsdmeta.tagging.passages import Passage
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

    @property
    def language(self) -> str: ...

    @property
    def short_forms(self) -> Set[str]:
        """The `bare` forms of the words whose definitions in a text would matter."""


class WordFinder:
    """Finds words or patterns that have no senses, and so needs no model."""

    def __init__(self, words: Sequence[str], language: str, match_case: bool = False) -> None:
        plain = (without_escapes(word) for word in words if not is_pattern(word))
        self._words = {word_key(word): " ".join(word.split()) for word in plain}
        if not words or "" in self._words:
            raise WsdmetaError("there is no word to look for.", "Name at least one.")
        self.language = language
        self.short_forms: Set[str] = frozenset()
        lemmas = lemmatizer(language)
        self._patterns = [Pattern(x, lemmas, match_case) for x in words if is_pattern(x)]
        rules = MatchRules(match_case=match_case)
        spellings = (
            x for word in self._words.values() for x in spellings_of(word, rules, language)
        )
        self._finder = Finder(spellings, lemmas, skim=True)

    def find(self, text: str, tokens: Sequence[Token] | None = None) -> list[Occurrence]:
        found = [use for use in self._finder.find(text) if not self._is_function_word(use, text)]
        for pattern in self._patterns:
            taken = {use.span for use in found}
            found += [use for use in pattern.find(text) if use.span not in taken]
        return outermost(found)

    def _is_function_word(self, use: Occurrence, text: str) -> bool:
        """US does not find "us". Other capitals may only be how a linguist writes a lemma."""
        form = text[slice(*use.span)]
        is_lookalike = is_in_capitals(use.word) and not is_in_capitals(form)
        return is_lookalike and form.lower() in FUNCTION_WORDS

    def at(self, word: str, text: str, span: Span, pos: str = "") -> Occurrence | None:
        fits = any(pattern.fits(word) for pattern in self._patterns)
        wanted = word if fits else self._words.get(word_key(word))
        return Occurrence(span, wanted) if wanted else None

    def spells(self, word: str, form: str) -> bool:
        return word_key(word) in self._words and spells(word, (), form, self.language)

    def require(self, word: str) -> None:
        """A row that asks for another word is passed over."""


def passage_of(row: Row, how: Reading) -> Passage[Never]:
    """The row with its text, and no uses yet. A fault becomes the row's `error`."""
    try:
        text = row.text(how.text_heading)
        if text is None:
            raise lacks_text(how.text_heading)
    except WsdmetaError as error:
        row.error = row.error or error
        return Passage(row, has_text=False)
    return Passage(row, text)


def find_uses(row: Row, how: Reading, finder: UseFinder[T]) -> Passage[T]:
    """The row with the uses that it asks about. A fault becomes the row's `error`."""
    passage: Passage[T] = passage_of(row, how)
    if row.error:
        return passage
    try:
        uses = _targets(row, passage.text, finder)
        if row.defined:
            uses = [_with_definition(use, row.defined, finder.language) for use in uses]
        return Passage(row, passage.text, with_labels(uses, row))
    except NoPipelineError:
        raise
    except WsdmetaError as error:
        row.error = error
        return passage


def _with_definition(use: T, defined: Mapping[str, Defined], language: str) -> T:
    if not isinstance(use, Target) or use.spelled_out:
        return use
    return replace(use, spelled_out=in_other_rows(use.use.target, defined, language))


def _targets(row: Row, text: str, finder: UseFinder[T]) -> Sequence[T]:
    if row.markup.instances is not None:
        found = (_instance(token, text, finder) for token in row.markup.instances)
        return [target for target in found if target]
    if row.markup.hit:
        return _at_hit(row, row.markup.hit, text, finder)
    # Without a word, `start` and `end` may be anything: a subtitle's times, say.
    word = row.name("word") if row.get("start") is not None else None
    span = row.span(text) if word else None
    if word and span:
        finder.require(word)
        first, last = row.context(text, span)
        context = " " * first + text[first:last]  # so that the offsets stay as they are
        target = finder.at(word, context, span, str(row.get("pos") or ""))
        return [target] if target else []
    return finder.find(text, row.markup.tokens)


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
