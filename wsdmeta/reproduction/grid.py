"""A paper's experiments as a grid of cells: run those that are missing, and say how each stands."""

import traceback
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from filelock import FileLock, Timeout
from msgspec.structs import replace

from wsdmeta.encoders.devices import choose_device
from wsdmeta.errors import WsdmetaError
from wsdmeta.progress import Report, silent
from wsdmeta.reproduction.outcomes import Outcome, Reproduction, State
from wsdmeta.reproduction.profile import AnyProfile
from wsdmeta.reproduction.records import FORMAT_VERSION, LOCK, RESULTS, AnyRecord, Results
from wsdmeta.reproduction.tables import Table
from wsdmeta.system.cluster import map_on_cluster
from wsdmeta.system.files import require_vacant, write_text, writing

TABLE = "table.md"
EARLIER_RESULTS = "These results are an earlier release's, whose settings may not be the profile's."
NO_NEW_CELLS = WsdmetaError(
    "no cell can be added to an earlier release's results.", "Use a new --output."
)


class Keyed(Protocol):
    @property
    def key(self) -> Hashable: ...


AnyCell = TypeVar("AnyCell", bound=Keyed)


class Status(NamedTuple):
    """How a cell stands, and why it failed if it did."""

    state: State
    error: str | None = None


class Grid(ABC, Generic[AnyProfile, AnyCell, AnyRecord, Outcome]):
    """Runs cells into one folder. Each paper's subclass says what a cell is and how it is reported.

    A lock on each cell lets several processes, or a cluster, work through the same folder.
    """

    record_type: type[AnyRecord]

    def __init__(
        self, profile: AnyProfile, cells: Sequence[AnyCell], output: Path, data: Path | None
    ) -> None:
        if not cells:
            raise WsdmetaError("the profile has no such cell.", "Leave out a filter.")
        self.profile = profile
        self.cells = cells
        self.output = output
        self.data = data
        self.device = "auto"
        self.results = Results(output, self.record_type)
        self._attempts: dict[Hashable, Status] = {}
        self._is_earlier = any(
            record.format_version < FORMAT_VERSION for record in self.results.read().values()
        )
        self._require_matching_output()
        if self._is_earlier:  # the profile's notes and titles describe today's settings
            names = {name: name for name in profile.methods}
            self.profile = replace(profile, notes=[EARLIER_RESULTS], methods=names)

    @abstractmethod
    def changed(self, cell: AnyCell, record: AnyRecord) -> str | None:
        """How the record's settings differ from the cell's, or None if they are the same."""

    @abstractmethod
    def runnable(self, cell: AnyCell) -> bool:
        """Whether the cell has the weights and the data that it needs."""

    @abstractmethod
    def prepare(self, missing: list[AnyCell], report: Report) -> list[AnyCell]:
        """Get what all the cells need, and return them in the order to run them in."""

    @abstractmethod
    def run_cell(self, cell: AnyCell, report: Report) -> AnyRecord:
        """Train and test one cell."""

    def tidy(self, cell: AnyCell) -> None:
        """Remove what the cell no longer needs, now that its record is saved."""
        return

    @abstractmethod
    def cell_outcome(self, cell: AnyCell, record: AnyRecord | None, status: Status) -> Outcome:
        """What the caller is told of one cell."""

    @abstractmethod
    def table(self, records: Sequence[AnyRecord], states: Mapping[Any, State]) -> Table:
        """The table of results. `states` has that of each cell that was asked for, by its key."""

    @abstractmethod
    def write_figures(self, records: Sequence[AnyRecord]) -> None:
        """Write the plots, and any further reports."""

    def run(self, device: str, ray: str | None, report: Report) -> None:
        """Run the cells that have no record, here or on Ray, and then write the reports."""
        self.device = device
        if not ray:
            choose_device(device)  # so that a wrong name fails once, and not in every cell
        done = self.results.read()
        missing = [cell for cell in self.cells if cell.key not in done and self.runnable(cell)]
        if self._is_earlier:
            refused = Status("failed", NO_NEW_CELLS.at(self.output).with_flags)
            self._attempts = {cell.key: refused for cell in missing}
            if not (self.output / TABLE).exists():  # that release's own reports say more
                self._write_reports()
            return
        if missing:
            missing = self.prepare(missing, report)
        self.create_output()
        if ray and missing:
            self._run_on_ray(missing, ray, report)
        else:
            self._run_here(missing, report)
        self._write_reports()

    def outcome(self) -> Reproduction[Outcome]:
        records = self.results.read()
        outcomes = [
            self.cell_outcome(cell, records.get(cell.key), self.status(cell, records))
            for cell in self.cells
        ]
        table = self._current_table(records)
        return Reproduction(outcomes, table.rows, table.notes)

    def status(self, cell: AnyCell, records: Mapping[Hashable, AnyRecord]) -> Status:
        attempt = self._attempts.get(cell.key)
        if cell.key in records:
            return Status("done", attempt.error if attempt else None)
        return attempt or Status("to do" if self.runnable(cell) else "not run")

    def create_output(self) -> None:
        """Make the output a folder of results, if it is not one yet."""
        with writing(self.output):
            self.output.mkdir(parents=True, exist_ok=True)
            self.results.add([])

    def _require_matching_output(self) -> None:
        """The output must be new, or hold results of this profile with the same settings."""
        if not (self.output / RESULTS).exists() and not (self.output / LOCK).exists():
            require_vacant(self.output)
        records = self.results.read()
        remedy = "Use a new --output, or the same options."
        for record in records.values():
            if record.profile != self.profile.name:
                cause = f"this holds results of the {record.profile} profile."
                raise WsdmetaError(cause, remedy, self.output)
        for cell in () if self._is_earlier else self.cells:
            change = self.changed(cell, records[cell.key]) if cell.key in records else None
            if change:
                raise WsdmetaError(f"{cell.key} ran with {change}.", remedy, self.output / RESULTS)

    def _run_here(self, cells: Sequence[AnyCell], report: Report) -> None:
        for number, cell in enumerate(cells, 1):
            cell_report = _prefixed(report, f"{number}/{len(cells)} {cell.key}")
            self._attempts[cell.key] = self._attempt(cell, cell_report)

    def _run_on_ray(self, cells: Sequence[AnyCell], address: str, report: Report) -> None:
        report("Running cells on Ray", 0, len(cells))
        finished = map_on_cluster(self._attempt, cells, address, self.device)
        for number, (cell, status) in enumerate(finished, 1):
            report("Running cells on Ray", number, len(cells))
            self._attempts[cell.key] = status

    def _attempt(self, cell: AnyCell, report: Report = silent) -> Status:
        """Run a cell unless another process has it. A failure is logged, and stops no other."""
        if not (self.output / RESULTS).exists():
            remedy = "On a cluster, give an --output and --data that every machine has at one path."
            raise WsdmetaError("this worker cannot see the results.", remedy, self.output)
        log = self.output / "errors" / f"{cell.key}.txt"
        try:
            with FileLock(self.output / ".locks" / str(cell.key), blocking=False):
                if cell.key not in self.results.read():
                    self.results.add([self.run_cell(cell, report)])
                    log.unlink(missing_ok=True)
                    self.tidy(cell)
        except Timeout:
            return Status("running")
        except WsdmetaError as error:
            write_text(log, f"{error.with_flags}\n")
            return Status("failed", error.with_flags)
        except Exception as error:  # such as a fault in a researcher's new method
            write_text(log, traceback.format_exc())
            return Status("failed", f"{error!r}\n  {log.parent} has the details.")
        return Status("done")

    def _current_table(self, records: Mapping[Hashable, AnyRecord]) -> Table:
        states = {cell.key: self.status(cell, records).state for cell in self.cells}
        return self.table(list(records.values()), states)

    def _write_reports(self) -> None:
        with FileLock(self.output / LOCK):
            records = self.results.read()
            table = self._current_table(records)
            write_text(self.output / TABLE, table.markdown())
            write_text(self.output / "table.tex", table.latex())
            self.write_figures(list(records.values()))


def _prefixed(report: Report, name: str) -> Report:
    return lambda doing, done, total: report(f"{name}. {doing}", done, total)
