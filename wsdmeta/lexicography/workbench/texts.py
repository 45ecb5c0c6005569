"""A corpus that is read once and held in memory, so that any word can be found in it at once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from typing import Any, Never

from wsdmeta.errors import WsdmetaError, gathering_warnings, warn
from wsdmeta.example import Span
from wsdmeta.lexicography.groups import Grouping
from wsdmeta.lexicography.statistics.tally import RunningWords
from wsdmeta.lexicon.examples import RawExample
from wsdmeta.lexicon.sources import Target
from wsdmeta.prediction import Prediction
from wsdmeta.tagging.loop import CorpusLoop
from wsdmeta.tagging.passages import Passage

MOST_CHARACTERS = 300_000_000
SAMPLE_PASSAGES = 50
NEIGHBOURS = 2  # passages on each side of a use's own
WIDEST_CONTEXT = 3000  # characters on each side of a use


class Texts:
    """`problems` are the warnings and the bad rows that reading it has met."""

    def __init__(self, loop: CorpusLoop) -> None:
        self.corpus = loop.corpus
        if self.corpus.is_standard_input:
            raise WsdmetaError("the workbench cannot read standard input.", "Name a file.")
        self.problems: list[str] = []
        self.passages: list[Passage[Never]] = []
        self._running: dict[str | None, RunningWords] = {}
        characters = 0
        with gathering_warnings(self.problems):
            for passage in replace(loop, on_error=None).texts():
                characters += passage.row.characters
                if characters > MOST_CHARACTERS:
                    cause = f"this is more than the workbench's {MOST_CHARACTERS:,} characters."
                    remedy = "Make a concordance of your word, and open that."
                    raise WsdmetaError(cause, remedy, self.corpus.name)
                self.passages.append(passage)
        for problem in self.problems:
            warn(problem)

    def sample(self) -> list[RawExample]:
        """A few passages from all over, by which to tell its language."""
        chosen = self.passages[:: len(self.passages) // SAMPLE_PASSAGES + 1]
        return [RawExample(self.corpus.name, "", text=x.text[:WIDEST_CONTEXT]) for x in chosen]

    def running_words(self, by: str | None) -> RunningWords:
        if by not in self._running:
            running = RunningWords(Grouping(by, self.corpus) if by else None)
            for passage in self.passages:
                running.add(passage)
            self._running[by] = running
        return self._running[by]

    def around(self, index: int, span: Span) -> tuple[str, str, str]:
        """The text before a use in this passage, the use, and the text after it."""
        own = self.passages[index]

        def neighbours(indices: range) -> list[str]:
            others = map(self.passages.__getitem__, () if own.row.stands_alone else indices)
            of_file = takewhile(lambda other: other.row.file == own.row.file, others)
            return list(islice((x.text for x in of_file if x.text.strip()), NEIGHBOURS))

        start, end = span
        before = "\n".join([*neighbours(range(index - 1, -1, -1))[::-1], own.text[:start]])
        after = "\n".join([own.text[end:], *neighbours(range(index + 1, len(self.passages)))])
        return before[-WIDEST_CONTEXT:], own.text[start:end], after[:WIDEST_CONTEXT]


@dataclass(frozen=True, kw_only=True)
class FinishedLoop(CorpusLoop):
    """Gives a command the passages that have one word's uses, as if it had read them itself."""

    found: list[Passage[Target]]
    judged: list[Passage[Prediction]]

    def with_uses(self, finder: Any) -> Iterator[Any]:
        return iter(self.found)

    def with_senses(self, tagger: Any) -> Iterator[Passage[Prediction]]:
        return iter(self.judged)
