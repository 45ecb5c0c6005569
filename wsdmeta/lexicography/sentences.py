"""The sentence that a use is in."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import sentencex

from wsdmeta.example import Span
from wsdmeta.lexicon.inflections import language_code
from wsdmeta.spec.pieces import SURROGATE

MOST_CONTEXT = 1000
"""The characters on each side of a use. Only a text with no punctuation has more in a sentence."""


def sentences_around(text: str, spans: Sequence[Span], language: str) -> list[Span]:
    """For each span, the sentence that holds it, without the spaces around that."""
    if not spans:
        return []
    encodable = SURROGATE.sub("\ufffd", text)
    sentences = sentencex.get_sentence_boundaries(language_code(language), encodable)
    bounds = [0, *(sentence["start_index"] for sentence in sentences[1:]), len(text)]
    around = []
    for start, end in spans:
        first = max(bounds[bisect_right(bounds, start) - 1], start - MOST_CONTEXT)
        last = min(bounds[bisect_left(bounds, end)], end + MOST_CONTEXT)
        around.append((start - len(text[first:start].lstrip()), end + len(text[end:last].rstrip())))
    return around
