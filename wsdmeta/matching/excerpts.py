"""The text around a use: its sentence, or so many characters cut between words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import sentencex

from wsdmeta.example import Span
from wsdmeta.formats.prose.paragraphs import LONGEST_WORD
from wsdmeta.matching.inflections import language_code
from wsdmeta.spec.pieces import SURROGATE

KEPT_CONTEXT = 800  # characters on each side of a target, which is more than any model reads
SPACE = re.compile(r"\s")
WIDE_SPACE = re.compile(r"[^\S\x00-\x7f]")
CITATION = re.compile(r"\bet al\.,?\s*[\[(][^\[\]()]*[\])]\s*\Z")
LAST_SPACE = re.compile(r"\s\S*\Z")
MOST_CONTEXT = 1000
"""The characters on each side of a use. Only a text with no punctuation has more in a sentence."""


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


def sentences_around(text: str, spans: Sequence[Span], language: str) -> list[Span]:
    """For each span, the sentence that holds it, without the spaces around that."""
    if not spans:
        return []
    # sentencex takes no surrogate, and may panic at a space of more than one byte.
    plain = WIDE_SPACE.sub(" ", SURROGATE.sub("\ufffd", text))
    sentences = sentencex.get_sentence_boundaries(language_code(language), plain)
    starts = (sentence["start_index"] for sentence in sentences[1:])
    bounds = [0, *(start for start in starts if not _follows_citation(text, start)), len(text)]
    around = []
    for start, end in spans:
        first = max(bounds[bisect_right(bounds, start) - 1], start - MOST_CONTEXT)
        last = min(bounds[bisect_left(bounds, end)], end + MOST_CONTEXT)
        around.append((start - len(text[first:start].lstrip()), end + len(text[end:last].rstrip())))
    return around


def _follows_citation(text: str, start: int) -> bool:
    """sentencex takes the [2011] of "et al. [2011]" for a note after a sentence's end."""
    return not text[start : start + 1].isupper() and bool(CITATION.search(text, start - 40, start))
