"""The words that keep company with one sense, and not with the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log2

import regex

from wsdmeta.lexicography.statistics.results import Collocate
from wsdmeta.matching.boundaries import FUNCTION_WORDS, UNSPACED
from wsdmeta.matching.inflections import fold

LETTER = rf"[\w\u00ad--{UNSPACED}]"
# "Don't", "well-known" and "1,000.5" are one word each.
WORD = regex.compile(rf"(?V1){LETTER}+(?:(?:['\u2019-]|(?<=\d)[.,](?=\d)){LETTER}+)*|[{UNSPACED}]")
WINDOW = 5  # words on each side of a use, within its sentence
FEWEST_USES = 2
CONTRAST = 2  # how many times as often a collocate must be near its sense as near the others
COLLOCATES_A_SENSE = 10


def words_in(text: str) -> list[str]:
    """The running words of a text, in lower case."""
    words: list[str] = WORD.findall(fold(text))
    return words


def log_dice(together: int, first: int, second: int) -> float:
    """Rychlý's (2008) score. It is 14 for two that are never apart, and 1 less for each halving."""
    return 14 + log2(2 * together / (first + second))


class Neighbours:
    """Counts the words around the uses of one word, by sense."""

    def __init__(self, word: str) -> None:
        self._word = word
        self._own_forms = set(words_in(word))
        self._uses: Counter[str] = Counter()
        self._near: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, sense: str, left: str, hit: str, right: str) -> None:
        self._own_forms.update(words_in(hit))
        self._uses[sense] += 1
        self._near[sense].update({*words_in(left)[-WINDOW:], *words_in(right)[:WINDOW]})

    def collocates(self, sense: str, frequencies: Counter[str]) -> list[Collocate]:
        """The best first. `frequencies` are those of all the words in the corpus."""
        found = []
        for other, together in self._distinctive(sense):
            # One word may be near two uses, but no score may pass 14.
            score = log_dice(together, self._uses[sense], max(frequencies[other], together))
            found.append(Collocate(self._word, sense, other, round(score, 2), together))
        found.sort(key=lambda x: (-x.score, -x.uses, x.collocate))
        return found[:COLLOCATES_A_SENSE]

    def _distinctive(self, sense: str) -> Iterator[tuple[str, int]]:
        uses = self._uses[sense]
        other_uses = self._uses.total() - uses
        for other, together in self._near[sense].items():
            if together >= FEWEST_USES and self._is_telling(other):
                elsewhere = sum(near[other] for near in self._near.values()) - together
                if together * other_uses >= CONTRAST * elsewhere * uses:
                    yield other, together

    def _is_telling(self, other: str) -> bool:
        is_word = len(other) > 1 or not other.isascii()
        is_word = is_word and any(map(str.isalpha, other))
        return is_word and other not in FUNCTION_WORDS and other not in self._own_forms
