"""The training files of GLUE and SNLI: tab-separated, with no quoting."""

import warnings
from collections.abc import Iterator
from pathlib import Path

from wsdmeta.datasets.locations import data_folder
from wsdmeta.datasets.tasks import Task
from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted, where
from wsdmeta.example import Example

# The label's column, then the texts'. Their positions differ between releases.
COLUMNS = {
    "CoLA": ("label", "sentence"),
    "SST-2": ("label", "sentence"),
    "MRPC": ("Quality", "#1 String", "#2 String"),
    "QQP": ("is_duplicate", "question1", "question2"),
    "MNLI": ("gold_label", "sentence1", "sentence2"),
    "QNLI": ("label", "question", "sentence"),
    "RTE": ("label", "sentence1", "sentence2"),
    "SNLI": ("gold_label", "sentence1", "sentence2"),
}
COLA_HEADER = ["source", "label", "mark", "sentence"]
LABELS = ("0", "1", "entailment", "not_entailment", "neutral", "contradiction")
NO_CONSENSUS = "-"
REMEDY = "Get the task from gluebenchmark.com, and unpack it as glue/TASK/train.tsv under --data."
MRPC_REMEDY = (
    "Get the Microsoft Research Paraphrase Corpus from Microsoft, since GLUE does not host it, and "
    "save its msr_paraphrase_train.txt as glue/MRPC/train.tsv under --data."
)


def glue_file(name: str, data: Path | None) -> Path:
    return data_folder(data) / "glue" / name / "train.tsv"


def read_glue(name: str, data: Path | None) -> Task:
    path = glue_file(name, data)
    try:
        examples = list(_examples(name, path))
    except OSError as error:
        remedy = MRPC_REMEDY if name == "MRPC" else REMEDY
        raise WsdmetaError(f"cannot read it: {error.strerror}.", remedy, path) from error
    if not examples:
        raise WsdmetaError("it has no examples.", REMEDY, path)
    return Task(name, examples)


def _examples(name: str, path: Path) -> Iterator[Example]:
    broken = []
    with path.open("rb") as file:
        rows = ((n, _cells(line, path, n)) for n, line in enumerate(file, 1) if line.strip())
        if name == "CoLA":  # its file has no header line
            header = COLA_HEADER
        else:
            _, header = next(rows, (0, list(COLUMNS[name])))
        if lacking := [column for column in COLUMNS[name] if column not in header]:
            raise WsdmetaError(f"no column is headed {quoted(lacking[0])}.", REMEDY, where(path, 1))
        places = [header.index(column) for column in COLUMNS[name]]
        for number, cells in rows:
            if name == "SNLI" and header[-1] == "gold_label" and len(cells) > len(header):
                del cells[len(header) - 1 : -1]  # further annotators' labels, which have no heading
            if len(cells) != len(header):
                broken.append(number)
                continue
            label, *texts = (cells[i] for i in places)
            if label.strip() in LABELS:
                yield Example(texts[0], None, label.strip(), *texts[1:])
            elif label != NO_CONSENSUS:
                broken.append(number)
    if broken:  # the official QQP has some, where a question holds a line break
        cause = f"skipped {len(broken):,} rows from here on that lack a column or a known label."
        warnings.warn(f"{where(path, broken[0])}: {cause}", WsdmetaWarning, stacklevel=1)


def _cells(line: bytes, path: Path, number: int) -> list[str]:
    try:
        return line.decode("utf-8-sig").rstrip("\r\n").split("\t")
    except UnicodeDecodeError as error:
        raise WsdmetaError("this is not UTF-8.", REMEDY, where(path, number)) from error
