"""Apply a word's rules: which spellings to look for, and which of their uses count."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import pairwise

from wsdmeta.formats.annotated.tagged_words import universal_tag
from wsdmeta.matching.capitals import dotted_spellings
from wsdmeta.matching.finder import Finder, Occurrence, Spelling
from wsdmeta.matching.inflections import fold, language_code, lemmatizer, respellings
from wsdmeta.matching.japanese import japanese_forms
from wsdmeta.matching.rules import MatchRules
from wsdmeta.matching.spacy_tokens import tagged
from wsdmeta.tokens import Token

PARTICLE_TAGS = ("ADP", "ADV", "PART")  # what treebanks call a token that we tag PRT


def spellings_of(
    word: str, rules: MatchRules, language: str, in_examples: Collection[str] = ()
) -> list[Spelling]:
    """All the ways to write a word. `in_examples` are its examples' targets.

    A word in lower case may be only a dictionary form, so its examples say what its capitals are.
    """
    texts = [word]
    if rules.match_case and word.islower():
        texts = [_with_capitals_of(form, word) for form in in_examples] or texts
    texts += rules.aliases
    # A word that is named in lower case may still be an acronym, as its examples show.
    written = [*texts, *(form for form in in_examples if fold(form) == fold(word))]
    texts += [other for text in written for other in dotted_spellings(text)]
    texts += [other for text in texts for other in respellings(text, language)]
    if language_code(language) == "ja":
        texts += [form for text in texts for form in japanese_forms(text)]
    return [Spelling(word, text, bool(rules.match_case)) for text in dict.fromkeys(texts)]


def spells(word: str, aliases: tuple[str, ...], form: str, language: str) -> bool:
    """Whether the whole form is the word or an alias, in any inflection and letter case."""
    finder = Finder(spellings_of(word, MatchRules(aliases), language), lemmatizer(language))
    return any(use.span == (0, len(form)) for use in finder.find(form))


def _with_capitals_of(form: str, word: str) -> str:
    if fold(form[: len(word)]) == fold(word):
        return form[: len(word)]
    is_inflection = fold(form[:1]) == fold(word[:1])
    return form[:1] + word[1:] if is_inflection else word


def with_allowed_tags(
    found: Iterable[Occurrence],
    allowed_for: Callable[[str], Collection[str]],
    text: str,
    tokens: Sequence[Token] | None,
    language: str,
) -> Iterator[Occurrence]:
    """The uses that have a part of speech that their word allows. One token of a phrase will do.

    spaCy runs only on a text that has such a word, and no tags of its own.
    """
    is_tagged = any(token.pos for token in tokens or ())
    for use in found:
        allowed = allowed_for(use.word)
        if allowed and not is_tagged:
            tokens = tagged(text, language)
            is_tagged = True
        if not allowed or any(_is_among(x.pos, allowed) for x in _tokens_of(use, tokens or ())):
            yield use


def contradicts(tag: str, allowed: Collection[str]) -> bool:
    """Whether a row's own tag, of any usual set, is known and is not allowed."""
    universal = universal_tag(tag.strip())
    return bool(allowed) and universal not in ("", "X") and not _is_among(universal, allowed)


def _is_among(tag: str, allowed: Collection[str]) -> bool:
    return any(name in allowed for name in (PARTICLE_TAGS if tag == "PRT" else [tag]))


def _tokens_of(use: Occurrence, tokens: Sequence[Token]) -> Iterator[Token]:
    start, end = use.span
    for index in range(bisect_right(tokens, start, key=lambda x: x.span[1]), len(tokens)):
        token = tokens[index]
        if token.span[0] >= end:
            return
        if not any(first <= token.span[0] < last for first, last in use.gaps):
            yield token


def outermost(found: Sequence[Occurrence]) -> list[Occurrence]:
    """Those that are no part of a longer term: "ran out" is a use of `run out`, not of `run`."""
    if len(found) < 2:
        return list(found)
    uses = sorted(found, key=lambda use: use.span)
    if all(first.span[1] <= second.span[0] for first, second in pairwise(uses)):
        return uses
    terms_at = defaultdict(list)
    for use in uses:
        characters = use.characters
        for character in characters:
            terms_at[character].append(characters)
    return [x for x in uses if not any(x.characters < other for other in terms_at[x.span[0]])]
