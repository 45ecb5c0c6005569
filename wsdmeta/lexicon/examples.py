"""An example as the user gave it, and as it is taught."""

import re
from dataclasses import dataclass

from wsdmeta.example import Example, Span
from wsdmeta.lexicon.rules import NO_RULES, MatchRules

SHOWN_CONTEXT = 200  # characters on each side of a target
# What brackets often hold in ordinary text.
ASIDE = re.compile(r"sic|[\d\s,.\u2026-]+|citation needed")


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
