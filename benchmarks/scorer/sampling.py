"""Draw the benchmark's episodes. Every published figure depends on these seeds and their order."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from wsdmeta.datasets.tagged_sentences import Uses, by_sense
from wsdmeta.example import Episode, Example

DRAWS = 3  # episodes a word, where the size counts examples a sense
POOL_SIZE = 50  # uses of a sense that all its episodes share, so that few need encoding
FEWEST_QUERIES = 3  # a sense that cannot give this many is left out
MOST_QUERIES = 40  # for each sense


def paper_episodes(uses: Uses, size: int) -> Iterator[Episode]:
    """Episodes with `size` examples in all, by the protocol of Holla et al. (2020)."""
    draws = 2 if size <= 8 else 1
    for word, examples in uses.items():
        for draw in range(draws):
            senses = _shuffled_by_sense(examples, seed=f"{word}/{size}/{draw}")
            if len(examples) <= size or len(senses) > size:
                continue
            support, query = _take_turns(senses, size)
            if len({example.label for example in query}) > 1:
                yield Episode(f"{word}#{draw}", tuple(support), tuple(query))


def shot_episodes(uses: Uses, shots: int) -> Iterator[Episode]:
    """Episodes with `shots` examples of each sense."""
    for _, episode in _numbered_episodes(uses, shots):
        yield episode


def untaught_sense_episodes(uses: Uses, shots: int) -> Iterator[Episode]:
    """As `shot_episodes`, but one sense has no examples, so its uses ought to be flagged `none`."""
    for draw, episode in _numbered_episodes(uses, shots):
        senses = _senses(episode)
        untaught = senses[draw % len(senses)]
        support = tuple(example for example in episode.support if example.label != untaught)
        yield replace(episode, support=support)


def definition_episodes(uses: Uses) -> Iterator[Episode]:
    """Episodes in which a sense has only its name, as a definition: a text without a span.

    The queries are those of each word's first episode with 3 examples a sense.
    """
    for word, examples in uses.items():
        if episode := next(shot_episodes({word: examples}, 3), None):
            definitions = tuple(Example(sense, label=sense) for sense in _senses(episode))
            yield Episode(word, definitions, episode.query)


def _numbered_episodes(uses: Uses, shots: int) -> Iterator[tuple[int, Episode]]:
    for word, examples in uses.items():
        senses = _shuffled_by_sense(examples, seed=word)
        pools = [sense[:POOL_SIZE] for sense in senses if len(sense) >= shots + FEWEST_QUERIES]
        if len(pools) < 2:
            continue
        for draw in range(DRAWS):
            rng = Random(f"{word}/{draw}")
            support: list[Example] = []
            query: list[Example] = []
            for pool in pools:
                drawn = rng.sample(pool, len(pool))
                support += drawn[:shots]
                query += drawn[shots : shots + MOST_QUERIES]
            yield draw, Episode(f"{word}#{draw}", tuple(support), tuple(query))


def _shuffled_by_sense(examples: list[Example], seed: str) -> list[list[Example]]:
    """Each sense's uses, rarest sense first, with no text in two places."""
    senses = by_sense({example.text: example for example in examples}.values())
    rng = Random(seed)
    for sense in senses:
        rng.shuffle(sense)
    return sorted(senses, key=len)


def _take_turns(senses: list[list[Example]], size: int) -> tuple[list[Example], list[Example]]:
    """Each sense in turn gives one use to the support and one to the query."""
    support: list[Example] = []
    query: list[Example] = []
    while len(support) < size and any(senses):
        for unused in senses:
            if unused and len(support) < size:
                support.append(unused.pop())
                if unused:
                    query.append(unused.pop())
    while len(support) < size:
        support.append(query.pop())
    return support, query


def _senses(episode: Episode) -> list[str]:
    return sorted({str(example.label) for example in episode.query})
