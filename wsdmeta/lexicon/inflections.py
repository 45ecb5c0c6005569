"""From a word as written to the words that it may be a form of."""

import csv
import gzip
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import regex

from wsdmeta.errors import WsdmetaError, quoted

Lemmatizer = Callable[[str], tuple[str, ...]]
"""A token's possible lemmas, folded, likeliest first. The token itself may not be among them."""

NO_INFLECTION = "none"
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


@cache
def lemmatizer(language: str) -> Lemmatizer:
    code = language_code(language)
    if code == "en":
        return english_lemmas
    if code == NO_INFLECTION:
        return lambda token: (fold(token),)
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if code not in SUPPORTED_LANGUAGES:
        known = " ".join(sorted(SUPPORTED_LANGUAGES))
        raise WsdmetaError(
            f"there are no inflection rules for the language {quoted(language)}.",
            f"Use {NO_INFLECTION} for exact forms, or one of: {known}.",
        )

    @lru_cache(maxsize=1 << 16)
    def lemmas(token: str) -> tuple[str, ...]:
        forms = token, token.lower(), token.capitalize()  # German nouns are listed with a capital
        return tuple(dict.fromkeys(fold(simplemma.lemmatize(form, code)) for form in forms))

    return lemmas


@lru_cache(maxsize=1 << 16)
def english_lemmas(token: str) -> tuple[str, ...]:
    """Every reading in LemmInflect's lexicon ("leaves": leaf, leave), or else the regular ones."""
    word = fold(token)
    if acronym := ACRONYM_PLURAL.fullmatch(token):
        return (fold(acronym[1]),)
    if listed := tuple(dict.fromkeys(_listed_lemmas(word))):
        return listed
    matches = ((pattern.fullmatch(word), stem) for pattern, stem in REGULAR_ENDINGS)
    stems = [match.expand(stem) for match, stem in matches if match]
    stems = [stem for stem in stems if len(stem) >= SHORTEST_STEM]
    # Only a lower-case plural is more likely to be inflected than to be a word of its own.
    plural = token.islower() and word.endswith("s") and not word.endswith(("us", "is"))
    return tuple(dict.fromkeys([*stems, word] if plural else [word, *stems]))


def _listed_lemmas(word: str) -> Iterator[str]:
    lines, prefix = _lexicon(), f"{word},"
    index = bisect_left(lines, prefix)
    while index < len(lines) and lines[index].startswith(prefix):
        yield from next(csv.reader([lines[index]]))[-1].lower().split("/")
        index += 1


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
