"""Text that comes as tokens."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from wsdmeta.example import Span

JOINS_LEFT = re.compile(r"[.,;:?!%)\]]|''|n't|'(s|re|ve|ll|d|m)?")
JOINS_RIGHT = ("``", "(", "[", "$")


@dataclass(frozen=True, slots=True)
class Token:
    """A word of a text, with whatever its tagger or its file says of it.

    Attributes:
        pos: a Universal Dependencies tag, or PRT for a verb's particle. It may be empty.
        id: in a format that says which tokens to tag, its name for this one.
    """

    span: Span
    lemma: str = ""
    pos: str = ""
    id: str = ""


def joined(forms: Iterable[str]) -> tuple[str, list[Span]]:
    """Return treebank tokens as ordinary text, and where each is in it."""
    text = ""
    spans = []
    previous = ""
    for form in forms:
        if text and previous not in JOINS_RIGHT and not JOINS_LEFT.fullmatch(form):
            text += " "
        start = len(text)
        text += '"' if form in ("``", "''") else form
        spans.append((start, len(text)))
        previous = form
    return text, spans
