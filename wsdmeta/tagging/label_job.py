"""The steps of `classify`: give a label to each row as a whole."""

from collections.abc import Sequence

from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.formats.labelled_texts import Columns, mention_of
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Row
from wsdmeta.inference.labels import Label, Labels
from wsdmeta.inference.model import Embedding, Vectors, Workers
from wsdmeta.tagging.batches import Found


class LabelJob:
    batch_rows = 64  # a whole text takes longer than a window

    def __init__(self, labels: Labels, columns: Columns, fields: Sequence[str]) -> None:
        self.model = labels.model
        self._labels = labels
        self._columns = columns
        self._fields = fields

    def find(self, row: Row) -> Found[Example]:
        """A row's one target is its text or its pair, unless that is blank."""
        text = None
        try:
            example = self._columns.example(row)
            text = example.text
            if text.strip() and not row.error:
                return Found(row, text, [query_of(row, example, self._labels)])
        except WsdmetaError as error:
            row.error = row.error or error
        return Found(row, text)

    def embed(self, targets: Sequence[Example], workers: Workers) -> Embedding:
        return self._labels.start_embedding(targets, workers)

    def judge(self, targets: Sequence[Example], vectors: Vectors, workers: Workers) -> list[Label]:
        return self._labels.judge(targets, vectors)

    def result(self, found: Found[Example], answers: list[Label]) -> Result:
        fields = {name: getattr(answers[0], name) if answers else None for name in self._fields}
        return Result(found.row, found.text or "", (), found.row.error, fields)


def query_of(row: Row, example: Example, labels: Labels) -> Example:
    """The row's text alone, or with its second text or its mention, as the examples are."""
    if labels.of_pairs and not example.second_text:
        example = mention_of(row, example)
    return labels.query(example)
