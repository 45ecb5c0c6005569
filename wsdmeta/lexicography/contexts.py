"""Recognise a saved line in a corpus, by the text around its use."""

import re
from dataclasses import dataclass

from wsdmeta.example import Span

COMPARED = 200  # characters on each side
# Saving, tokenising or unwrapping a line may add or drop these.
UNSTABLE = re.compile(r"[\s\[\]'\u00ad-]")


def stable(text: str) -> str:
    """The characters of a text that stay the same however it is saved."""
    return UNSTABLE.sub("", text)


@dataclass(frozen=True, slots=True)
class Context:
    """The characters before a use, and those from its start onwards."""

    left: str
    right: str

    @classmethod
    def of(cls, text: str, span: Span) -> "Context":
        start = span[0]
        left = stable(text[max(0, start - 3 * COMPARED) : start])
        right = stable(text[start : start + 3 * COMPARED])
        return cls(left[-COMPARED:], right[:COMPARED])

    def includes(self, other: "Context") -> bool:
        """Whether the other is this, or this cut shorter."""
        return self.left.endswith(other.left) and self.right.startswith(other.right)

    def agrees_with(self, other: "Context") -> bool:
        """Whether the two are the same for as far as both go."""
        left = self.left.endswith(other.left) or other.left.endswith(self.left)
        return left and (self.right.startswith(other.right) or other.right.startswith(self.right))
