"""What `reproduce_wsd` and `reproduce_leopard` return. Importing this needs no torch."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

State = Literal["done", "to do", "not run", "running", "failed"]
Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Reproduction(Generic[Outcome]):
    """How a paper's grid stands. A cell is one run: one method, on one setting, with one seed.

    Attributes:
        cells: those that were asked for.
        table: all the results that the output folder holds, as rows with the header first.
        notes: what belongs under the table.
    """

    cells: list[Outcome]
    table: list[list[str]]
    notes: list[str]


@dataclass(frozen=True)
class CellOutcome:
    """One cell of the WSD paper's grid.

    Attributes:
        state: `not run` means that it has no weights, and `running` that another process has it.
        seconds: an estimate for a cell that is still `to do`, if the profile has costs.
        error: why it failed.
    """

    encoder: str
    method: str
    support_size: int
    seed: int
    state: State
    f1: float | None
    seconds: float | None
    error: str | None


@dataclass(frozen=True)
class TaskOutcome:
    """One cell of the LEOPARD paper's grid.

    Attributes:
        state: `not run` means that it has no data, and `running` that another process has it.
        error: why it failed.
    """

    task: str
    method: str
    k: int
    sample: int
    state: State
    accuracy: float | None
    error: str | None
