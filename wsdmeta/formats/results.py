"""What every format is written from."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.rows import OURS, Row, unused_name
from wsdmeta.prediction import ORIGINAL_SENSE, PROBABILITIES, Prediction

# Separates the answers that share a table's cell.
BETWEEN_OCCURRENCES = " | "
# A bar that stands alone within such an answer gets a backslash, or one more than it has.
LONE_BAR = re.compile(r"(?<![^ ])\\*+\|(?![^ ])")
FlatRow = dict[str, Any]
"""A row that we make ourselves, such as a line of a concordance: a value for each column."""


def shared_cell(answers: Iterable[str]) -> str:
    """One cell for the answers of several occurrences."""
    return BETWEEN_OCCURRENCES.join(LONE_BAR.sub(r"\\\g<0>", answer) for answer in answers)


def answers_in_cell(cell: str) -> list[str]:
    """What `shared_cell` was given."""
    parts = cell.split(BETWEEN_OCCURRENCES)
    return [LONE_BAR.sub(lambda bar: bar[0].removeprefix("\\"), part) for part in parts]


def label_field(name: str, users_fields: Collection[str]) -> str:
    """The name in JSON or Parquet of one of the fields that `classify` adds.

    The user's own field of that name keeps it, as in a table. An earlier run's answer does not.
    """
    return name if "predicted" in users_fields else unused_name(name, users_fields, OURS)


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

    @property
    def columns(self) -> Sequence[str]:
        """Those that an answer has in a table."""
        return (*self.fields, ORIGINAL_SENSE) if self.per_occurrence else self.fields


@dataclass(frozen=True, slots=True)
class Result:
    """A row and its answers: `predictions` for its occurrences, or a `verdict` for all of it."""

    row: Row
    text: str = ""
    predictions: Sequence[Prediction] = ()
    verdict: Mapping[str, Any] | None = None
    with_probabilities: bool = False

    @property
    def error(self) -> WsdmetaError | None:
        return self.row.error

    @property
    def message(self) -> str:
        """The error as the output gives it, or "" if there is none."""
        if not self.error:
            return ""
        cause, remedy, _ = self.error.args
        return f"line {self.row.line}: {cause} {remedy}"

    @property
    def answers(self) -> list[Mapping[str, Any]]:
        if self.verdict:
            return [self.verdict]
        return [found.as_dict(probabilities=self.with_probabilities) for found in self.predictions]

    @property
    def added(self) -> dict[str, Any]:
        """The fields that the row gains in JSON or Parquet."""
        added: dict[str, Any] = {"senses": self.answers}
        if self.verdict:
            own = self.row.fields
            added = {label_field(name, own): value for name, value in self.verdict.items()}
        if self.error:
            added["error"] = self.message
        return added
