"""Lemmas from simplemma's lists, and by analogy with them for the forms that they lack."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from itertools import islice, takewhile

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import DEFAULT_DICTIONARY_FACTORY

SAMPLE = 30_000  # of a language's listed forms
FEWEST_SAMPLED = 8
"""An ending is regular if so many of the sample have it."""
SHORTEST_STEM = 3
LONGEST_ENDING = 8
ARABIC_ARTICLE = re.compile(r"^[وف]?(?:[بك]?ال|لل)(?=...)")


class ListedLemmas:
    """For one language that simplemma has."""

    def __init__(self, code: str) -> None:
        self._code = code

    def of(self, token: str) -> list[str]:
        """The listed lemmas, and then the words that it would be a regular form of.

        A listed form has such a word only if both have one lemma.
        """
        listed = self._listed(token)
        if self._code == "ar":  # whose list often takes a feminine noun for the masculine
            noun = ARABIC_ARTICLE.sub("", token)
            return [*listed, noun, *self._regular(noun)]
        regular = self._regular(token.lower())
        if not simplemma.is_known(token, self._code):
            return listed + regular
        return listed + [x for x in regular if simplemma.lemmatize(x, self._code) in listed]

    def _listed(self, token: str) -> list[str]:
        forms = token, token.lower(), token.capitalize()  # German nouns are listed with a capital
        return [simplemma.lemmatize(form, self._code) for form in forms]

    def _regular(self, form: str) -> list[str]:
        cuts = range(max(SHORTEST_STEM, len(form) - LONGEST_ENDING), len(form))
        return [form[:cut] + x for cut in reversed(cuts) for x in self._endings.get(form[cut:], ())]

    @cached_property
    def _endings(self) -> dict[str, list[str]]:
        """For each regular ending of a form, those of its lemma, commonest first."""
        lemmas = DEFAULT_DICTIONARY_FACTORY.get_dictionary(self._code)
        pairs: Counter[tuple[str, str]] = Counter()
        for listed in islice(lemmas, 0, None, len(lemmas) // SAMPLE + 1):
            form, lemma = listed.lower(), lemmas[listed].lower()
            stem = sum(takewhile(bool, map(str.__eq__, form, lemma)))
            if SHORTEST_STEM <= stem < len(form):
                pairs[form[stem:], lemma[stem:]] += 1
        endings = defaultdict(list)
        for (of_form, of_lemma), count in pairs.most_common():
            if count >= FEWEST_SAMPLED:
                endings[of_form].append(of_lemma)
        return dict(endings)
