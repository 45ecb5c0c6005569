"""The dictionary's compounds and phrases that have a certain word, such as "blood bank"."""

from collections import defaultdict
from functools import cached_property

import regex

from wsdmeta.example import Example
from wsdmeta.matching.finder import Finder
from wsdmeta.matching.inflections import english_lemmas, readings
from wsdmeta.wordnet.dictionary import Dictionary, Sense
from wsdmeta.wordnet.words import PARTICLES

REACH = 40  # characters on each side of a use
WORD_BEFORE = regex.compile(r"(?r)(\w+)\W{1,3}")
WORD_AFTER = regex.compile(r"\W{1,3}(\w+)")


class Phrases:
    """They are named with spaces for hyphens, since a text's hyphens say little."""

    def __init__(self, lemma: str, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self._spellings = defaultdict(list)
        for spelling in dictionary.phrases_with(lemma):
            self._spellings[spelling.replace("-", " ")].append(spelling)
        self._likely = [x for x, own in self._spellings.items() if any(map(self._is_likely, own))]
        self._words = {word for phrase in self._likely for word in regex.findall(r"\w+", phrase)}

    def _is_likely(self, phrase: str) -> bool:
        """Whether its words are seldom mere neighbours, as those of "bank on" often are."""
        first, *_, last = regex.split("[ -]", phrase)
        ends = [first] if last in PARTICLES else [first, last]
        usual = not any(map(self._dictionary.is_function_word, ends))
        return self._dictionary.phrase_shares.get(phrase, usual) >= 0.5

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self._likely, english_lemmas)

    def around(self, use: Example) -> list[str]:
        """Those that the use is a word of."""
        start, end = use.span or (0, 0)
        first = max(0, start - REACH)
        beside = WORD_BEFORE.match(use.text, first, start), WORD_AFTER.match(use.text, end)
        if all(self._words.isdisjoint(readings(x[1], english_lemmas)) for x in beside if x):
            return []  # which is far quicker to tell
        found = self._finder.find(use.text[first : end + REACH])
        return [x.word for x in found if x.span[0] <= start - first and end - first <= x.span[1]]

    def senses(self, phrase: str) -> list[Sense]:
        return [
            x for spelling in self._spellings[phrase] for x in self._dictionary.senses(spelling)
        ]
