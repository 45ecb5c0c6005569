"""The grid of Holla et al. (2020): learners, methods, support sizes and seeds."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from wsdmeta.datasets.noad import read_noad
from wsdmeta.datasets.splits import Split
from wsdmeta.datasets.tagged_sentences import Sentence
from wsdmeta.encoders.devices import choose_device
from wsdmeta.progress import Report
from wsdmeta.reproduction import standins
from wsdmeta.reproduction.grid import Grid, Status
from wsdmeta.reproduction.outcomes import CellOutcome, State
from wsdmeta.reproduction.records import chosen_settings, portable_settings
from wsdmeta.reproduction.tables import Table
from wsdmeta.reproduction.wsd.bootstrap import write_comparisons
from wsdmeta.reproduction.wsd.cells import Cell, Choice, Key, Record, cells
from wsdmeta.reproduction.wsd.estimate import seconds_for
from wsdmeta.reproduction.wsd.profile import WsdProfile
from wsdmeta.reproduction.wsd.running import model_folder, run_cell
from wsdmeta.reproduction.wsd.tables import results_table
from wsdmeta.training.curriculum import paper_split


class WsdGrid(Grid[WsdProfile, Cell, Record, CellOutcome]):
    record_type = Record

    def __init__(
        self, profile: WsdProfile, choice: Choice, output: Path, data: Path | None
    ) -> None:
        if profile.standins:
            bases = standins.paths(output, profile.name, real_weights_given=bool(choice.bases))
            choice = replace(choice, bases=bases)
        super().__init__(profile, list(cells(profile, choice)), output, data)
        self._splits: dict[tuple[int, bool], Split] = {}

    def __getstate__(self) -> dict[str, Any]:
        """The corpus is not sent to Ray's workers, which read it for themselves."""
        return {name: value for name, value in vars(self).items() if name != "_sentences"}

    @cached_property
    def _sentences(self) -> list[Sentence]:
        return list(read_noad(self.data))

    def changed(self, cell: Cell, record: Record) -> str | None:
        if not self.runnable(cell):  # results stay readable on a machine without their weights
            return None
        wanted = portable_settings(cell.recipe, self.profile.test_settings)
        for table, chosen in chosen_settings(cell.recipe, self.profile.test_settings).items():
            recorded = record.settings.get(table, {})
            for name in recorded | chosen:
                if recorded.get(name) != wanted[table].get(name):
                    return f"{table}.{name} = {recorded.get(name)}, not {wanted[table].get(name)}"
        return None

    def runnable(self, cell: Cell) -> bool:
        return bool(cell.recipe.encoder.base)

    def prepare(self, missing: list[Cell], report: Report) -> list[Cell]:
        report("Reading the corpus", 0, None)
        sentences = self._sentences
        if self.profile.standins:
            self.create_output()
            standins.write(self.output, (sentence.text for sentence in sentences))
        return missing

    def run_cell(self, cell: Cell, report: Report) -> Record:
        data = cell.recipe.data
        key = (data.split_seed, data.overlap)
        if key not in self._splits:
            self._splits[key] = paper_split(data, self._sentences)
        device = choose_device(self.device)
        return run_cell(cell, self.profile, self._splits[key], self.output, device, report)

    def tidy(self, cell: Cell) -> None:
        """Only the first seed's model is kept, since a whole BERT is 430 MB."""
        if cell.key.seed in self.profile.seeds[1:]:
            shutil.rmtree(model_folder(self.output, cell))

    def cell_outcome(self, cell: Cell, record: Record | None, status: Status) -> CellOutcome:
        f1 = record.f1 if record else None
        return CellOutcome(*cell.key, status.state, f1, self._estimates.get(cell.key), status.error)

    @cached_property
    def _estimates(self) -> dict[Key, float | None]:
        """The seconds that each cell still to do will take. An encoder's first fills its cache."""
        records = self.results.read()
        cached = {record.encoder for record in records.values()}
        estimates = {}
        for cell in self.cells:
            if self.status(cell, records).state == "to do":
                fills_cache = cell.key.encoder not in cached
                estimates[cell.key] = seconds_for(cell, self.profile, fills_cache=fills_cache)
                cached.add(cell.key.encoder)
        return estimates

    def table(self, records: Sequence[Record], states: Mapping[Key, State]) -> Table:
        return results_table(self.profile, records, states)

    def write_figures(self, records: Sequence[Record]) -> None:
        from wsdmeta.reproduction.wsd.plots import write_plots  # slow to import

        write_comparisons(self.profile, records, self.output)
        write_plots(self.profile, records, self.output)
