"""When two long forms are one: "Tumour necrosis factors" and "tumor-necrosis factor"."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile

import regex

from wsdmeta.matching.finder import HYPHENS, word_key
from wsdmeta.matching.inflections import fold

LINKING_WORDS = frozenset(regex.findall(r"\w+", "a an and at by for from in of on or the to with"))
# Letters or digits, without a possessive ending. Greek among Latin letters is a word of its own.
WORD = regex.compile(
    r"(?V1)(?!(?<=['\u2019])s\b)(?:\p{Greek}[\p{Greek}\p{M}]*|[[\p{L}\p{M}]--\p{Greek}]+|\d+)"
)
NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "ii": "2", "iii": "3"}
IRREGULAR_PLURALS = {"mice": "mouse", "feet": "foot", "teeth": "tooth", "children": "child"}
BRITISH_AND_AMERICAN = [
    (regex.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[ao]e(?=.)", "e"),
        (r"our", "or"),
        (r"ph", "f"),
        (r"z", "s"),
        (r"(?<=[bt])re$", "er"),
        (r"(?<=og)ue$", ""),
    )
]
DOUBLED = regex.compile(r"(\p{L})\1")
PLURAL = regex.compile(r"(?<=..[^ius])s$")
# What differs between locus and loci, cortex and cortices, body and bodies, and so on.
SINGULAR_OR_PLURAL_ENDING = regex.compile(r"(?<=...)(?:us|um|on|is|ex|ix|ic|a|i|y|)e?$")
SHORTEST_WITH_A_TYPO = 10  # letters
# What may differ between two forms of a word that describes the last: ribosome and ribosomal.
MODIFIER_ENDINGS = regex.findall(r"\w+", "a e y le um us al ial ar ular ic nic tic etic ed ing ive")
SHORTEST_STEM = 4

Key = tuple[str, ...]


@lru_cache(maxsize=1 << 16)
def plain_word(word: str) -> str:
    """In lower case and without accents, with a Greek letter by its name."""
    folded = fold(word)
    if len(folded) == 1 and (name := unicodedata.name(folded, "")).startswith("GREEK"):
        return name.split()[-1].lower()
    return regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", folded)) or folded


def plain_words(text: str) -> list[str]:
    return [plain_word(word) for word in WORD.findall(text)]


def short_key(short: str) -> str:
    """What is the same for short forms that would find each other's uses."""
    return word_key(regex.sub(f"[{HYPHENS}]", " ", short))


def key_of(long_form: str) -> Key:
    """Its words that matter, in the singular and in one spelling."""
    words = plain_words(long_form)
    return tuple(map(_respelled, [word for word in words if word not in LINKING_WORDS] or words))


@lru_cache(maxsize=1 << 16)
def _respelled(word: str) -> str:
    word = NUMBERS.get(word) or IRREGULAR_PLURALS.get(word) or word
    word = PLURAL.sub("", word.removesuffix("ies") + "y" if word.endswith("ies") else word)
    for pattern, replacement in BRITISH_AND_AMERICAN:
        word = pattern.sub(replacement, word)
    return word


def letters_of(key: Sequence[str]) -> str:
    """What two spellings have in common, wherever they put spaces and hyphens."""
    return str(DOUBLED.sub(r"\1", SINGULAR_OR_PLURAL_ENDING.sub("", "".join(key), count=1)))


def are_one(first: Key, second: Key) -> bool:
    """Whether two long forms of one short form mean the same."""
    keys = (tuple(dropwhile(str.isdigit, key)) or key for key in (first, second))  # "600-base pair"
    shorter, longer = sorted(keys, key=lambda key: len(letters_of(key)))
    few, many = letters_of(shorter), letters_of(longer)
    return (
        few == many
        or sorted(shorter) == sorted(longer)
        or (len(shorter) > 1 and few == letters_of(longer[:-1]))  # "embryonic stem (cell)"
        or few == letters_of([word for word in longer if len(word) > 1])  # "(5-)bromouracil"
        or _lacks_one_letter(few, many)
        or _differ_in_modifiers_endings(shorter, longer)
    )


def _lacks_one_letter(few: str, many: str) -> bool:
    """A changed letter is not taken for a slip, since "microvascular" is not "macrovascular"."""
    without_one = (many[:i] + many[i + 1 :] for i in range(1, len(many)) if many[i].isalpha())
    return len(few) >= SHORTEST_WITH_A_TYPO and few in without_one


def _differ_in_modifiers_endings(first: Key, second: Key) -> bool:
    """The last word says what a thing is, so "left ventricle" is not "left ventricular"."""
    if len(first) != len(second) or letters_of(first[-1:]) != letters_of(second[-1:]):
        return False
    return all(map(_have_one_stem, first[:-1], second[:-1]))


def _have_one_stem(first: str, second: str) -> bool:
    return first == second or not _stems(first).isdisjoint(_stems(second))


def _stems(word: str) -> set[str]:
    stems = (word.removesuffix(ending) for ending in MODIFIER_ENDINGS)
    return {word, *(stem for stem in stems if len(stem) >= SHORTEST_STEM)}
