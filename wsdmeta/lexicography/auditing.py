"""Ask a person for the senses of a random sample of uses, by which `stats` corrects its shares."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from heapq import heappush, heappushpop
from pathlib import Path
from random import Random

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.examples.saving import EditedExamples
from wsdmeta.lexicography.contexts import Context
from wsdmeta.lexicography.questions import Questions
from wsdmeta.lexicography.sampling import SampledUse, uses_in
from wsdmeta.lexicon.example_files import examples_in_file
from wsdmeta.lexicon.examples import TaughtExample
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.matching.finder import word_key
from wsdmeta.prediction import NO_SENSE
from wsdmeta.tagging.loop import CorpusLoop


class Audit(Questions):
    """Questions about a random sample. Each answer is saved at once, and none is taught.

    Each word's uses come in random order, so an audit that stops early is still a random sample.
    """

    def __init__(self, lexicon: Lexicon, loop: CorpusLoop, path: Path, size: int) -> None:
        if size < 1:
            raise WsdmetaError(f"cannot check {size} uses.", "Ask for 1 or more, such as 100.")
        how = replace(loop.corpus.how.for_examples(), sheets=())
        super().__init__(lexicon, loop.corpus.how, EditedExamples(path, how))
        self._earlier = lexicon.resolve(examples_in_file(str(path), how) if path.exists() else [])
        sample = _sample(uses_in(loop.with_uses(lexicon.snapshot())), size, path.name)
        self._uses = _unchecked(sample, self._earlier)

    @property
    def remaining(self) -> int:
        """How many questions are left, with the present one."""
        return len(self._uses) - len(self._done)

    def _next(self) -> SampledUse | None:
        return self._uses[len(self._done)] if self.remaining else None

    def _senses(self, word: str) -> list[str]:
        """Those that were taught, and then any that the user has named."""
        earlier = [x.sense for x in self._earlier if word_key(x.word) == word_key(word)]
        named = [str(x.example.label) for x in self._answers() if x.word == word]
        senses = dict.fromkeys([*super()._senses(word), *earlier, *named])
        return [sense for sense in senses if sense != NO_SENSE]


def _sample(uses: Iterable[SampledUse], size: int, seed: str) -> list[SampledUse]:
    """`size` uses of each word: those that draw the highest lots.

    With one seed the lots are always the same, so a later or larger audit extends the sample.
    """
    lots: dict[str, Random] = defaultdict(lambda: Random(seed))
    highest: dict[str, list[tuple[float, int, SampledUse]]] = defaultdict(list)
    for number, use in enumerate(uses):
        heap = highest[use.target.word]
        entry = lots[use.target.word].random(), number, use
        if len(heap) < size:
            heappush(heap, entry)
        else:
            heappushpop(heap, entry)
    return [use for word in sorted(highest) for *_, use in sorted(highest[word], reverse=True)]


def _unchecked(sample: list[SampledUse], earlier: list[TaughtExample]) -> list[SampledUse]:
    """A line that the corpus repeats may be drawn twice, and must then be checked twice."""
    checked = Counter((word_key(x.word), Context.of(x.example.text, x.span)) for x in earlier)
    unchecked = []
    for use in sample:
        key = word_key(use.target.word), Context.of(use.target.text, use.target.span)
        checked[key] -= 1
        if checked[key] < 0:
            unchecked.append(use)
    return unchecked
