"""One cell adapts a method to one sample of a task, and scores it on the task's test file."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from statistics import fmean

import msgspec

from wsdmeta.datasets.leopard import Unavailable, read_part, task_file
from wsdmeta.encoders.devices import choose_device
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.methods.base import Method
from wsdmeta.progress import Report
from wsdmeta.reproduction import standins
from wsdmeta.reproduction.grid import Grid, Reproduction, State
from wsdmeta.reproduction.leopard.cells import Cell, Choice, Key, Record, cells
from wsdmeta.reproduction.leopard.models import ready_method
from wsdmeta.reproduction.leopard.tables import average_curves, results_table
from wsdmeta.reproduction.profile import Profile
from wsdmeta.reproduction.records import portable_base
from wsdmeta.reproduction.tables import Table
from wsdmeta.system.files import write_text

TEST_BATCH = 256


@dataclass(frozen=True)
class TaskOutcome:
    """`state` is `not run` for want of data, and `running` in another process."""

    task: str
    method: str
    k: int
    sample: int
    state: State
    accuracy: float | None
    error: str | None


class LeopardGrid(Grid[Cell, Record]):
    def __init__(self, profile: Profile, choice: Choice, output: Path, data: Path | None) -> None:
        if profile.standins:
            bases = standins.paths(output, profile.name, real_weights_given=bool(choice.base))
            choice = replace(choice, base=bases["bert"])
        self._faults: dict[tuple[str, str], str | None] = {}
        self._live: tuple[tuple[str, bytes], Method] | None = None
        self._unready: dict[str, Exception] = {}
        super().__init__(profile, list(cells(profile, choice)), Record, output, data)

    def changed(self, cell: Cell, record: Record) -> str | None:
        same = record.settings_sha256 == cell.digest(self.profile.test_examples)
        return None if same else f"other settings, or another encoder than {record.encoder}"

    def runnable(self, cell: Cell) -> bool:
        return not (self._fault(cell.key.task, "eval") or self._fault(*_sample(cell.key)))

    def _fault(self, task: str, part: str) -> str | None:
        """A damaged file is no reason to skip: its cells fail, and say why."""
        if (task, part) not in self._faults:
            self._faults[task, part] = None
            try:
                read_part(self.data, task, part)
            except Unavailable as error:
                name = task_file(self.data, task, part).name
                self._faults[task, part] = f"Skipped {task}/{name}: {error.cause}"
            except WsdmetaError:
                pass
        return self._faults[task, part]

    def require_data(self) -> None:
        if not any(map(self.runnable, self.cells)) and not self.results.read():
            read_part(self.data, self.cells[0].key.task, "eval")
            read_part(self.data, *_sample(self.cells[0].key))

    def prepare(self, missing: list[Cell], report: Report) -> list[Cell]:
        if self.profile.standins:
            self.begin()
            parts = (_sample(cell.key) for cell in missing)
            texts = (x.text for part in dict.fromkeys(parts) for x in read_part(self.data, *part))
            standins.write(self.output, texts)
        # Each model's first cell goes first, so that several workers train several models.
        firsts = {cell.model: cell for cell in reversed(missing)}
        return sorted(missing, key=lambda cell: firsts[cell.model] is not cell)

    def run_cell(self, cell: Cell, report: Report) -> Record:
        support = read_part(self.data, *_sample(cell.key))
        test = _test_set(self.data, cell.key.task, self.profile.test_examples)
        method, began = self._method(cell, report), time.perf_counter()
        report("Adapting", 0, None)
        classifier, predicted = method.adapt(support), []
        for first in range(0, len(test), TEST_BATCH):
            report("Testing", first, len(test))
            predicted += classifier.predict(test[first : first + TEST_BATCH])
        pairs = [(x.label, label) for x, label in zip(test, predicted, strict=True)]
        lines = (json.dumps({"gold": gold, "predicted": label}) + "\n" for gold, label in pairs)
        write_text(self.output / "predictions" / f"{cell.key}.jsonl", "".join(lines))
        return Record(
            **cell.key._asdict(),
            accuracy=round(fmean(gold == label for gold, label in pairs), 5),
            encoder=portable_base(cell.recipe.encoder.base),
            profile=self.profile.name,
            test_examples=len(test),
            settings_sha256=cell.digest(self.profile.test_examples),
            seconds=round(time.perf_counter() - began, 1),
        )

    def _method(self, cell: Cell, report: Report) -> Method:
        """A model that failed to train is not tried again for each of its cells."""
        if cell.model in self._unready:
            raise self._unready[cell.model]
        wanted = cell.model, msgspec.json.encode(cell.recipe.method)
        if not self._live or self._live[0] != wanted:
            if self._live:
                self._live[1].encoder.cache.close()
            self._live, device = None, choose_device(self.device)
            try:
                self._live = wanted, ready_method(cell, self.output, self.data, device, report)
            except Exception as error:
                self._unready[cell.model] = error
                raise
        return self._live[1]

    def table(self, records: Sequence[Record]) -> Table:
        states = {cell.key: self.state(cell)[0] for cell in self.cells}
        table = results_table(self.profile, records, states)
        lacking = {(key.task, "eval") for key in states} | {_sample(key) for key in states}
        done = {(r.task, "eval") for r in records} | {_sample(r.key) for r in records}
        skipped = filter(None, (self._faults.get(part) for part in sorted(lacking - done)))
        return Table(table.rows, [*table.notes, *skipped])

    def write_figures(self, records: Sequence[Record]) -> None:
        from wsdmeta.reproduction.plots import plot  # slow to import

        if curves := average_curves(self.profile, records):
            labels = "examples of each class", "accuracy"
            plot(curves, self.profile, *labels, self.output / "accuracy-by-k.png")

    def outcome(self) -> Reproduction[TaskOutcome]:
        records, outcomes = self.results.read(), []
        for cell in self.cells:
            record, (state, error) = records.get(cell.key), self.state(cell)
            accuracy = record.accuracy if record else None
            outcomes.append(TaskOutcome(*cell.key, "done" if record else state, accuracy, error))
        table = self.table(list(records.values()))
        return Reproduction(outcomes, table.rows, table.notes)


def _sample(key: Key) -> tuple[str, str]:
    return key.task, f"train_{key.sample}_{key.k}"


def _test_set(data: Path | None, task: str, most: int | None) -> list[Example]:
    """The same part for every cell, in the file's order."""
    examples = read_part(data, task, "eval")
    rows = Random(0).sample(range(len(examples)), min(most or len(examples), len(examples)))
    return [examples[row] for row in sorted(rows)]
