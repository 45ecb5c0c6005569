"""An example as the user gave it, and as it is taught."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.example import Example, Span
from wsdmeta.matching.contexts import Context
from wsdmeta.matching.finder import word_key
from wsdmeta.matching.rules import NO_RULES, MatchRules

SHOWN_CONTEXT = 200  # characters on each side of a target
# What brackets often hold in ordinary text.
ASIDE = re.compile(r"sic|[\d\s,.\u2026-]+|citation needed")
FORM = 'Call it like this: teach("bank", {"river": ["Reeds lined both [banks]."]})'


@dataclass(frozen=True, slots=True)
class RawExample:
    """An example, a definition or both, whose word and target may be yet to find.

    With neither, it only gives its word some `rules`. `place` says where it came from.
    """

    place: str
    sense: str
    word: str | None = None
    text: str | None = None
    span: Span | None = None
    definition: str | None = None
    rules: MatchRules = NO_RULES


@dataclass(frozen=True, slots=True)
class TaughtExample:
    """An example or a definition, with its word, its sense and its target."""

    place: str
    word: str
    example: Example
    is_definition: bool = False

    @property
    def sense(self) -> str:
        return str(self.example.label)

    @property
    def span(self) -> Span:
        return self.example.span or (0, 0)

    @property
    def context(self) -> Context:
        return context_of(self.example)

    @property
    def definition(self) -> str | None:
        """Its text without the word that `Example.of_definition` puts first."""
        return self.example.text[self.span[1] + len(": ") :] if self.is_definition else None


@lru_cache(maxsize=4096)  # since a word is taught anew with each label
def context_of(example: Example) -> Context:
    return Context.of(example.text, example.span or (0, 0))


def distinct_lines(
    examples: Iterable[TaughtExample], key: Callable[[TaughtExample], Hashable]
) -> list[TaughtExample]:
    """The first use with each key, and no definition. A repeat with another sense is named."""
    distinct: dict[Hashable, TaughtExample] = {}
    for line in (line for line in examples if not line.is_definition):
        first = distinct.setdefault(key(line), line)
        if first.sense != line.sense:
            warn(f"{line.place}: {first.place} is the same line, and its sense counts.")
    return list(distinct.values())


def marked(example: Example, context: int = SHOWN_CONTEXT) -> str:
    """The text around an example's target, with the target in [brackets]."""
    text = example.text
    start, end = example.span or (0, 0)
    shown = f"{text[max(0, start - context) : start]}[{text[start:end]}]{text[end : end + context]}"
    if start > context:
        shown = f"... {shown}"
    if end + context < len(text):
        shown = f"{shown} ..."
    return shown


def examples_of(
    word: str,
    examples: Mapping[str, str | Iterable[str]],
    definitions: Mapping[str, str],
    rules: MatchRules = NO_RULES,
    rows: Iterable[RawExample] = (),
) -> list[RawExample]:
    """Check the arguments of `Disambiguator.teach`, and list what they give.

    `rows` are a DataFrame's. Those that name another word are left out.
    """
    word = _require_text(word, "the word").strip()
    found = [replace(x, word=word) for x in rows if word_key(x.word or word) == word_key(word)]
    for sense, given in examples.items():
        name = f"{quoted(word)}, sense {quoted(_require_text(sense, 'a sense'))}"
        is_several = isinstance(given, Iterable) and not isinstance(given, str)
        texts = list(given) if is_several else [given]
        if not texts and sense not in definitions:
            raise WsdmetaError("it has no examples and no definition.", FORM, name)
        for number, text in enumerate(texts, 1):
            place = f"{name}, example {number}"
            found.append(RawExample(place, sense, word, text=_require_text(text, place)))
    for sense, definition in definitions.items():
        place = f"{quoted(word)}, sense {quoted(_require_text(sense, 'a sense'))}, definition"
        found.append(RawExample(place, sense, word, definition=_require_text(definition, place)))
    if rules:
        found.append(RawExample(f"the rules for {quoted(word)}", "", word, rules=rules))
    if not found:
        raise WsdmetaError(f"no senses were given for {quoted(word)}.", FORM)
    return found


def _require_text(value: object, name: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise WsdmetaError(f"{name} must be some text, not {quoted(repr(value))}.", FORM)
    return value
