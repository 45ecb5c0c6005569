"""Every cell of a profile: run those that are missing, and say how each stands."""

import traceback
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Literal, Protocol, TypeVar

from filelock import FileLock, Timeout

from wsdmeta.encoders.devices import choose_device
from wsdmeta.errors import WsdmetaError
from wsdmeta.progress import Report, silent
from wsdmeta.reproduction.profile import Profile
from wsdmeta.reproduction.records import LOCK, RESULTS, R, Results
from wsdmeta.reproduction.tables import Table
from wsdmeta.system.cluster import map_on_cluster
from wsdmeta.system.files import require_vacant, write_text, writing

State = Literal["done", "to do", "not run", "running", "failed"]
Attempt = tuple[State, str | None]
"""How a cell stands, and why it failed."""


class Keyed(Protocol):
    @property
    def key(self) -> Hashable: ...


C = TypeVar("C", bound=Keyed)
Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Reproduction(Generic[Outcome]):
    """`cells` are the chosen ones. `table` has all that the folder holds, with its header first."""

    cells: list[Outcome]
    table: list[list[str]]
    notes: list[str]


class Grid(ABC, Generic[C, R]):
    """A lock on each cell lets several processes, or a cluster, work through one folder."""

    def __init__(
        self, profile: Profile, cells: Sequence[C], kind: type[R], output: Path, data: Path | None
    ) -> None:
        self.profile, self.cells, self.output, self.data = profile, cells, output, data
        self.results, self.device = Results(output, kind), "auto"
        self.attempts: dict[Hashable, Attempt] = {}
        if not cells:
            raise WsdmetaError("the profile has no such cell.", "Leave out a filter.")
        if not (output / RESULTS).exists() and not (output / LOCK).exists():
            require_vacant(output)
        records, remedy = self.results.read(), "Use a new --output, or the same options."
        for record in records.values():
            if record.profile != profile.name:
                cause = f"this holds results of the {record.profile} profile."
                raise WsdmetaError(cause, remedy, output)
        for cell in cells:
            if cell.key in records and (change := self.changed(cell, records[cell.key])):
                raise WsdmetaError(f"{cell.key} ran with {change}.", remedy, output / RESULTS)

    @abstractmethod
    def changed(self, cell: C, record: R) -> str | None:
        """How the record's settings differ from the cell's."""

    @abstractmethod
    def runnable(self, cell: C) -> bool:
        """False for want of weights or data."""

    @abstractmethod
    def prepare(self, missing: list[C], report: Report) -> list[C]:
        """Get what all the cells need, or refuse. Returns them in the order to run them in."""

    @abstractmethod
    def run_cell(self, cell: C, report: Report) -> R: ...

    @abstractmethod
    def table(self, records: Sequence[R]) -> Table: ...

    @abstractmethod
    def write_figures(self, records: Sequence[R]) -> None:
        """The plots, and any further reports."""

    def state(self, cell: C) -> Attempt:
        """Of a cell that has no record."""
        return self.attempts.get(cell.key, ("to do" if self.runnable(cell) else "not run", None))

    def run(self, device: str, ray: str | None, report: Report) -> None:
        self.device, done = device, self.results.read()
        if not ray:
            choose_device(device)
        if missing := [c for c in self.cells if c.key not in done and self.runnable(c)]:
            missing = self.prepare(missing, report)
        self.begin()
        if ray and missing:
            report("Running cells on Ray", 0, len(missing))
            for number, (cell, attempt) in enumerate(
                map_on_cluster(self.attempt, missing, ray, device), 1
            ):
                report("Running cells on Ray", number, len(missing))
                self.attempts[cell.key] = attempt
        else:
            self.attempts |= self._in_turn(missing, report)
        with FileLock(self.output / LOCK):
            records = list(self.results.read().values())
            table = self.table(records)
            write_text(self.output / "table.md", table.markdown())
            write_text(self.output / "table.tex", table.latex())
            self.write_figures(records)

    def begin(self) -> None:
        """Make the output a folder of results."""
        with writing(self.output):
            self.output.mkdir(parents=True, exist_ok=True)
            self.results.add([])

    def _in_turn(self, cells: Sequence[C], report: Report) -> Iterator[tuple[Hashable, Attempt]]:
        for number, cell in enumerate(cells, 1):
            yield (
                cell.key,
                self.attempt(cell, _prefixed(report, f"{number}/{len(cells)} {cell.key}")),
            )

    def attempt(self, cell: C, report: Report = silent) -> Attempt:
        log = self.output / "errors" / f"{cell.key}.txt"
        if not (self.output / RESULTS).exists():
            remedy = "On a cluster, give an --output and --data that every machine has at one path."
            raise WsdmetaError("this worker cannot see the results.", remedy, self.output)
        try:
            with FileLock(self.output / ".locks" / str(cell.key), blocking=False):
                if cell.key not in self.results.read():
                    self.results.add([self.run_cell(cell, report)])
                    log.unlink(missing_ok=True)
                    self.tidy(cell)
        except Timeout:
            return "running", None
        except Exception as error:  # even a fault in a researcher's new method spares the rest
            ours = isinstance(error, WsdmetaError)
            write_text(log, f"{error}\n" if ours else traceback.format_exc())
            return "failed", str(error) if ours else f"{error!r}\n  {log.parent} has the details."
        return "done", None

    def tidy(self, cell: C) -> None:
        """Called once the cell's record is safe."""
        return


def _prefixed(report: Report, name: str) -> Report:
    return lambda doing, done, total: report(f"{name}. {doing}", done, total)
