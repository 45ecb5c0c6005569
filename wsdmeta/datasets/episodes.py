"""Episodes by the protocol of Holla et al. (2020)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from wsdmeta.datasets.tagged_sentences import Uses, by_sense, sample_each_sense, sample_up_to
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Episode, Example

ATTEMPTS = 1000


def fill(
    examples: Sequence[Example], size: int, rng: Random
) -> tuple[list[Example], list[Example]]:
    """Divide one word's examples into a support of `size`, and a query.

    Senses take turns, rarest first, to give one use to the support and one to the query.
    If the uses run out first, the support is topped up from the end of the query.
    """
    senses = sorted(by_sense(rng.sample(examples, len(examples))), key=len)
    support: list[Example] = []
    query: list[Example] = []
    while len(support) < size and any(senses):
        for uses in senses:
            if uses and len(support) < size:
                support.append(uses.pop())
                if uses:
                    query.append(uses.pop())
    while len(support) < size and query:
        support.append(query.pop())
    return support, query


def word_episodes(uses: Uses, size: int, rng: Random) -> list[Episode]:
    """One validation or test episode for each word that can fill one."""
    episodes = []
    for word, examples in uses.items():
        if len(examples) > size and len(by_sense(examples)) <= size:
            support, query = fill(examples, size, rng)
            if len(by_sense(query)) > 1:
                episodes.append(Episode(word, tuple(support), tuple(query)))
    return episodes


def resampled_episodes(uses: Uses, size: int, draws: int, rng: Random) -> list[Episode]:
    """Several episodes a word from one small pool: a steadier score for little more encoding."""
    pool = {
        word: sample_each_sense(by_sense(examples), size, rng) for word, examples in uses.items()
    }
    return [episode for _ in range(draws) for episode in word_episodes(pool, size, rng)]


class PaperSampler:
    """Meta-training episodes: four words share the support, or two when its size is 4."""

    def __init__(self, uses: Uses, size: int, *, overlap: bool = False) -> None:
        self.words = 2 if size == 4 else 4
        if size < 4 or size % self.words:
            raise WsdmetaError(
                f"a support of {size} cannot be shared equally between four words.",
                "Use a multiple of 4; the paper has 4, 8, 16 and 32.",
            )
        self.share = size // self.words  # how many examples a word gives to the support
        self.overlap = overlap
        grouped = {word: by_sense(examples) for word, examples in uses.items()}
        self.by_word = {word: senses for word, senses in grouped.items() if self._can_fill(senses)}
        self.candidates = list(self.by_word)

    @property
    def labels(self) -> list[str]:
        return [_label(word, uses[0]) for word, senses in self.by_word.items() for uses in senses]

    def _can_fill(self, senses: Iterable[list[Example]]) -> bool:
        """Whether the senses have enough uses for a word's share of the support and the query."""
        sizes = sorted(map(len, senses), reverse=True)[: self.share]
        return sum(sizes) >= 2 * self.share

    def __call__(self, rng: Random) -> Episode:
        if len(self.candidates) >= self.words:
            for _ in range(ATTEMPTS):
                episode = self._draw(rng)
                shared = {x.text for x in episode.support} & {x.text for x in episode.query}
                if self.overlap or not shared:
                    return episode
        raise WsdmetaError(
            f"too few training words have the {2 * self.share} sentences that this size needs.",
            "Use a smaller support size or a larger corpus.",
        )

    def _draw(self, rng: Random) -> Episode:
        words = rng.sample(self.candidates, self.words)
        support: list[Example] = []
        query: list[Example] = []
        for word in words:
            word_support, word_query = self._draw_word(word, rng)
            support += word_support
            query += word_query
        return Episode("+".join(words), tuple(support), tuple(query))

    def _draw_word(self, word: str, rng: Random) -> tuple[list[Example], list[Example]]:
        """One word's share of the support, and of the query."""
        while True:
            chosen = sample_up_to(self.by_word[word], self.share, rng)
            if self._can_fill(chosen):
                break
        drawn = sample_each_sense(chosen, 2 * self.share, rng)
        pool = [replace(example, label=_label(word, example)) for example in drawn]
        support, query = fill(pool, self.share, rng)
        # A sense with a single use gives nothing to the query, so spare uses make up the number.
        taught = {example.label for example in support}
        used = {*support, *query}
        spare = [example for example in pool if example.label in taught and example not in used]
        return support, query + spare[: self.share - len(query)]


def _label(word: str, example: Example) -> str:
    """Two words may share a sense id; their classes must stay apart."""
    return f"{word}/{example.label}"
