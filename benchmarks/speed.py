"""Speed and memory, beside a baseline that is run in the same way. Run it on an idle machine.

    python benchmarks/speed.py [--data DIR] [--baseline baseline.py] [--only PART ...]

It needs the corpus semcor-noad and the `train` extra, and runs on Linux and macOS. The baseline is
any script that takes the arguments of `wsdmeta annotate`; docs/results.md describes ours.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median

from wsdmeta.datasets.noad import read_noad

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
ROWS, WORDS, EXAMPLES_A_WORD, COLD_RUNS = 2000, 20, 8, 5
Row = dict[str, object]
Figure = tuple[str, str]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    answers: list[object]


class Bench:
    def __init__(self, folder: Path, data: Path | None, baseline: Path) -> None:
        self.folder, self.data, self.baseline = folder, data, baseline
        self.examples, self.rows = workload(data)

    def file(self, name: str, rows: Iterable[Row]) -> str:
        (self.folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return str(self.folder / name)

    def run(self, command: list[str], rows: list[Row], examples: list[Row]) -> Run:
        """As a whole process."""
        output = self.folder / "out.jsonl"
        files = [self.file("in.jsonl", rows), "--examples", self.file("examples.jsonl", examples)]
        environment = os.environ | {"WSDMETA_CACHE": str(self.folder / "cache")}
        began = time.perf_counter()
        with (self.folder / "log").open("w") as log:
            process = subprocess.Popen(
                [*command, *files, "--output", output], env=environment, stderr=log
            )
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        if status:
            sys.exit((self.folder / "log").read_text())
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        with output.open(encoding="utf-8") as lines:
            return Run(seconds, peak, [json.loads(line)["senses"] for line in lines])

    def ours(self, rows: list[Row], *options: str, examples: list[Row] | None = None) -> Run:
        command = [sys.executable, "-m", "wsdmeta_cli", "annotate", *options]
        return self.run(command, rows, examples or self.examples)

    def theirs(self, rows: list[Row], examples: list[Row] | None = None) -> Run:
        return self.run([sys.executable, str(self.baseline)], rows, examples or self.examples)


def workload(data: Path | None) -> tuple[list[Row], list[Row]]:
    """Examples and rows for the commonest words. Each is a sentence of its own, with one target."""
    counts = Counter(tag.lemma for sentence in read_noad(data) for tag in sentence.tags)
    words, rng = {word for word, _ in counts.most_common(WORDS)}, Random(0)
    uses: dict[str, Row] = {}
    for sentence in read_noad(data):
        if tags := [tag for tag in sentence.tags if tag.lemma in words]:
            tag = rng.choice(tags)
            uses[sentence.text] = {"word": tag.lemma, "sense": tag.sense, "text": sentence.text}
            uses[sentence.text] |= {"start": tag.span[0], "end": tag.span[1]}
    examples, rows, taught = [], [], Counter[object]()
    for use in rng.sample(list(uses.values()), len(uses)):
        taught[use["word"]] += 1
        if taught[use["word"]] <= EXAMPLES_A_WORD:
            examples.append(use)
        else:
            rows.append({name: value for name, value in use.items() if name != "sense"})
    return examples, rows[:ROWS]


def cold(bench: Bench) -> Iterator[Figure]:
    """One row, and four examples."""
    row = bench.rows[:1]
    few = [example for example in bench.examples if example["word"] == row[0]["word"]][:4]
    ours = median(bench.ours(row, "--no-cache", examples=few).seconds for _ in range(COLD_RUNS))
    theirs = median(bench.theirs(row, few).seconds for _ in range(3))
    yield "cold start", f"{ours:.2f} s against {theirs:.2f} s: {theirs / ours:.1f} times faster"


def throughput(bench: Bench) -> Iterator[Figure]:
    ours, theirs = bench.ours(bench.rows, "--no-cache"), bench.theirs(bench.rows)
    ratio = theirs.seconds / ours.seconds
    times = f"{ours.seconds:.1f} s against {theirs.seconds:.1f} s: {ratio:.1f} times faster"
    yield f"{len(bench.rows):,} rows", times
    yield "peak memory", f"{ours.megabytes:.0f} MB against {theirs.megabytes:.0f} MB"
    chosen = Random(0).sample(range(len(bench.rows)), 700)
    again = bench.ours([bench.rows[i] for i in chosen], "--no-cache", "--threads", "1")
    changed = sum(
        ours.answers[i] != answer for i, answer in zip(chosen, again.answers, strict=True)
    )
    yield "answers changed by other neighbours and threads", f"{changed} of {len(chosen)}"


def cache(bench: Bench) -> Iterator[Figure]:
    """Ten times the rows, each numbered so that it is new, and again after an example is added."""
    rows = [
        row | {"text": f"{n}. {row['text']}"} | {s: int(str(row[s])) + 3 for s in ("start", "end")}
        for n in range(10)
        for row in bench.rows
    ]
    first = bench.ours(rows, examples=bench.examples[1:])
    second = bench.ours(rows)
    ratio = first.seconds / second.seconds
    yield f"{len(rows):,} rows", f"{first.seconds:.1f} s, {first.megabytes:.0f} MB"
    yield "again, with one more example", f"{second.seconds:.1f} s: {ratio:.1f} times faster"


def main() -> None:
    import rates  # beside this file

    parts: dict[str, Callable[[Bench], Iterator[Figure]]] = {
        "cold": cold,
        "throughput": throughput,
        "cache": cache,
        # These come last: a child's peak memory is never under its parent's.
        "int8": lambda bench: rates.int8_rate(bench.rows),
        "finder": lambda bench: rates.finder_rate(bench.data),
        "training": lambda bench: rates.training_rate(bench.data, bench.folder),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED / "data" if SHARED.is_dir() else None)
    parser.add_argument("--baseline", type=Path, default=SHARED / "benchmark" / "baseline.py")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    if {"cold", "throughput"} & {*options.only} and not options.baseline.is_file():
        parser.error(f"there is no {options.baseline}. Give --baseline, or --only other parts.")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.data, options.baseline)
        for part in (part for name, part in parts.items() if name in options.only):
            for name, figure in part(bench):
                print(f"{name:50}{figure}", flush=True)


if __name__ == "__main__":
    main()
