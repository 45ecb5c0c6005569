"""From a word as written to the words that it may be a form of."""

import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

import regex

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.spelling import listed_forms, listed_lemmas

Lemmatizer = Callable[[str], tuple[str, ...]]
"""A token's possible lemmas, folded, likeliest first. The token itself may not be among them."""

NO_INFLECTION = "none"
EAST_ASIAN = ("ja", "ko", "th", "zh")  # simplemma has none of these
RESPELLED = {"ru": str.maketrans("ёЁ", "еЕ"), "tr": str.maketrans("Iİ", "ıi")}
SHORTEST_STEM = 3
ACRONYM_PLURAL = regex.compile(r"(\p{Lu}[\p{Lu}\d]+)s")
# One syllable that ends in one consonant doubles it: "jarred" is a form of "jar", "Jared" is not.
DOUBLES = regex.compile(r"[^aeiouy]*[aeiou][^aeiouwxy]")
REGULAR_ENDINGS = [
    (regex.compile(pattern), stem)
    for pattern, stem in (
        (r"(.+(?:ss|x|z|ch|sh))es", r"\1"),
        (r"(.+[^aeiou])ie[sd]", r"\1y"),
        (r"(.+[^s])s", r"\1"),
        (r"(.+[so])es", r"\1"),
        (r"(.+([^aeiou]))\2(?:ed|ing)", r"\1"),
        (rf"(?!{DOUBLES.pattern}(?:ed|ing)$)(.+)(?:ed|ing)", r"\1"),
        (r"(.+)(?:ed|ing)", r"\1e"),
    )
]


def fold(text: str) -> str:
    """The form in which words are compared: any case, any Unicode spelling of the same letters."""
    if text.isascii():
        return text.lower()
    plain = unicodedata.normalize("NFKC", text).casefold()
    return plain.replace("\u00ad", "").replace("\u2019", "'")


def language_code(language: str) -> str:
    """The code without its region: pt for pt-BR."""
    return language.lower().replace("_", "-").partition("-")[0]


def inflected_languages() -> list[str]:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return sorted([*SUPPORTED_LANGUAGES, *EAST_ASIAN])


@cache
def lemmatizer(language: str) -> Lemmatizer:
    code = language_code(language)
    if code == "en":
        return english_lemmas
    if code == "ko":
        from wsdmeta.matching.korean import korean_lemmas

        return lambda token: korean_lemmas(fold(token))
    if code == NO_INFLECTION or code in EAST_ASIAN:
        return lambda token: (fold(token),)
    if code not in inflected_languages():
        known = " ".join(inflected_languages())
        raise WsdmetaError(
            f"there are no inflection rules for the language {quoted(language)}.",
            f"Use {NO_INFLECTION} for exact forms, or one of: {known}.",
        )

    from wsdmeta.matching.listed_lemmas import ListedLemmas

    listed = ListedLemmas(code)

    @lru_cache(maxsize=1 << 16)
    def lemmas(token: str) -> tuple[str, ...]:
        spellings = [token, *respellings(token, code)]
        found = (lemma for spelling in spellings for lemma in listed.of(spelling))
        return tuple(dict.fromkeys(map(fold, [*found, *spellings[1:]])))

    return lemmas


def respellings(text: str, language: str) -> list[str]:
    """The text as its language may also write it, where folding its case would not show that."""
    respelled = text.translate(RESPELLED.get(language_code(language), {}))
    return [respelled] if respelled != text else []


def readings(token: str, lemmas: Lemmatizer) -> set[str]:
    """The folded words that a token may be, or be a form of."""
    return {fold(token), *lemmas(token)}


@lru_cache(maxsize=1 << 16)
def english_lemmas(token: str) -> tuple[str, ...]:
    """Every reading in LemmInflect's lexicon ("leaves": leaf, leave), or else the regular ones."""
    word = fold(token)
    if acronym := ACRONYM_PLURAL.fullmatch(token):
        return (fold(acronym[1]),)
    if listed := tuple(dict.fromkeys(listed_lemmas(word))):
        return listed
    matches = ((pattern.fullmatch(word), stem) for pattern, stem in REGULAR_ENDINGS)
    stems = [match.expand(stem) for match, stem in matches if match]
    stems = [stem for stem in stems if len(stem) >= SHORTEST_STEM]
    # Only a lower-case plural is more likely to be inflected than to be a word of its own.
    plural = token.islower() and word.endswith("s") and not word.endswith(("us", "is"))
    return tuple(dict.fromkeys([*stems, word] if plural else [word, *stems]))


def english_stems(word: str) -> set[str]:
    """Letters of which every folded form of a folded word has some: "bu" and "bought" for "buy"."""
    stem = word[:-1] if word.endswith(("e", "y")) else word
    return {stem} | {form for form in listed_forms(word) if stem not in form}
