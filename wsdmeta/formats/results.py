"""What every format is written from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.rows import Row
from wsdmeta.prediction import Prediction

PREFIX, BETWEEN_OCCURRENCES = "wsd_", " | "


@dataclass(frozen=True, slots=True)
class Result:
    """`verdict` is an answer for the row as a whole, in place of `predictions`."""

    row: Row
    text: str = ""
    predictions: Sequence[Prediction] = ()
    error: WsdmetaError | None = None
    verdict: Mapping[str, Any] | None = None

    @property
    def message(self) -> str:
        return f"line {self.row.line}: {self.error.cause} {self.error.remedy}" if self.error else ""

    @property
    def answers(self) -> list[Mapping[str, Any]]:
        return [self.verdict] if self.verdict else [found.as_dict() for found in self.predictions]

    @property
    def added(self) -> dict[str, Any]:
        """The fields that a record gains."""
        ours = dict(self.verdict or {"senses": self.answers})
        return ours | {"error": self.message} if self.error else ours
