"""What every format is written from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.rows import Row
from wsdmeta.prediction import PROBABILITIES, Prediction

# Goes before one of our headings if the user's table already has that heading.
PREFIX = "wsd_"
# Separates the answers that share a table's cell.
BETWEEN_OCCURRENCES = " | "
FlatRow = dict[str, Any]
"""A row that we make ourselves, such as a line of a concordance: a value for each column."""


@dataclass(frozen=True)
class AnswerShape:
    """What the results of one run hold.

    Attributes:
        fields: the fields of one answer, in order.
        per_occurrence: True if a row has an answer for each occurrence of a word, and False if it
            has one label as a whole.
    """

    fields: Sequence[str]
    per_occurrence: bool

    @property
    def with_probabilities(self) -> bool:
        return PROBABILITIES in self.fields


@dataclass(frozen=True, slots=True)
class Result:
    """A row and its answers: `predictions` for its occurrences, or a `verdict` for all of it."""

    row: Row
    text: str = ""
    predictions: Sequence[Prediction] = ()
    error: WsdmetaError | None = None
    verdict: Mapping[str, Any] | None = None
    with_probabilities: bool = False

    @property
    def message(self) -> str:
        """The error as the output gives it, or "" if there is none."""
        if not self.error:
            return ""
        return f"line {self.row.line}: {self.error.cause} {self.error.remedy}"

    @property
    def answers(self) -> list[Mapping[str, Any]]:
        if self.verdict:
            return [self.verdict]
        return [found.as_dict(probabilities=self.with_probabilities) for found in self.predictions]

    @property
    def added(self) -> dict[str, Any]:
        """The fields that the row gains in JSON or Parquet."""
        added: dict[str, Any] = dict(self.verdict) if self.verdict else {"senses": self.answers}
        if self.error:
            added["error"] = self.message
        return added
