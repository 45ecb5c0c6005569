"""When two long forms are one: "Tumour necrosis factors" and "tumor-necrosis factor"."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile
from typing import Generic, TypeVar

import regex

from wsdmeta.matching.finder import HYPHENS, word_key
from wsdmeta.matching.inflections import fold
from wsdmeta.spelling import is_listed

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
# What a short form may leave unsaid at the end of its long form: "embryonic stem (ES) cells".
IMPLIED_HEADS = frozenset(
    """
    allele animal assay cell complex embryo family gene group littermate method model mouse patient
    protein region sample strain test
    """.split()  # noqa: SIM905
)

Key = tuple[str, ...]
T = TypeVar("T")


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
    kept = [word for word in words[:-1] if word not in LINKING_WORDS] + words[-1:]  # "hepatitis A"
    return tuple(map(_respelled, kept))


@lru_cache(maxsize=1 << 16)
def _respelled(word: str) -> str:
    word = NUMBERS.get(word) or IRREGULAR_PLURALS.get(word) or word
    word = PLURAL.sub("", word.removesuffix("ies") + "y" if word.endswith("ies") else word)
    for pattern, replacement in BRITISH_AND_AMERICAN:
        word = pattern.sub(replacement, word)
    return word


def letters_of(key: Sequence[str]) -> str:
    """What two spellings have in common, wherever they put spaces and hyphens."""
    letters = "".join(key)
    if key and len(key[-1]) > 1:
        letters = SINGULAR_OR_PLURAL_ENDING.sub("", letters, count=1)
    return str(DOUBLED.sub(r"\1", letters))


def are_one(first: Key, second: Key) -> bool:
    """Whether two long forms of one short form are spellings of each other."""
    first, second = map(_without_number, (first, second))
    return (
        not _spellings(first).isdisjoint(_spellings(second))
        or _lacks_locants(first, second)
        or _lacks_locants(second, first)
        or _is_a_slip(first, second)
        or _differ_in_modifiers_endings(first, second)
    )


def mean_the_same(first: Key, second: Key) -> bool:
    """As `are_one`, but one may say more in its middle: "aortic (valve) insufficiency"."""
    shorter, longer = sorted((first, second), key=len)
    remaining = iter(longer[1:-1])
    has_same_ends = len(shorter) > 1 and (shorter[0], shorter[-1]) == (longer[0], longer[-1])
    return (has_same_ends and all(x in remaining for x in shorter[1:-1])) or are_one(first, second)


class ByLongForm(Generic[T]):
    """Values under long forms, found by any spelling without comparing it to all the others."""

    def __init__(self) -> None:
        self.values: list[T] = []
        self._keys: list[Key] = []
        self._places: dict[str, list[int]] = defaultdict(list)

    def setdefault(self, long_form: str, value: T) -> T:
        """The first value whose long form is one with this, or else this value, which is added."""
        key = key_of(long_form)
        clues = set(_clues(_without_number(key)))
        for place in sorted({place for clue in clues for place in self._places.get(clue, ())}):
            if are_one(key, self._keys[place]):
                return self.values[place]
        for clue in clues:
            self._places[clue].append(len(self.values))
        self._keys.append(key)
        self.values.append(value)
        return value


def _clues(key: Key) -> Iterator[str]:
    """Two long forms that are one have at least one of these in common."""
    yield from _spellings(key)
    yield _without_locants(key)
    yield from _without_one_letter(letters_of(key))
    yield " ".join([*(word[:SHORTEST_STEM] for word in key[:-1]), letters_of(key[-1:])])


def _without_number(key: Key) -> Key:
    """Of "600-base pair", for example."""
    return tuple(dropwhile(str.isdigit, key)) or key


def _spellings(key: Key) -> set[str]:
    """Its words in any order, and its letters with and without what may be left unsaid."""
    spellings = {letters_of(key), " ".join(sorted(key))}
    if len(key) > 2 and key[-1] in IMPLIED_HEADS:
        spellings.add(letters_of(key[:-1]))
    return spellings


def _lacks_locants(plain: Key, full: Key) -> bool:
    """As "bromodeoxyuridine" does. The letter that ends "hepatitis B" says which it is."""
    return letters_of(plain) == _without_locants(full)


def _without_locants(key: Key) -> str:
    return letters_of([*(word for word in key[:-1] if len(word) > 1), *key[-1:]])


def _is_a_slip(first: Key, second: Key) -> bool:
    """Whether one lacks a letter of the other, and that does not make it another word.

    A changed letter is not taken for a slip, since "microvascular" is not "macrovascular".
    """
    few, many = sorted(map(letters_of, (first, second)), key=len)
    differing = set(first) ^ set(second)
    is_misspelt = not all(len(word) == 1 or is_listed(word) for word in differing)
    return len(few) >= SHORTEST_WITH_A_TYPO and is_misspelt and few in _without_one_letter(many)


def _without_one_letter(letters: str) -> list[str]:
    return [letters[:i] + letters[i + 1 :] for i in range(1, len(letters)) if letters[i].isalpha()]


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
