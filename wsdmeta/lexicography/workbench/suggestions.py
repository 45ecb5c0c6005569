"""What the uses' vectors suggest: a map, groups, like lines, and those that would teach most."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.inference.scoring import Floats, Queries, unit_vectors
from wsdmeta.lexicography import DEFAULT_SAMPLE, clustering
from wsdmeta.lexicography.discovery import TYPICAL_LINES, agreed
from wsdmeta.lexicography.reviewing import UnlabelledUses
from wsdmeta.lexicography.workbench.uses import Block, WordUses
from wsdmeta.lexicon.taught_words import TaughtWords

LINES_FOR_AXES = 800
SURE_OF_ANOTHER = 0.7
"""The confidence at which a label is offered for a second look."""


@dataclass(frozen=True)
class LineGroup:
    """Lines that are alike, as `discover` would group them."""

    lines: list[int]
    typical: list[int]
    looks_like: str | None


@dataclass(frozen=True)
class Contradiction:
    """An example that the others take for another sense, and its `line` if the corpus has it."""

    example: Example
    looks_like: str
    confidence: float
    line: int | None


class Suggestions:
    """For the lines that have been encoded so far, which are an even sample."""

    def __init__(self, uses: WordUses, words: TaughtWords) -> None:
        self._uses = uses
        self._words = words
        self._blocks = list(uses.blocks)

    def _units(self, block: Block) -> Floats:
        return unit_vectors(block.queries.vectors, self._words.model.scoring)

    def _sample(
        self, is_wanted: Callable[[int], bool], most: int = DEFAULT_SAMPLE
    ) -> tuple[list[int], Floats]:
        encoded = (line for block in self._blocks for line in block.lines)
        lines = sorted(islice(filter(is_wanted, encoded), most))
        if not lines:
            return [], np.empty((0, 0))
        vectors = np.array([self._uses.vector(line) for line in lines])
        return lines, unit_vectors(vectors, self._words.model.scoring)

    def map(self) -> list[tuple[int, float, float]]:
        """Each line, with its place on the two axes along which they vary most."""
        lines, sample = self._sample(lambda line: True, LINES_FOR_AXES)
        if not lines:
            return []
        axes = clustering.main_axes(sample, 2)
        return [
            (line, x, y)
            for block in self._blocks
            for line, (x, y) in zip(
                block.lines, (self._units(block) @ axes.T).round(4).tolist(), strict=True
            )
        ]

    def likeness(self, line: int) -> list[tuple[int, float]]:
        """Each line, with its cosine to this one."""
        (vector,) = self._words.model.embed([self._uses.use(line).target.use])
        unit = unit_vectors(vector, self._words.model.scoring)
        cosines = ((block, (self._units(block) @ unit).round(4)) for block in self._blocks)
        return [pair for block, x in cosines for pair in zip(block.lines, x.tolist(), strict=True)]

    def priorities(self) -> list[tuple[int, float]]:
        """Some unlabelled lines, each with how much it would teach, as `review` judges that."""
        word = self._words[self._uses.name]
        labels = self._uses.labels(word)
        lines, vectors = self._sample(lambda line: line not in labels)
        if not lines:
            return []
        priorities = UnlabelledUses(vectors).priorities_by(word, self._words)
        return list(zip(lines, priorities.round(4).tolist(), strict=True))

    def groups(self, is_wanted: Callable[[int], bool], count: int | None) -> list[LineGroup]:
        """Of a sample of the wanted lines, the largest first."""
        if count is not None and not 1 <= count <= 2 * clustering.MOST_GROUPS:
            raise WsdmetaError(f"cannot make {count} groups.", "Ask for fewer.")
        lines, vectors = self._sample(is_wanted)
        if not lines:
            return []
        numbers = clustering.group(vectors, count)
        meanings = self._meanings(lines)
        groups = []
        for number in range(numbers.max() + 1):
            members = np.flatnonzero(numbers == number)
            typical = members[clustering.typical(vectors[members], TYPICAL_LINES)]
            looks_like = agreed([meanings[member] for member in members])
            groups.append(
                LineGroup([lines[i] for i in members], [lines[i] for i in typical], looks_like)
            )
        return groups

    def _meanings(self, lines: Sequence[int]) -> list[str | None]:
        if not self._words.rival:
            return [None] * len(lines)
        examples = [self._uses.uses[line].target.use for line in lines]
        vectors = np.array([self._uses.vector(line) for line in lines])
        return self._words.rival.definitions(Queries(examples, vectors))

    def contradictions(self) -> Iterator[Contradiction]:
        for taught, found in self._words.judge_left_out(self._words[self._uses.name]):
            is_sure = found.flag != "none" and found.confidence >= SURE_OF_ANOTHER
            if is_sure and found.sense != taught.sense:
                line = next(iter(self._uses.lines_like(taught.context)), None)
                yield Contradiction(taught.example, found.sense, found.confidence, line)
