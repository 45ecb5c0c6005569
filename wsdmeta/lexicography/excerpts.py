"""The text around a use, cut between words."""

import re

from wsdmeta.example import Span
from wsdmeta.formats.paragraphs import LONGEST_WORD

KEPT_CONTEXT = 800  # characters on each side of a target, which is more than any model reads
SPACE = re.compile(r"\s")
LAST_SPACE = re.compile(r"\s\S*\Z")


def whole_words(text: str, span: Span, context: int) -> Span:
    """The span, widened by at most `context` characters on each side.

    A word that would be cut is left out. A script that has no spaces is cut anywhere.
    """
    start, end = span
    first = max(0, start - context)
    last = min(len(text), end + context)
    if first > 0 and (space := SPACE.search(text, first - 1, min(start, first + LONGEST_WORD))):
        first = space.end()
    earliest = max(end, last - LONGEST_WORD)
    if last < len(text) and (space := LAST_SPACE.search(text, earliest, last + 1)):
        last = space.start()
    return first, last


def excerpt(text: str, span: Span) -> tuple[str, Span]:
    """As much of the text around a span as a model reads, and the span's place in that."""
    start, end = span
    first, last = whole_words(text, span, KEPT_CONTEXT)
    return text[first:last], (start - first, end - first)
