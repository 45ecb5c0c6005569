"""Time `default` beside the frozen BERT of baseline.py. Run it on an idle machine.

    python benchmarks/speed.py
    python benchmarks/speed.py --only cold throughput --beside other-model --no-baseline
    python benchmarks/speed.py --command 'other-venv/bin/wsdmeta annotate --no-cache' --runs 3

It needs the corpus semcor-noad and the `train` extra, and runs on Linux and macOS.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import rates
from scorer.running import (
    ANNOTATE,
    BASELINE,
    BYTES_IN_MAXRSS,
    Row,
    example_row,
    query_row,
    read_senses,
    write_inputs,
)

from wsdmeta.datasets.noad import read_noad
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example

ROWS = 2000
WORDS = 20
EXAMPLES_A_WORD = 8
COLD_RUNS = 5
COLD_EXAMPLES = 4
RECHECKED_ROWS = 700
CACHE_COPIES = 10
PARAGRAPH_ROWS = 1000
NEIGHBOURS = 5
"""The sentences on each side of a use in a paragraph, which nearly always fill its window."""
UNCACHED = (*ANNOTATE, "--no-cache")

Figure = tuple[str, str]


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    megabytes: float
    answers: list[list[Row]]


@dataclass(frozen=True)
class Bench:
    """The workload, a scratch folder, and the commands to compare `default` with, by name."""

    examples: list[Row]
    rows: list[Row]
    folder: Path
    others: dict[str, Sequence[str]]
    runs: int

    def compare(self, rows: list[Row], examples: list[Row], runs: int) -> dict[str, Run]:
        """Each command's median run. They take turns, since a machine's speed drifts."""
        commands = {"default": UNCACHED, **self.others}
        for command in self.others.values():
            self.run(command, rows[:1], examples)  # a first use may prepare the model
        found = defaultdict(list)
        for _ in range(runs):
            for name, command in commands.items():
                found[name].append(self.run(command, rows, examples))
        return {name: sorted(own)[runs // 2] for name, own in found.items()}

    def run(self, command: Sequence[str], rows: list[Row], examples: list[Row]) -> Run:
        """Time a whole process, from its start to its exit."""
        arguments = write_inputs(self.folder, rows, examples)
        environment = os.environ | {"WSDMETA_CACHE": str(self.folder / "cache")}
        log = self.folder / "log"
        with log.open("w") as stderr:
            began = time.perf_counter()
            process = subprocess.Popen([*command, *arguments], env=environment, stderr=stderr)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
        if status:
            sys.exit(log.read_text())
        return Run(seconds, usage.ru_maxrss * BYTES_IN_MAXRSS / 1e6, read_senses(self.folder))


def workload(data: Path | None) -> tuple[list[Row], list[Row]]:
    """Examples and rows for the commonest words. Each is a sentence of its own, with one target."""
    counts = Counter(tag.lemma for sentence in read_noad(data) for tag in sentence.tags)
    words = {word for word, _ in counts.most_common(WORDS)}
    rng = Random(0)
    uses = {}
    for sentence in read_noad(data):
        if tags := [tag for tag in sentence.tags if tag.lemma in words]:
            tag = rng.choice(tags)
            uses[sentence.text] = (tag.lemma, Example(sentence.text, tag.span, tag.sense))
    examples = []
    rows = []
    seen = Counter[str]()
    for word, use in rng.sample(list(uses.values()), len(uses)):
        seen[word] += 1
        if seen[word] <= EXAMPLES_A_WORD:
            examples.append(example_row(word, use))
        else:
            rows.append(query_row(word, use))
    return examples, rows[:ROWS]


def cold(bench: Bench) -> Iterator[Figure]:
    """The median time for one row and a few examples."""
    row = bench.rows[0]
    examples = [example for example in bench.examples if example["word"] == row["word"]]
    runs = bench.compare([row], examples[:COLD_EXAMPLES], COLD_RUNS * bench.runs)
    return _figures("cold start", runs)


def throughput(bench: Bench) -> Iterator[Figure]:
    """Time and peak memory for all the rows, and whether the answers depend on their batches."""
    runs = bench.compare(bench.rows, bench.examples, bench.runs)
    yield from _figures(f"{len(bench.rows):,} rows", runs)
    ours = runs["default"]
    chosen = Random(0).sample(range(len(bench.rows)), min(RECHECKED_ROWS, len(bench.rows)))
    rows = [bench.rows[index] for index in chosen]
    again = bench.run([*UNCACHED, "--threads", "1"], rows, bench.examples)
    pairs = zip(chosen, again.answers, strict=True)
    changed = sum(ours.answers[index] != answer for index, answer in pairs)
    yield "answers changed by other neighbours and threads", f"{changed} of {len(chosen)}"


def paragraphs(bench: Bench, data: Path | None) -> Iterator[Figure]:
    """Some of the same uses, each among the sentences that surround it in SemCor."""
    texts = [sentence.text for sentence in read_noad(data)]
    place_of = {text: place for place, text in enumerate(texts)}
    rows = []
    for row in bench.rows[:PARAGRAPH_ROWS]:
        place = place_of[row["text"]]
        before = " ".join(texts[max(0, place - NEIGHBOURS) : place])
        text = " ".join(texts[place : place + 1 + NEIGHBOURS])
        rows.append(_prefixed(row | {"text": text}, f"{before} "))
    return _figures(f"{len(rows):,} paragraphs", bench.compare(rows, bench.examples, bench.runs))


def cache(bench: Bench) -> Iterator[Figure]:
    """Many rows with the cache on, and the same again after an example is added."""
    rows = [_prefixed(row, f"{copy}. ") for copy in range(CACHE_COPIES) for row in bench.rows]
    first = bench.run(ANNOTATE, rows, bench.examples[1:])
    second = bench.run(ANNOTATE, rows, bench.examples)
    ratio = first.seconds / second.seconds
    yield f"{len(rows):,} rows", _cost(first)
    yield "again, with one more example", f"{second.seconds:.1f} s: {ratio:.1f} times faster"


def _prefixed(row: Row, prefix: str) -> Row:
    """The row with more text before the same target."""
    shifted = {"start": row["start"] + len(prefix), "end": row["end"] + len(prefix)}
    return row | shifted | {"text": prefix + row["text"]}


def _figures(title: str, runs: dict[str, Run]) -> Iterator[Figure]:
    for name, run in runs.items():
        ratio = f": {run.seconds / runs['default'].seconds:.2f} times as long"
        yield f"{title}, {name}", _cost(run) + ("" if name == "default" else ratio)


def _cost(run: Run) -> str:
    return f"{run.seconds:.2f} s, {run.megabytes:.0f} MB"


def main() -> None:
    parts: dict[str, Callable[[Bench], Iterator[Figure]]] = {
        "cold": cold,
        "throughput": throughput,
        "paragraphs": lambda bench: paragraphs(bench, options.data),
        "cache": cache,
        # These grow this process, so they come last: a child's peak memory is never under ours.
        "int8": lambda bench: rates.int8_rate(bench.rows),
        "finder": lambda bench: rates.finder_rate(options.data),
        "training": lambda bench: rates.training_rate(options.data, bench.folder),
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, help="by default, where `wsdmeta data fetch` saves")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--beside", metavar="MODEL", help="also time this model folder or name")
    parser.add_argument("--command", help="also time this annotate command, such as a release's")
    parser.add_argument("--runs", type=int, default=1, help="give the median of so many")
    parser.add_argument("--no-baseline", action="store_true", help="do not time frozen BERT")
    options = parser.parse_args()
    others: dict[str, Sequence[str]] = {}
    if options.beside:
        others[f"--model {options.beside}"] = [*UNCACHED, "--model", options.beside]
    if options.command:
        others["the other command"] = shlex.split(options.command)
    if not options.no_baseline:
        others["frozen BERT"] = BASELINE
    examples, rows = workload(options.data)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(examples, rows, Path(folder), others, options.runs)
        for name, part in parts.items():
            if name in options.only:
                for title, figure in part(bench):
                    print(f"{title:49} {figure}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except WsdmetaError as error:
        sys.exit(f"error: {error}")
