"""English words as LemmInflect lists them, and what a hyphen at the end of a line means."""

import csv
import gzip
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from wsdmeta.errors import WsdmetaError

SOFT_HYPHEN = "\u00ad"
SHORTEST_PART = 3  # of a compound; many syllables, such as "em", are listed as words


def is_one_word(first: str, second: str) -> bool:
    """Whether the letters on the two sides of a hyphen at a line's end make one word.

    "ban-ks" and "over-charge" do. "bank-owned", "anti-Semitic", "US-based" and "T-cell" keep
    their hyphens.
    """
    if second[0].isupper() and not first.isupper():
        return False
    if is_listed(first + second):
        return True
    if len(first) == 1:  # a word is not broken after its first letter
        return False
    is_acronym = second.islower() and any(map(str.isupper, first[1:]))
    return not ((is_acronym or _stands_alone(first)) and _stands_alone(second))


def _stands_alone(part: str) -> bool:
    return len(part) >= SHORTEST_PART and is_listed(part)


def is_listed(word: str) -> bool:
    return any(listed_lemmas(word.lower()))


def listed_lemmas(word: str) -> Iterator[str]:
    """The lemmas of a word in lower case."""
    lines, prefix = _lexicon(), f"{word},"
    index = bisect_left(lines, prefix)
    while index < len(lines) and lines[index].startswith(prefix):
        yield from next(csv.reader([lines[index]]))[-1].lower().split("/")
        index += 1


def listed_forms(lemma: str) -> set[str]:
    """The forms of a lemma in lower case, such as "went" for "go". This reads the whole list."""
    forms = (line.partition(",")[0].lower() for line in _lexicon() if lemma in line.lower())
    return {form for form in forms if lemma in listed_lemmas(form)}


@cache
def _lexicon() -> list[str]:
    """Sorted lines of `form,part of speech,lemma/lemma`.

    LemmInflect's own lookup takes a third of a second to start, and imports spaCy if it can.
    """
    spec = find_spec("lemminflect")
    if spec is None or spec.origin is None:
        raise WsdmetaError("lemminflect is not installed.", "Install wsdmeta again.")
    path = Path(spec.origin).parent / "resources" / "lemma_lu.csv.gz"
    return sorted(gzip.decompress(path.read_bytes()).decode().splitlines())
