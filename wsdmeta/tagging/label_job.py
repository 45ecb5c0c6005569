"""The steps of `classify`: give a label to each row as a whole."""

from collections.abc import Sequence

from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.formats.examples.labelled_texts import mention_of, texts_of
from wsdmeta.formats.options import Reading
from wsdmeta.formats.rows import Row
from wsdmeta.inference.labels import Label, Labels
from wsdmeta.inference.model import Embedding, Vectors, Workers
from wsdmeta.tagging.passages import Passage


class LabelJob:
    batch_rows = 64  # a whole text takes longer than a window

    def __init__(self, labels: Labels, how: Reading) -> None:
        self.model = labels.model
        self._labels = labels
        self._how = how

    def find(self, row: Row) -> Passage[Example]:
        """A row's one target is its text or its pair, unless that is blank."""
        text = None
        try:
            example = texts_of(row, self._how)
            text = example.text
            if text.strip() and not row.error:
                return Passage(row, text, [query_of(row, example, self._labels)])
        except WsdmetaError as error:
            row.error = row.error or error
        return Passage(row, text or "", has_text=text is not None)

    def embed(self, targets: Sequence[Example], workers: Workers) -> Embedding:
        return self._labels.start_embedding(targets, workers)

    def judge(self, targets: Sequence[Example], vectors: Vectors, workers: Workers) -> list[Label]:
        return self._labels.judge(targets, vectors)


def query_of(row: Row, example: Example, labels: Labels) -> Example:
    """The row's text alone, or with its second text or its mention, as the examples are."""
    if labels.of_pairs and not example.second_text:
        example = mention_of(row, example)
    return labels.query(example)
