"""What every format is written from."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.rows import Row, unused_name
from wsdmeta.prediction import PROBABILITIES, Prediction

# Goes before one of our headings if the user's table already has that heading.
PREFIX = "wsd_"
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

    Programs written for release 0.1.0, which added neither, may read their own `fit` or `flag`
    from the output. So those keep their names, unless they are an earlier run's answers.
    """
    is_users = name in ("fit", "flag") and name in users_fields and "predicted" not in users_fields
    return unused_name(name, users_fields, PREFIX) if is_users else name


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
        added: dict[str, Any] = {"senses": self.answers}
        if self.verdict:
            own = self.row.fields
            added = {label_field(name, own): value for name, value in self.verdict.items()}
        if self.error:
            added["error"] = self.message
        return added
