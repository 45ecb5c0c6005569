"""LEOPARD's few-shot tasks (Bansal et al. 2020): ten samples for each k, and a test file."""

import json
from contextlib import suppress
from pathlib import Path

import msgspec

from wsdmeta.datasets.locations import data_folder
from wsdmeta.datasets.tasks import Task
from wsdmeta.errors import WsdmetaError, where
from wsdmeta.example import Example

SWAPPED = {"positive": "negative", "negative": "positive"}
REMEDY = "Run `wsdmeta data fetch leopard`, or give --data a folder that has it."


class Unavailable(WsdmetaError):
    """A file is missing or empty, as some of the published ones are."""


class _Record(msgspec.Struct):
    sentence1: str
    label: str | int
    sentence2: str | None = None


def task_file(data: Path | None, task: str, part: str) -> Path:
    """The path of one of a task's files. `part` is `eval`, or `train_SAMPLE_K`."""
    prefix = "conll_c" if task == "conll" else task
    return data_folder(data) / "leopard" / task / f"{prefix}_{part}.json"


def read_part(data: Path | None, task: str, part: str) -> list[Example]:
    """The examples in one of a task's files.

    The sentiment tasks' files call praise "negative"; the names are put right here.
    """
    path = task_file(data, task, part)
    try:
        values = json.loads(path.read_bytes().strip() or b"[]")
        records = msgspec.convert(values, list[_Record])
    except FileNotFoundError as error:
        raise Unavailable("this file is missing.", REMEDY, path) from error
    except OSError as error:
        raise WsdmetaError(f"cannot read it: {error.strerror}.", REMEDY, path) from error
    except (ValueError, RecursionError) as error:
        cause = f"this is not a list of records with sentence1 and label: {error}."
        raise WsdmetaError(cause, REMEDY, where(path, getattr(error, "lineno", None))) from error
    if not records:
        raise Unavailable("this file is empty.", REMEDY, path)
    names = SWAPPED if task.startswith("sentiment_") else {}
    examples = []
    for record in records:
        label = names.get(str(record.label), str(record.label))
        examples.append(Example(record.sentence1, None, label, record.sentence2 or None))
    return examples


def training_pool(data: Path | None, task: str) -> Task:
    """All of a task's training samples together, and nothing from its test file."""
    paths = sorted(task_file(data, task, "").parent.glob("*_train_*.json"))
    if not paths:
        raise Unavailable("this file is missing.", REMEDY, task_file(data, task, "train_0_4"))
    examples = []
    for path in paths:
        with suppress(Unavailable):
            examples += read_part(data, task, path.stem[path.stem.index("train_") :])
    return Task(task, examples)
