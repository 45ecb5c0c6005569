"""The grid of Holla et al. (2020): learners, methods, support sizes and seeds."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from wsdmeta.datasets.corpus import Sentence
from wsdmeta.datasets.noad import read_noad
from wsdmeta.datasets.splits import Split
from wsdmeta.encoders.devices import choose_device
from wsdmeta.progress import Report
from wsdmeta.reproduction import standins
from wsdmeta.reproduction.grid import Grid, Reproduction, State
from wsdmeta.reproduction.profile import Cell, Choice, Profile, cells
from wsdmeta.reproduction.records import Record, portable_settings
from wsdmeta.reproduction.tables import Table, results_table
from wsdmeta.reproduction.wsd.bootstrap import write_comparisons
from wsdmeta.reproduction.wsd.cell import model_folder, run_cell
from wsdmeta.reproduction.wsd.estimate import seconds_for
from wsdmeta.training.curriculum import paper_split


@dataclass(frozen=True)
class CellOutcome:
    """Attributes:
    state: `not run` for want of weights, and `running` in another process.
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


class WsdGrid(Grid[Cell, Record]):
    def __init__(self, profile: Profile, choice: Choice, output: Path, data: Path | None) -> None:
        if profile.standins:
            bases = standins.paths(output, profile.name, real_weights_given=bool(choice.bases))
            choice = replace(choice, bases=bases)
        super().__init__(profile, list(cells(profile, choice)), Record, output, data)
        self._splits: dict[tuple[int, bool], Split] = {}

    def __getstate__(self) -> dict[str, Any]:
        """A worker reads the corpus for itself."""
        return {name: value for name, value in vars(self).items() if name != "_sentences"}

    @cached_property
    def _sentences(self) -> list[Sentence]:
        return list(read_noad(self.data))

    def changed(self, cell: Cell, record: Record) -> str | None:
        wanted = portable_settings(cell.recipe, self.profile.test_episodes)
        for table, settings in record.settings.items() if self.runnable(cell) else ():
            for name, value in settings.items():
                if (now := wanted.get(table, {}).get(name)) != value:
                    return f"{table}.{name} = {value}, not {now}"
        return None

    def runnable(self, cell: Cell) -> bool:
        return bool(cell.recipe.encoder.base)

    def prepare(self, missing: list[Cell], report: Report) -> list[Cell]:
        report("Reading the corpus", 0, None)
        sentences = self._sentences
        if self.profile.standins:
            self.begin()
            standins.write(self.output, (sentence.text for sentence in sentences))
        return missing

    def run_cell(self, cell: Cell, report: Report) -> Record:
        data = cell.recipe.data
        if (key := (data.split_seed, data.overlap)) not in self._splits:
            self._splits[key] = paper_split(data, self._sentences)
        device = choose_device(self.device)
        return run_cell(cell, self.profile, self._splits[key], self.output, device, report)

    def tidy(self, cell: Cell) -> None:
        if cell.key.seed in self.profile.seeds[1:]:  # a whole BERT is 430 MB
            shutil.rmtree(model_folder(self.output, cell))

    def table(self, records: Sequence[Record]) -> Table:
        states = {cell.key: self.state(cell)[0] for cell in self.cells}
        return results_table(self.profile, records, states)

    def write_figures(self, records: Sequence[Record]) -> None:
        from wsdmeta.reproduction.plots import write_plots  # slow to import

        write_comparisons(self.profile, records, self.output)
        write_plots(self.profile, records, self.output)

    def outcome(self) -> Reproduction[CellOutcome]:
        records, outcomes = self.results.read(), []
        warm = {record.encoder for record in records.values()}
        for cell in self.cells:
            record, (state, error), seconds = records.get(cell.key), self.state(cell), None
            if record:
                state = "done"
            elif state == "to do":
                seconds = seconds_for(cell, self.profile, cold=cell.key.encoder not in warm)
                warm.add(cell.key.encoder)
            f1 = record.f1 if record else None
            outcomes.append(CellOutcome(*cell.key, state, f1, seconds, error))
        table = self.table(list(records.values()))
        return Reproduction(outcomes, table.rows, table.notes)
