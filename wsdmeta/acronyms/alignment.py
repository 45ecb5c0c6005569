"""Which words a short form stands for.

As in Schwartz and Hearst (2003), its characters must occur in the long form in order, and the
first must start it. They take the shortest such long form. We take the one in which most of the
characters start words, so that SSS is "sick sinus syndrome" and not "sinus syndrome".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from wsdmeta.acronyms.long_forms import LINKING_WORDS, plain_words

SKIPPED_WORD_COST = 0.75  # where a character that starts a word gains 1
STRICT_COST = 0.95
LINKING_WORD_COST = 0.1


@dataclass(frozen=True, slots=True)
class Alignment:
    """How a short form's characters fall in some words.

    Attributes:
        initials: how many of them start a word.
        skipped: how many words have none of them, without "of" and the like.
        linking: how many words such as "of" there are, which are seldom meant.
    """

    initials: int = 0
    skipped: int = 0
    linking: int = 0

    @property
    def score(self) -> float:
        return self.initials - SKIPPED_WORD_COST * self.skipped - LINKING_WORD_COST * self.linking

    @property
    def strict_score(self) -> float:
        """Here a skipped word costs nearly as much as an initial gains."""
        return self.initials - STRICT_COST * self.skipped - LINKING_WORD_COST * self.linking

    def __add__(self, other: "Alignment") -> "Alignment":
        return Alignment(
            self.initials + other.initials,
            self.skipped + other.skipped,
            self.linking + other.linking,
        )


def characters_of(short: str) -> str:
    """The letters and digits that must be matched. A Greek letter counts as its name's first."""
    return "".join(plain_words(character)[0][0] for character in short if plain_words(character))


def align(characters: str, words: Sequence[str]) -> Alignment | None:
    """The best way to spell the characters with these plain words, if there is any."""
    if not words or words[0][0] != characters[0]:
        return None

    @cache
    def best(done: int, index: int) -> Alignment | None:
        """For the characters from `done` on, and the words from `index` on."""
        if index == len(words):
            return Alignment() if done == len(characters) else None
        word = words[index]
        options = []
        if index and (rest := best(done, index + 1)):
            options.append(rest + _passing_over(word))
        starts_word = characters.startswith(word[0], done)
        for end in range(done + 1, len(characters) + 1):
            if not _is_subsequence(characters[done:end], word):
                break
            if (starts_word or word not in LINKING_WORDS) and (rest := best(end, index + 1)):
                options.append(rest + Alignment(int(starts_word), 0, int(word in LINKING_WORDS)))
        return max(options, key=lambda option: option.score, default=None)

    return best(0, 0)


def _passing_over(word: str) -> Alignment:
    is_slight = word in LINKING_WORDS or word.isdigit() or len(word) == 1
    return Alignment(linking=1) if is_slight else Alignment(skipped=1)


def _is_subsequence(characters: str, word: str) -> bool:
    remaining = iter(word)
    return all(character in remaining for character in characters)
