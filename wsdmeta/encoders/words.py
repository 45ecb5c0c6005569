"""Whole words, split much as the Penn Treebank does, which is what GloVe and ELMo learned from."""

import regex

from wsdmeta.example import Example
from wsdmeta.spec.pieces import MAX_TARGET_PIECES, Pieces, excerpt

WORD = regex.compile(
    r"""\w+(?=n't\b) | n't\b | '(?:s|re|ve|ll|d|m)\b     # do n't, it 's
      | (?:\p{L}\.){2,} | \d+(?:[.,:]\d+)+               # U.S., 1,000.5
      | \w+(?:-\w+)* | -- | `` | '' | \S""",
    regex.VERBOSE | regex.IGNORECASE,
)


def cut_words(example: Example, window: int) -> Pieces:
    """The target, and `window` words on each side of it."""
    text, start, end = excerpt(example, window)
    text = text.replace("’", "'")
    left, target, right = (WORD.findall(p) for p in (text[:start], text[start:end], text[end:]))
    left = left[-window:]
    target = target[:MAX_TARGET_PIECES] or [""]
    return Pieces((*left, *target, *right[:window]), len(left), len(left) + len(target))
