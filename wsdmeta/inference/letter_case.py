"""What a use's letter case says: "Apple" is not "apple", and "US" is not "us"."""

import re
from collections.abc import Sequence
from enum import IntFlag

from wsdmeta.example import Example

REACH = 200
"""The characters on each side of a target that show how its text is written."""
SENTENCE_END = re.compile(r"(^|[.!?:\u2026\n\u2022]|[\"\u201c\u2018(\[]$)[\W_]*$")
LONG_WORD = re.compile(r"[^\W\d_]{4,}")
FEWEST_TITLE_WORDS = 2


class Case(IntFlag):
    """The ways in which a word may be written. Several together mean "any of these"."""

    LOWER = 1
    CAPITALISED = 2
    CAPITALS = 4
    """With a capital after its first letter, as in US, mRNA and iPhone."""
    UNKNOWN = LOWER | CAPITALISED | CAPITALS


def case_of(example: Example) -> Case:
    """How the writer would write the target in the middle of an ordinary sentence."""
    if example.span is None:
        return Case.UNKNOWN
    start, end = example.span
    left = example.text[max(0, start - REACH) : start]
    right = example.text[end : end + REACH]
    target = example.target
    nearby = left + target + right
    if nearby.islower() or nearby.isupper() or target.lower() == target.upper():
        return Case.UNKNOWN
    if target.islower():
        return Case.LOWER
    if not target.istitle() and any(
        letter.isupper() for word in target.split() for letter in word[1:]
    ):
        return Case.CAPITALS
    if SENTENCE_END.search(left) or _is_title(left + " " + right):
        return Case.LOWER | Case.CAPITALISED
    return Case.CAPITALISED


def _is_title(text: str) -> bool:
    """Whether all its long words have capitals, as in a headline."""
    words = LONG_WORD.findall(text)
    return len(words) >= FEWEST_TITLE_WORDS and all(word[0].isupper() for word in words)


def is_term(cases: Sequence[Case]) -> bool:
    """Whether a word is an acronym or a name: one that is written with capitals as often as not."""
    with_capitals = sum(Case.LOWER not in case for case in cases)
    return with_capitals >= max(1, cases.count(Case.LOWER))
