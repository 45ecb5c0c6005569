"""Episodes made from unlabelled text, by hiding several phrases behind one made-up acronym.

Users mostly teach acronyms, names and terms, often by a long form or a definition alone. No tagged
corpus that we may train on has those.
"""

import re
import string
from collections import defaultdict
from collections.abc import Mapping, Set
from random import Random

from wsdmeta.datasets.contrasts import episode_of, too_small
from wsdmeta.datasets.tagged_sentences import sample_up_to
from wsdmeta.example import Episode, Example

SENSES = 6
"""More than a real acronym has, since each further rival makes an episode teach more."""
WORD_CHANCE = 0.25
"""How often the disguise is an ordinary word, which makes a homonym and not an acronym."""
DEFINITIONS_CHANCE = 0.6
"""How often each sense has a definition in place of one use."""
STEM_LETTERS = 4


class AcronymSampler:
    """Draws phrases, by preference with the same initials, and disguises them all alike.

    Args:
        phrases: each phrase's passages, from `find_phrases`.
        glosses: dictionary definitions of some phrases. Any phrase is also its own long form.
        forbidden: words that no disguise may spell.
    """

    def __init__(
        self,
        phrases: Mapping[str, list[str]],
        glosses: Mapping[str, str],
        forbidden: Set[str],
        shots: int,
    ) -> None:
        self.passages = phrases
        self.glosses = {phrase: glosses[phrase] for phrase in phrases if phrase in glosses}
        self.forbidden = forbidden
        self.shots = shots
        self.phrases = list(phrases)
        self.words = [phrase for phrase in phrases if phrase.isalpha()]
        self.by_initials = defaultdict(list)
        for phrase in phrases:
            self.by_initials[_initials(phrase)].append(phrase)
        if len(set(map(_stems, phrases))) <= SENSES:
            raise too_small()

    def __call__(self, rng: Random) -> Episode:
        disguise, phrases = self.draw_phrases(rng)
        shots = rng.randint(2, self.shots)
        with_definitions = rng.random() < DEFINITIONS_CHANCE
        senses = []
        for phrase in phrases:
            examples = self.uses(phrase, disguise, shots, rng)
            if with_definitions:
                examples[0] = self.definition(phrase, disguise, rng)
            senses.append(examples)
        return episode_of(disguise, senses)

    def draw_phrases(self, rng: Random) -> tuple[str, list[str]]:
        """A disguise, and the phrases that it hides."""
        while True:
            first = rng.choice(self.phrases)
            disguise = _initials(first)
            rivals = []
            if self.words and rng.random() < WORD_CHANCE:
                disguise = rng.choice(self.words)
            elif len(disguise) == 1:
                disguise += "".join(rng.choices(string.ascii_uppercase, k=rng.randint(1, 3)))
            else:
                rivals = sample_up_to(self.by_initials[disguise], SENSES, rng)
            candidates = [first, *rivals, *rng.sample(self.phrases, SENSES)]
            # "Mutant mouse" and "mutant mouses" must not become two senses.
            distinct = {_stems(phrase): phrase for phrase in candidates if phrase != disguise}
            if disguise.lower() not in self.forbidden and len(distinct) > 1:
                return disguise, list(distinct.values())[:SENSES]

    def uses(self, phrase: str, disguise: str, count: int, rng: Random) -> list[Example]:
        passages = sample_up_to(self.passages[phrase], count, rng)
        return [_disguised(passage, phrase, disguise) for passage in passages]

    def definition(self, phrase: str, disguise: str, rng: Random) -> Example:
        text = rng.choice([phrase, self.glosses.get(phrase, phrase)])
        return Example.of_definition(disguise, text, phrase)


def _initials(phrase: str) -> str:
    return "".join(word[0] for word in re.split("[ -]", phrase)).upper()


def _stems(phrase: str) -> frozenset[str]:
    return frozenset(word[:STEM_LETTERS] for word in re.split("[ -]", phrase))


def _disguised(passage: str, phrase: str, disguise: str) -> Example:
    """Every occurrence of the phrase is replaced, and the first is the target."""
    occurrences = re.compile(rf"(?<!\w){re.escape(phrase)}(?!\w)", re.IGNORECASE)
    first = occurrences.search(passage)
    start = first.start() if first else 0

    def in_same_case(match: re.Match[str]) -> str:
        return disguise[0].upper() + disguise[1:] if match[0][0].isupper() else disguise

    # Lower-casing changes a few letters beyond recognition, and then the phrase is not found.
    text = occurrences.sub(in_same_case, passage) if first else f"{disguise} {passage}"
    return Example(text, (start, start + len(disguise)), phrase)
