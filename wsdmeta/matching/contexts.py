"""Recognise one use again, although a file may hold it as a sentence, a paragraph or a fragment."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar
from unicodedata import normalize

import regex

from wsdmeta.example import Span

COMPARED = 200  # characters on each side
FEWEST = 16
"""The characters that two contexts must share on a side, unless the sentence ends sooner."""
SHORT_WORD = 4
# Saving, tokenising or unwrapping a line may change all but its letters and its sentences' ends.
UNSTABLE = regex.compile(r"[^\p{L}\p{M}\p{N}\p{STerm}]+")
SENTENCE_END = regex.compile(r"\p{STerm}")
T = TypeVar("T")


def stable(text: str) -> str:
    """The characters of a text that stay the same however it is saved."""
    return normalize("NFKC", UNSTABLE.sub("", text))


@dataclass(frozen=True, slots=True)
class Context:
    """The stable characters before a use, and those from its start onwards."""

    left: str
    right: str

    @classmethod
    def of(cls, text: str, span: Span) -> "Context":
        start = span[0]
        left = stable(text[max(0, start - 3 * COMPARED) : start])
        right = stable(text[start : start + 3 * COMPARED])
        return cls(left[-COMPARED:], right[:COMPARED])

    @property
    def core(self) -> tuple[str, str]:
        """What any copy of the use has. A phrase such as "a muddy bank" is too little to be one."""
        left = SENTENCE_END.split(self.left[-FEWEST:])[-1]
        return left, SENTENCE_END.split(self.right[: SHORT_WORD + FEWEST])[0]

    def shared_with(self, other: "Context") -> int:
        """How many characters both have, or 0 if they differ anywhere that both reach."""
        shorter_left, longer_left = sorted((self.left, other.left), key=len)
        shorter_right, longer_right = sorted((self.right, other.right), key=len)
        if longer_left.endswith(shorter_left) and longer_right.startswith(shorter_right):
            return len(shorter_left) + len(shorter_right)
        return 0


class KnownUses(Generic[T]):
    """Something about each of some uses of one word, found again by their contexts."""

    def __init__(self) -> None:
        self._by_core: dict[tuple[str, str], list[tuple[Context, T]]] = defaultdict(list)

    @property
    def cores(self) -> Iterable[tuple[str, str]]:
        return self._by_core.keys()

    def add(self, context: Context, value: T) -> None:
        self._by_core[context.core].append((context, value))

    def get(self, context: Context) -> list[T]:
        """The values of this use. Where its sentence recurs, those that share most with it."""
        known = self._by_core.get(context.core, ())
        shared = [(context.shared_with(other), value) for other, value in known]
        most = max((length for length, _ in shared), default=0)
        return [value for length, value in shared if length == most > 0]
