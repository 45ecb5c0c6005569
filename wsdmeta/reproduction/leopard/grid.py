"""One cell adapts a method to one sample of a task, and scores it on the task's test file."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from wsdmeta.encoders.devices import bfloat16_mode, has_bfloat16
from wsdmeta.progress import Report
from wsdmeta.reproduction import standins
from wsdmeta.reproduction.grid import Grid, Status
from wsdmeta.reproduction.leopard.cells import Cell, Choice, Key, Record, cells
from wsdmeta.reproduction.leopard.differences import write_differences
from wsdmeta.reproduction.leopard.files import TaskFiles, parts_of
from wsdmeta.reproduction.leopard.models import SharedModels
from wsdmeta.reproduction.leopard.profile import LeopardProfile
from wsdmeta.reproduction.leopard.tables import results_table
from wsdmeta.reproduction.outcomes import State, TaskOutcome
from wsdmeta.reproduction.records import portable_base, write_predictions
from wsdmeta.reproduction.tables import Table

TEST_BATCH = 256


class LeopardGrid(Grid[LeopardProfile, Cell, Record, TaskOutcome]):
    record_type = Record

    def __init__(
        self, profile: LeopardProfile, choice: Choice, output: Path, data: Path | None
    ) -> None:
        if profile.standins:
            bases = standins.paths(output, profile.name, real_weights_given=bool(choice.base))
            choice = replace(choice, base=bases["bert"])
        super().__init__(profile, list(cells(profile, choice)), output, data)
        self._files = TaskFiles(data, profile.test_examples)
        self._models = SharedModels(output, data)

    def changed(self, cell: Cell, record: Record) -> str | None:
        if record.settings_sha256 == cell.digest(self.profile):
            return None
        return f"other settings, or another encoder than {record.encoder}"

    def runnable(self, cell: Cell) -> bool:
        return not self._files.unavailable(cell.key)

    def require_data(self) -> None:
        """If there is nothing to run and nothing to report, raise the error of a missing file."""
        if not any(map(self.runnable, self.cells)) and not self.results.read():
            self._files.test(self.cells[0].key)
            self._files.support(self.cells[0].key)

    def prepare(self, missing: list[Cell], report: Report) -> list[Cell]:
        if self.profile.standins:
            self.create_output()
            one_for_each_sample = {(c.key.task, c.key.k, c.key.sample): c.key for c in missing}
            supports = map(self._files.support, one_for_each_sample.values())
            standins.write(self.output, (x.text for support in supports for x in support))
        # Each model's first cell goes first, so that several workers train several models.
        firsts = {cell.model: cell for cell in reversed(missing)}
        return sorted(missing, key=lambda cell: firsts[cell.model] is not cell)

    def run_cell(self, cell: Cell, report: Report) -> Record:
        support = self._files.support(cell.key)
        test = self._files.test(cell.key)
        method = self._models.method_for(cell, self.device, report)
        began = time.perf_counter()
        report("Adapting", 0, None)
        predicted = []
        low_precision = self.profile.test_in_bfloat16 and has_bfloat16(method.device)
        with bfloat16_mode(method.device, low_precision):
            classifier = method.adapt(support)
            for first in range(0, len(test), TEST_BATCH):
                report("Testing", first, len(test))
                predicted += classifier.predict(test[first : first + TEST_BATCH])
        pairs = zip(test, predicted, strict=True)
        rows = [{"gold": example.label, "predicted": label} for example, label in pairs]
        write_predictions(self.output, cell.key, rows)
        return Record(
            **cell.key._asdict(),
            accuracy=round(fmean(row["gold"] == row["predicted"] for row in rows), 5),
            encoder=portable_base(cell.recipe.encoder.base),
            profile=self.profile.name,
            test_examples=len(test),
            settings_sha256=cell.digest(self.profile),
            seconds=round(time.perf_counter() - began, 1),
        )

    def cell_outcome(self, cell: Cell, record: Record | None, status: Status) -> TaskOutcome:
        accuracy = record.accuracy if record else None
        return TaskOutcome(*cell.key, status.state, accuracy, status.error)

    def table(self, records: Sequence[Record], states: Mapping[Key, State]) -> Table:
        table = results_table(self.profile, records, states)
        used = {part for record in records for part in parts_of(record.key)}
        lacking = {self._files.unavailable(key) for key in states if states[key] == "not run"}
        skipped = sorted(part for part in lacking if part and part not in used)
        return Table(table.rows, [*table.notes, *map(self._files.why_skipped, skipped)])

    def write_figures(self, records: Sequence[Record]) -> None:
        from wsdmeta.reproduction.leopard.plots import write_ablation, write_plot  # slow to import

        write_differences(self.profile, records, self.output)
        write_plot(self.profile, records, self.output)
        write_ablation(self.profile, records, self.output)
