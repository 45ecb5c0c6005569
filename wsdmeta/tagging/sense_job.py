"""The steps of tagging: give a sense to each target in a row."""

from collections.abc import Sequence

from wsdmeta.formats.options import Reading
from wsdmeta.formats.rows import Row
from wsdmeta.inference.model import Embedding, Vectors, Workers
from wsdmeta.lexicon import sources
from wsdmeta.lexicon.sources import Target
from wsdmeta.prediction import Prediction
from wsdmeta.progress import Report, silent
from wsdmeta.tagging.journal import Journal
from wsdmeta.tagging.passages import Passage
from wsdmeta.tagging.pipeline import BATCH_ROWS
from wsdmeta.tagging.tagger import Tagger
from wsdmeta.tagging.targets import find_uses

Item = Target | Prediction
"""A target, or its answer if an interrupted run had found that."""


class SenseJob:
    batch_rows = BATCH_ROWS

    def __init__(
        self, tagger: Tagger, how: Reading, journal: Journal | None = None, report: Report = silent
    ) -> None:
        self.model = tagger.model
        self._tagger = tagger
        self._how = how
        self._journal = journal
        self._report = report

    def find(self, row: Row) -> Passage[Item]:
        passage = find_uses(row, self._how, self._tagger)
        if self._journal and passage.uses:
            return Passage(
                row, passage.text, [*filter(None, map(self._journal.replay, passage.uses))]
            )
        return passage

    def embed(self, targets: Sequence[Item], workers: Workers) -> Embedding:
        return sources.start_embedding(_unanswered(targets), self.model, workers)

    def judge(
        self, targets: Sequence[Item], vectors: Vectors, workers: Workers
    ) -> list[Prediction | None]:
        unanswered = _unanswered(targets)
        predictions = sources.judge(unanswered, vectors, workers, self._report)
        if self._journal:
            self._journal.record(unanswered, predictions)
        new = iter(predictions)
        return [item if isinstance(item, Prediction) else next(new) for item in targets]


def _unanswered(items: Sequence[Item]) -> list[Target]:
    return [item for item in items if isinstance(item, Target)]
