"""Tell the language of texts that are plainly not English."""

from collections.abc import Iterable
from itertools import islice

import regex

from wsdmeta.matching.capitals import is_ordinary_word
from wsdmeta.matching.inflections import NO_INFLECTION, inflected_languages

WORD = regex.compile(r"[\p{L}\p{M}]+")
MOST_TEXTS = 200
MOST_CHARACTERS = 500  # of each
ENGLISH_SHARE = 0.7
"""Texts in which so many words are English ones do not wait for the identifier to load."""
LEAD = 20.0
"""Over English, in log probability. A few names or some jargon give less."""
# Latin is as often the names of species, and the last is the identifier's "no language".
NOT_FOREIGN = ("en", "la", "pcm", "zxx")
OUR_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs", "wuu": "zh", "yue": "zh"}


def foreign_language(texts: Iterable[str]) -> str | None:
    """Their language's code, or "none" if we lack its inflections. None if they may be English."""
    sample = " ".join(text[:MOST_CHARACTERS] for text in islice(texts, MOST_TEXTS))
    words = WORD.findall(sample)
    words = [word.lower() for word in words if not word.istitle()]  # a name may be of any language
    if sum(is_ordinary_word(word, "en") for word in words) >= ENGLISH_SHARE * len(words):
        return None
    import py3langid

    scores = dict(py3langid.rank(sample.encode(errors="replace")))
    best = max(scores, key=scores.__getitem__)
    if best in NOT_FOREIGN or scores[best] - scores["en"] < LEAD:
        return None
    code = OUR_CODES.get(best, best)
    return code if code in inflected_languages() else NO_INFLECTION
