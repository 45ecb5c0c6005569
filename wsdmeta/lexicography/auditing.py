"""Ask a person for the senses of a random sample of uses, by which `stats` corrects its shares."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from random import Random

import numpy as np

from wsdmeta.errors import WsdmetaError, without_warnings
from wsdmeta.formats.examples.saving import AUDIT, DRAWN_FROM, WEIGHT, EditedExamples
from wsdmeta.inference.scoring import Floats
from wsdmeta.lexicography.groups import Grouping, document_of
from wsdmeta.lexicography.questions import Questions
from wsdmeta.lexicography.sampling import SampledUse, uses_in
from wsdmeta.lexicography.statistics.significance import Counts
from wsdmeta.lexicon.example_files import examples_in_file
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.matching.contexts import Context, KnownUses
from wsdmeta.matching.finder import word_key
from wsdmeta.prediction import NO_SENSE
from wsdmeta.tagging.loop import CorpusLoop
from wsdmeta.tagging.tagger import Tagger

MOST_FAVOURED = 4.0
"""No group or sense is drawn at more than about so many times the usual rate."""


@dataclass
class Population:
    """One word's uses, in the corpus's order.

    Attributes:
        lines: a hash that is the same for copies of a line. None if its sense is known.
        checked: which of the audit's earlier answers are among them.
    """

    groups: list[str | None] = field(default_factory=list)
    senses: list[str | None] = field(default_factory=list)
    lines: list[int | None] = field(default_factory=list)
    checked: set[int] = field(default_factory=set)


class Audit(Questions):
    """Questions about a random sample. Each answer is saved at once, and none is taught.

    Each word's uses come in random order, so an audit that stops early is still a random sample.
    """

    def __init__(
        self, lexicon: Lexicon, loop: CorpusLoop, path: Path, size: int, by: str | None = None
    ) -> None:
        if size < 1:
            raise WsdmetaError(f"cannot check {size} uses.", "Ask for 1 or more, such as 100.")
        if loop.corpus.is_standard_input:
            raise WsdmetaError("an audit reads its corpus twice.", "Name a file.")
        how = replace(loop.corpus.how.for_examples(), sheets=())
        super().__init__(lexicon, loop.corpus.how, EditedExamples(path, how, template=AUDIT))
        self._earlier = lexicon.resolve(examples_in_file(str(path), how) if path.exists() else [])
        tagger = Tagger(lexicon)
        populations = self._survey(tagger, loop, Grouping(by, loop.corpus) if by else None)
        is_weighted = self._file.has_columns(WEIGHT, DRAWN_FROM)
        drawn = {
            (word, index): {WEIGHT: weight, DRAWN_FROM: len(own.lines)}
            for word, own in sorted(populations.items())
            for index, weight in _draw(own, size, Random(path.name), is_weighted)
        }
        numbers: dict[str, Iterator[int]] = defaultdict(count)
        found = {}
        with without_warnings():  # the survey has told of them
            for use in uses_in(replace(loop, on_error=None).with_uses(tagger)):
                if (key := (use.target.word, next(numbers[use.target.word]))) in drawn:
                    found[key] = use
        self._cells = {found[key]: cells for key, cells in drawn.items() if key in found}
        self._uses = list(self._cells)

    def _survey(
        self, tagger: Tagger, loop: CorpusLoop, grouping: Grouping | None
    ) -> dict[str, Population]:
        earlier: dict[str, KnownUses[int]] = defaultdict(KnownUses)
        for number, line in enumerate(self._earlier):
            earlier[word_key(line.word)].add(line.context, number)
        populations: dict[str, Population] = defaultdict(Population)
        for passage in loop.with_senses(tagger):
            for use in passage.uses:
                own = populations[use.word]
                context = Context.of(passage.text, use.span)
                checked = earlier[word_key(use.word)].get(context)
                own.checked.update(checked[:1])
                own.groups.append(grouping.value_of(passage) if grouping else document_of(passage))
                own.senses.append(use.sense)
                own.lines.append(None if checked or use.decided_by == "label" else hash(context))
        if grouping:
            grouping.require_column()
        return populations

    @property
    def remaining(self) -> int:
        """How many questions are left, with the present one."""
        return len(self._uses) - len(self._done)

    def _next(self) -> SampledUse | None:
        return self._uses[len(self._done)] if self.remaining else None

    def _more_cells(self, use: SampledUse) -> dict[str, float]:
        return self._cells[use]

    def _senses(self, word: str) -> list[str]:
        """Those that were taught, and then any that the user has named."""
        earlier = [x.sense for x in self._earlier if word_key(x.word) == word_key(word)]
        named = [str(x.example.label) for x in self._answers() if x.word == word]
        senses = dict.fromkeys([*super()._senses(word), *earlier, *named])
        return [sense for sense in senses if sense != NO_SENSE]


def _draw(
    uses: Population, size: int, rng: Random, is_weighted: bool
) -> Iterator[tuple[int, float]]:
    """The indices and weights of the uses that draw the lowest lots, until `size` are checked.

    With one seed the lots are always the same, so a later or larger audit extends the sample.
    """
    own = np.ones(len(uses.lines))
    if is_weighted:
        own = chances(_numbered(uses.groups), _numbered(uses.senses))
    lots = np.array([rng.expovariate(1) for _ in uses.lines]) / own
    drawn: set[int] = set()
    for index in np.argsort(lots).tolist():
        if len(uses.checked) + len(drawn) >= size:
            return
        if (line := uses.lines[index]) is not None and line not in drawn:
            drawn.add(line)
            yield index, round(float(1 / own[index]), 3)


def _numbered(names: list[str | None]) -> Counts:
    numbers: dict[str | None, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names])


def chances(groups: Counts, senses: Counts) -> Floats:
    """Given each use's group and the model's sense, its chance beside the mean, which is 1.

    A group or a sense gets lines by the square root of its size. That is halfway between what is
    best for the whole, and what is best for each part.
    """
    favours = _favours(groups) * _favours(senses)
    relative: Floats = favours / favours.mean()
    return relative


def _favours(kinds: Counts) -> Floats:
    favours = np.bincount(kinds)[kinds] ** -0.5
    capped: Floats = np.minimum(favours, MOST_FAVOURED * favours.mean())
    return capped
