"""Text that comes as tokens."""

import re
from collections.abc import Iterable, Set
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
        guessed: whether its lemma and `pos` come from spaCy, and not from the user's file.
    """

    span: Span
    lemma: str = ""
    pos: str = ""
    id: str = ""
    guessed: bool = False


def joined(forms: Iterable[str], glued: Set[int] = frozenset()) -> tuple[str, list[Span]]:
    """Return treebank tokens as ordinary text, and where each is in it.

    Args:
        glued: the indices of tokens that are known to have no space before them.
    """
    text = ""
    spans = []
    previous = ""
    for index, form in enumerate(forms):
        is_joined = index in glued or previous in JOINS_RIGHT or JOINS_LEFT.fullmatch(form)
        if text and not is_joined:
            text += " "
        start = len(text)
        text += '"' if form in ("``", "''") else form
        spans.append((start, len(text)))
        previous = form
    return text, spans
