"""Run an `annotate` command as a process of its own, on JSONL files."""

import json
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Episode, Example
from wsdmeta.prediction import NO_SENSE

ANNOTATE = (sys.executable, "-m", "wsdmeta_cli", "annotate")
BASELINE = (sys.executable, str(Path(__file__).resolve().parent.parent / "baseline.py"))
OUTPUT = "output.jsonl"
BYTES_IN_MAXRSS = 1 if sys.platform == "darwin" else 1024

Row = dict[str, Any]


@dataclass(frozen=True)
class Answer:
    """What the command said about one query, beside the truth. `sense` is the best taught one."""

    episode: str
    gold: str | None
    sense: str
    confidence: float
    fit: float
    flag: str
    has_sense: bool = True


def answer_queries(command: Sequence[str], episodes: Sequence[Episode]) -> list[Answer]:
    """Run the command once for all the episodes. Each is taught as a word of its own."""
    examples = [example_row(episode.name, use) for episode in episodes for use in episode.support]
    queries = [(episode.name, use) for episode in episodes for use in episode.query]
    Random(0).shuffle(queries)  # so that a row's neighbours give no hint of its sense
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        arguments = write_inputs(folder, [query_row(*query) for query in queries], examples)
        if status := subprocess.run([*command, *arguments]).returncode:
            raise WsdmetaError(f"`{shlex.join(command)}` ended with exit code {status}.")
        output = read_senses(folder)
    return [
        Answer(
            episode,
            use.label,
            _choice(found),
            found["confidence"],
            found["fit"],
            found["flag"],
            found["sense"] != NO_SENSE,
        )
        for (episode, use), (found,) in zip(queries, output, strict=True)
    ]


def _choice(found: Row) -> str:
    return found["runner_up"] if found["sense"] == NO_SENSE else found["sense"]


def query_row(word: str, use: Example) -> Row:
    assert use.span is not None
    start, end = use.span
    return {"word": word, "text": use.text, "start": start, "end": end}


def example_row(word: str, example: Example) -> Row:
    if example.span is None:
        return {"word": word, "sense": example.label, "definition": example.text}
    return query_row(word, example) | {"sense": example.label}


def write_inputs(folder: Path, rows: Iterable[Row], examples: Iterable[Row]) -> list[str]:
    """Write a run's input files, and return the arguments that name them and its output."""
    return [
        write_rows(folder / "input.jsonl", rows),
        "--examples",
        write_rows(folder / "examples.jsonl", examples),
        "--output",
        str(folder / OUTPUT),
    ]


def read_senses(folder: Path) -> list[list[Row]]:
    """The `senses` of each row of a run's output."""
    with (folder / OUTPUT).open(encoding="utf-8") as lines:
        return [json.loads(line)["senses"] for line in lines]


def write_rows(path: Path, rows: Iterable[Row]) -> str:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return str(path)
