"""One-word episodes, which spend all their uses on the contrast between that word's senses.

In the paper's episodes most classes belong to different words and are trivially told apart.
"""

import string
from collections.abc import Sequence
from itertools import accumulate
from random import Random

from wsdmeta.datasets.tagged_sentences import Uses, by_sense, sample_up_to
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Episode, Example

# Past this many uses, a sense is drawn no more often: it has little new to show.
SATURATION = 10
DEFINITION_CHANCE = 0.4
"""How often a definition takes the place of a use, in a sense that has enough uses."""
ACRONYM_CHANCE = 0.6
"""How often a pseudoword is a made-up acronym, and not another noun."""


def _weight(uses: Sequence[Example]) -> float:
    """How readily a sense is drawn. A lone use can only be a distractor, so it counts little."""
    return min(len(uses), SATURATION) - 0.8


def _word_weight(senses: Sequence[Sequence[Example]]) -> float:
    """The total weight of a word's senses other than the commonest."""
    return sum(sorted(map(_weight, senses))[:-1])


def episode_of(name: str, senses: Sequence[Sequence[Example]]) -> Episode:
    """The last use of every sense that has several is the query, and the rest are the support."""
    support: list[Example] = []
    query: list[Example] = []
    for uses in senses:
        if len(uses) > 1:
            support += uses[:-1]
            query.append(uses[-1])
        else:
            support += uses
    return Episode(name, tuple(support), tuple(query))


def too_small() -> WsdmetaError:
    return WsdmetaError("the corpus has too few tagged words to train on.", "Use a larger one.")


def _by_label(definitions: Uses | None) -> dict[str | None, Example]:
    return {entry.label: entry for entries in (definitions or {}).values() for entry in entries}


def _draw(
    uses: list[Example], shots: int, definitions: dict[str | None, Example], rng: Random
) -> list[Example]:
    """Up to `shots` of a sense's uses.

    Its definition stands in for a missing use, and now and then for one that is not missing.
    """
    drawn = sample_up_to(uses, shots, rng)
    definition = definitions.get(uses[0].label)
    if definition and (len(drawn) < shots or rng.random() < DEFINITION_CHANCE):
        return [definition, *drawn[: shots - 1]]
    return drawn


class ContrastSampler:
    """Draws a word, up to `senses` of its senses, and up to `shots` uses of each.

    A word is drawn by the weight of its senses other than the commonest.
    """

    def __init__(
        self, uses: Uses, senses: int, shots: int, definitions: Uses | None = None
    ) -> None:
        self.senses = senses
        self.shots = shots
        self.definitions = _by_label(definitions)
        grouped = {word: by_sense(examples) for word, examples in uses.items()}
        self.by_word = {word: found for word, found in grouped.items() if self._is_usable(found)}
        if not self.by_word:
            raise too_small()
        self.words = list(self.by_word)
        self.cumulative = list(accumulate(map(_word_weight, self.by_word.values())))

    def _is_usable(self, senses: list[list[Example]]) -> bool:
        """Whether a word has several senses, of which one can give both a support and a query."""
        has_query = any(len(uses) > 1 or uses[0].label in self.definitions for uses in senses)
        return len(senses) > 1 and has_query

    def __call__(self, rng: Random) -> Episode:
        while True:
            (word,) = rng.choices(self.words, cum_weights=self.cumulative)
            # Sorting by exponential variates is a weighted draw without replacement.
            senses = sorted(self.by_word[word], key=lambda uses: rng.expovariate(_weight(uses)))
            drawn = [_draw(own, self.shots, self.definitions, rng) for own in senses[: self.senses]]
            episode = episode_of(word, drawn)
            if episode.query:
                return episode


def nouns(semcor: Uses) -> Uses:
    """The uses whose WordNet sense key is that of a noun."""
    return {word: [x for x in uses if "%1" in str(x.label)] for word, uses in semcor.items()}


def frequent_senses(uses: Uses, least: int) -> dict[str, list[list[Example]]]:
    """Each word's senses that have at least so many uses, for the words that have any."""
    frequent = {
        word: [own for own in by_sense(examples) if len(own) >= least]
        for word, examples in uses.items()
    }
    return {word: found for word, found in frequent.items() if found}


class PseudowordSampler:
    """Disguises unrelated nouns as one word, so that only the context tells them apart.

    SemCor has few true homonyms and no acronyms, yet those are what users most often teach.
    """

    def __init__(
        self, nouns: Uses, senses: int, shots: int, definitions: Uses | None = None
    ) -> None:
        self.senses = senses
        self.shots = shots
        self.definitions = _by_label(definitions)
        self.by_word = frequent_senses(nouns, shots)
        self.words = list(self.by_word)
        if len(self.words) <= senses:
            raise too_small()

    def __call__(self, rng: Random) -> Episode:
        disguise, *words = rng.sample(self.words, self.senses + 1)
        if rng.random() < ACRONYM_CHANCE:
            disguise = "".join(rng.choices(string.ascii_uppercase, k=rng.randint(2, 4)))
        chosen = (rng.choice(self.by_word[word]) for word in words)
        senses = [_draw(uses, self.shots, self.definitions, rng) for uses in chosen]
        return episode_of(
            disguise, [[_disguised(use, disguise) for use in uses] for uses in senses]
        )


def _disguised(example: Example, word: str) -> Example:
    start, end = example.span or (0, 0)
    text = example.text[:start] + word + example.text[end:]
    return Example(text, (start, start + len(word)), example.label)
