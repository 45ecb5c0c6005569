"""The text around a use: to recognise a saved line in a corpus, or to show a person more of it."""

import re
from collections import deque
from dataclasses import dataclass
from itertools import islice

from wsdmeta.errors import without_warnings
from wsdmeta.example import Span
from wsdmeta.formats.options import Reading
from wsdmeta.formats.reading import open_document
from wsdmeta.lexicography.sampling import SampledUse

COMPARED = 200  # characters on each side
# Saving, tokenising or unwrapping a line may add or drop these.
UNSTABLE = re.compile(r"[\s\[\]'\u00ad-]")
NEIGHBOURS = 2  # lines or paragraphs on each side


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


def surroundings(use: SampledUse, how: Reading) -> tuple[str, str]:
    """The text before the use's own, and after it, read again from its file."""
    if use.stands_alone:
        return "", ""
    earlier: deque[str] = deque(maxlen=NEIGHBOURS)
    with without_warnings(), open_document(use.file, how) as opened:
        rows = (row for row in opened.document.rows if not row.error)
        texts = ((row, text) for row in rows if (text := row.text(how.text_heading) or "").strip())
        for row, text in texts:
            before, found, after = text.partition(use.target.text)
            if found and row.line_at(len(text)) >= use.line:
                later = [text for _, text in islice(texts, NEIGHBOURS)]
                return "\n".join([*earlier, before]), "\n".join([after, *later])
            earlier.append(text)
    return "", ""
