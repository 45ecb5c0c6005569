"""Find the words that fit a pattern, such as `secur*`."""

import regex

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.matching.finder import Occurrence
from wsdmeta.matching.inflections import Lemmatizer, fold, readings

STAR = regex.compile(r"(?<!\\)\*+")
LETTER = r"[\p{L}\p{M}\p{N}]"


def is_pattern(word: str) -> bool:
    return bool(STAR.search(word))


def without_escapes(word: str) -> str:
    """A star that is a part of the word is written with a backslash."""
    return word.replace("\\*", "*")


class Pattern:
    """A star stands for any letters within one word. No other inflection is looked for."""

    def __init__(self, written: str, lemmas: Lemmatizer, match_case: bool = False) -> None:
        if not regex.search(LETTER, written):
            raise WsdmetaError(
                f"{quoted(written)} fits every word.", "Give some letters, as in secur*."
            )
        words = (map(without_escapes, STAR.split(word)) for word in written.split())
        body = r"\s+".join(f"{LETTER}*".join(map(regex.escape, parts)) for parts in words)
        case = 0 if match_case else regex.IGNORECASE
        self._pattern = regex.compile(rf"(?<!{LETTER}){body}(?!{LETTER})", case)
        self._lemmas = lemmas

    def fits(self, word: str) -> bool:
        return bool(self._pattern.fullmatch(word))

    def find(self, text: str) -> list[Occurrence]:
        return [Occurrence(use.span(), self._word(use[0])) for use in self._pattern.finditer(text)]

    def _word(self, form: str) -> str:
        """The shortest dictionary form that fits too, so that the lines can be taught."""
        form = " ".join(form.split())
        words = sorted(filter(self.fits, readings(form, self._lemmas)))
        return min(words, key=len, default=fold(form))
