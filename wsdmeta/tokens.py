"""Text that comes as tokens."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from wsdmeta.example import Span

JOINS_LEFT = re.compile(r"[.,;:?!%)\]]|''|n't|'(s|re|ve|ll|d|m)?")
JOINS_RIGHT = ("``", "(", "[", "$")


@dataclass(frozen=True, slots=True)
class Token:
    """Attributes:
    pos: a Universal Dependencies tag, or PRT for a verb's particle. It may be empty.
    id: in a format that says which tokens to tag, its name for this one.
    """

    span: Span
    lemma: str = ""
    pos: str = ""
    id: str = ""


def joined(forms: Iterable[str]) -> tuple[str, list[Span]]:
    """Treebank tokens as ordinary text, and where each is in it."""
    parts, spans, length, previous = [], [], 0, ""
    for form in forms:
        space = " " * bool(
            length and previous not in JOINS_RIGHT and not JOINS_LEFT.fullmatch(form)
        )
        parts.append(space + ('"' if form in ("``", "''") else form))
        spans.append((length + len(space), length + len(parts[-1])))
        length, previous = spans[-1][1], form
    return "".join(parts), spans
