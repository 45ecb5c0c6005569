"""Letter case in matching: "OR" is an acronym, and "or" is an ordinary word."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from itertools import chain

import regex

from wsdmeta.example import Span
from wsdmeta.matching.inflections import (
    EAST_ASIAN,
    NO_INFLECTION,
    fold,
    language_code,
    lemmatizer,
    readings,
)
from wsdmeta.spelling import SOFT_HYPHEN, is_listed

# LemmInflect lists only nouns, verbs, adjectives and adverbs.
FUNCTION_WORDS = frozenset(
    """
    a about above across after against ah all along although am amid among an and any anyone are
    around as at because before behind below beside between beyond both but by despite down during
    each eg eh either etc every few for from ha he her hers hey hi him his how i ie if in into is it
    its many me mine much my neither no none nor not of off oh ok on one onto oops or our ours out
    over per she since so some such than that the their theirs them these they this those though
    through till to too toward towards two three four five six seven eight nine ten under unless
    until unto up upon us via we what when where whether which while who whom whose why with within
    without yes yet you your yours
    """.split()  # noqa: SIM905
)
LONG_WORD = re.compile(r"[^\W\d_]{3,}")
FEWEST_SHOUTED_WORDS = 3
DOTTED = re.compile(r"(?:[^\W\d_]\. ?)+[^\W\d_]\.?")
ORDINARY_ABBREVIATIONS = frozenset(
    re.findall(r"\S+", "a.m p.m e.g i.e Mr Mrs Ms Dr Sr Jr St Mt Co Inc Ltd vs")
)
LONGEST_DOTTED = 5  # letters
LAST_WORD = regex.compile(r"(?r)(\p{L}+)[\s,]+")
NEXT_WORD = regex.compile(r"[\s,]+(\p{L}+)")


def capitals_in(token: str) -> tuple[int, ...]:
    """The places of a token's capitals. An inflection leaves them as they are: LED, LEDs."""
    letters = unicodedata.normalize("NFC", token).replace(SOFT_HYPHEN, "")
    return tuple(index for index, letter in enumerate(letters) if letter.isupper())


def is_in_capitals(form: str) -> bool:
    """Whether it is written as an acronym is, or the plural of one."""
    return form.removesuffix("s").isupper() and len(capitals_in(form)) > 1


def is_shouted(text: str) -> bool:
    """Whether a whole text is in capitals, so that they say nothing of any word in it."""
    return text.isupper() and len(LONG_WORD.findall(text)) >= FEWEST_SHOUTED_WORDS


def is_among_capitals(text: str, span: Span) -> bool:
    """Whether its neighbours are in capitals too, as in a headline or "CONTACT US"."""
    found = LAST_WORD.match(text, 0, span[0]), NEXT_WORD.match(text, span[1])
    neighbours = [word[1] for word in found if word]
    return text[slice(*span)].isupper() and bool(neighbours) and all(map(str.isupper, neighbours))


def dotted_spellings(word: str) -> list[str]:
    """The other ways to write an acronym: "U.S." and "U. S." for "US", and the reverse."""
    letters = re.sub(r"[. ]", "", word) if DOTTED.fullmatch(word) else word
    if not (letters.isalpha() and letters.isupper() and 1 < len(letters) <= LONGEST_DOTTED):
        return []
    dotted = ".".join(letters)
    return [letters, dotted, f"{dotted}.", ". ".join(letters) + "."]


@lru_cache(maxsize=1 << 16)
def is_ordinary_word(form: str, language: str) -> bool:
    """Whether it is in the dictionary, and written so: "or" and "Or", but not "OR" or "pcr"."""
    if form.removesuffix(".") in ORDINARY_ABBREVIATIONS:
        return True
    if capitals_in(form) not in ((), (0,)) or not form.isalpha():
        return False
    code = language_code(language)
    if code in ("en", NO_INFLECTION, *EAST_ASIAN):
        return fold(form) in FUNCTION_WORDS or is_listed(fold(form))
    import simplemma

    return bool(simplemma.is_known(form.lower(), code))


def is_only_lookalike(
    use: str, in_examples: Collection[str], spellings: Collection[str], language: str
) -> bool:
    """Whether a use is an ordinary word, where a sense has the same letters only in capitals.

    Args:
        in_examples: the targets of the sense's examples.
        spellings: the word's and its aliases, which decide if no example has these letters.
    """
    if not any(map(is_in_capitals, chain(in_examples, spellings))):
        return False
    lemmas = lemmatizer(language)
    words = readings(use.replace(".", ""), lemmas)
    for forms in (in_examples, spellings):
        if alike := [
            form for form in forms if not words.isdisjoint(readings(form.replace(".", ""), lemmas))
        ]:
            return all(map(is_in_capitals, alike)) and is_ordinary_word(use, language)
    return False
