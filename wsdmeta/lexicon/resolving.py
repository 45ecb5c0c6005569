"""Find the word and the target of each example that the user gave."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from wsdmeta.errors import WsdmetaError, errors_at, quoted, warn
from wsdmeta.example import Example, Span
from wsdmeta.formats.annotated.offsets import cuts_a_word
from wsdmeta.formats.examples.notation import Bracketed, find_brackets, without_brackets
from wsdmeta.lexicon.examples import ASIDE, RawExample, TaughtExample, marked
from wsdmeta.lexicon.naming import name_words
from wsdmeta.matching.finder import GAP, Finder, word_key
from wsdmeta.matching.inflections import lemmatizer
from wsdmeta.matching.matcher import spellings_of
from wsdmeta.matching.rules import NO_RULES, MatchRules


@dataclass(frozen=True)
class Resolved:
    """Examples that can be taught, and the rules that came with them, by each word's key."""

    examples: list[TaughtExample]
    rules: dict[str, MatchRules]


def resolve(
    examples: Sequence[RawExample], language: str, taught: Mapping[str, MatchRules]
) -> Resolved:
    """Give every example its word and its target. `taught` are words known from before."""
    named = name_words(examples, language, taught)
    given = _rules_given(named)
    earlier = {word_key(word): rules for word, rules in taught.items()}

    @cache
    def finders_of(word: str) -> tuple[Finder, Finder]:
        key = word_key(word)
        rules = earlier.get(key, NO_RULES).followed_by(given.get(key, NO_RULES))
        any_case = _finder(word, replace(rules, match_case=False), language)
        return any_case, _finder(word, rules, language) if rules.match_case else any_case

    resolved = []
    for raw in named:
        word = str(raw.word)
        with errors_at(raw.place):
            if raw.text and raw.span:
                uses = [(raw.text, raw.span)]
            else:
                uses = _uses(raw, word, *finders_of(word))
        for text, span in uses:
            resolved.append(TaughtExample(raw.place, word, Example(text, span, raw.sense)))
        if raw.definition:
            example = Example.of_definition(GAP.sub(" ", word), raw.definition, raw.sense)
            resolved.append(TaughtExample(raw.place, word, example, is_definition=True))
    _warn_of_cut_words(resolved)
    return Resolved(resolved, given)


def _finder(word: str, rules: MatchRules, language: str) -> Finder:
    return Finder(spellings_of(word, rules, language), lemmatizer(language))


def _rules_given(examples: Sequence[RawExample]) -> dict[str, MatchRules]:
    """Any of a word's rows may give its rules."""
    given: dict[str, MatchRules] = {}
    said_case: dict[str, RawExample] = {}
    for raw in (raw for raw in examples if raw.rules):
        key = word_key(str(raw.word))
        given[key] = given.get(key, NO_RULES).followed_by(raw.rules)
        if raw.rules.match_case is None:
            continue
        first = said_case.setdefault(key, raw)
        if first.rules.match_case != raw.rules.match_case:
            raise WsdmetaError(
                f"match_case is both true and false for {quoted(str(raw.word))}.",
                "It applies to the whole word, so give it once or make these rows agree.",
                f"{first.place} and {raw.place}",
            )
    return given


def _uses(raw: RawExample, word: str, finder: Finder, by_case: Finder) -> list[tuple[str, Span]]:
    """The text without its marks, once for each target.

    Brackets around the word are marks. Others, such as [1] and [sic], are usually text.

    Args:
        finder: finds the word in any letter case.
        by_case: finds it only as its rules allow.
    """
    if not raw.text:
        return []
    text, marks = find_brackets(raw.text)
    if around_the_word := [mark for mark in marks if finder.find(mark.form)]:
        return _marked_uses(text, around_the_word)
    marks = [mark for mark in marks if not ASIDE.fullmatch(mark.form)]
    if not marks:
        return [(text, _only_occurrence(text, word, by_case if by_case.find(text) else finder))]
    if GAP.search(word) and (phrases := _partly_marked(text, marks, finder)):
        return phrases
    if len(marks) > 1:
        raise WsdmetaError(
            f"this example has {len(marks)} marks, and none is {quoted(word)}.",
            "Mark the word itself, or give start and end.",
        )
    # `word` may be only a key, or the mark a form that the rules do not know.
    if finder.find(text):
        warn(f"{raw.place}: {quoted(word)} is in this example, but [{marks[0].form}] is marked.")
    return _marked_uses(text, marks)


def _partly_marked(text: str, marks: list[Bracketed], finder: Finder) -> list[tuple[str, Span]]:
    """The separated phrases of which a part is marked, as in "[turned] it [down]"."""
    plain, parts = without_brackets(text, marks)
    spans = (use.span for use in finder.find(plain))
    return [(plain, (a, b)) for a, b in spans if any(a <= start < b for start, _ in parts)]


def _marked_uses(text: str, marks: list[Bracketed]) -> list[tuple[str, Span]]:
    plain, spans = without_brackets(text, marks)
    return [(plain, span) for span in spans]


def _warn_of_cut_words(examples: Sequence[TaughtExample]) -> None:
    """A part of a word may be meant, as in a compound. More often the offsets have slipped."""
    cut = [x for x in examples if not x.is_definition and cuts_a_word(x.example.text, x.span)]
    if cut:
        first, *others = cut
        more = f" So do {len(others):,} more." if others else ""
        warn(
            f'{first.place}: this example marks a part of a word: "{marked(first.example, 20)}".'
            f"{more}\n  Unless that is meant, correct the brackets or the offsets."
        )


def _only_occurrence(text: str, word: str, finder: Finder) -> Span:
    spans = [occurrence.span for occurrence in finder.find(text)]
    if not spans:
        raise WsdmetaError(
            f"{quoted(word)} does not occur in this example.",
            "Correct the word, or put brackets around the form that stands for it.",
        )
    if len(spans) > 1:
        times = "twice" if len(spans) == 2 else f"{len(spans)} times"
        none = "neither" if len(spans) == 2 else "none"
        raise WsdmetaError(
            f"{quoted(word)} occurs {times} in this example and {none} is marked.",
            f'Put brackets around the one you mean: "{marked(Example(text, spans[0]), 20)}"',
        )
    return spans[0]
