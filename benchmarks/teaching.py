"""How the way of teaching affects F1 and calibration, on words that no shipped model trained on.

    python benchmarks/teaching.py [--model accurate] [--data DIR]

It needs the corpora semcor, wordnet and coarsewsd, and prints one JSON object for each way.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from scorer.corpora import HOMONYMS

import wsdmeta
from wsdmeta.datasets.locations import locate
from wsdmeta.datasets.semcor import read_semcor
from wsdmeta.datasets.splits import benchmark_split
from wsdmeta.datasets.tagged_sentences import Uses, by_sense, uses_by_word
from wsdmeta.datasets.wordnet import read_wordnet
from wsdmeta.example import Example

Rows = list[dict[str, object]]
Trial = tuple[str, Rows, Rows]
"""A way of teaching, its examples and its gold uses."""

WORDS = 150
SENSES = 4
QUERIES = 2
DRAWS = 5
HOMONYM_SHOTS = (1, 3, 10, 30)
HOMONYM_QUERIES = 40


def rows(word: str, examples: list[Example]) -> Rows:
    return [
        {"word": word, "sense": x.label, "text": x.text, "start": x.span[0], "end": x.span[1]}
        for x in examples
        if x.span
    ]


def definition_trials(data: Path | None, rng: Random) -> Iterator[Trial]:
    """The test lemmas' commonest WordNet senses in SemCor."""
    definitions = {d.label: d for ds in read_wordnet(data).definitions.values() for d in ds}
    words = {}
    for word, uses in benchmark_split(uses_by_word(read_semcor(data))).test.items():
        groups = [p for p in by_sense(uses) if len(p) >= 3 + QUERIES and p[0].label in definitions]
        if len(groups) > 1:
            words[word] = [rng.sample(p, len(p)) for p in sorted(groups, key=len)[-SENSES:]]
    senses = [(word, group) for word in rng.sample(list(words), WORDS) for group in words[word]]
    gold = [row for word, group in senses for row in rows(word, group[-QUERIES:])]
    defined: Rows = [
        {"word": word, "sense": d.label, "definition": d.text.partition(": ")[2]}
        for word, group in senses
        for d in [definitions[group[0].label]]
    ]
    yield "semcor: definition", defined, gold
    for shots in (1, 3):
        taught = [row for word, group in senses for row in rows(word, group[:shots])]
        yield f"semcor: {shots} a sense", taught, gold
        yield f"semcor: definition and {shots} a sense", taught + defined, gold


def read_coarse(folder: Path, part: str, most: int, rng: Random) -> Uses:
    uses: Uses = {}
    for word in HOMONYMS:
        path = folder / word / f"{part}.data.txt"
        lines = path.read_text(encoding="utf-8").rstrip("\n").split("\n")
        senses = path.with_name(f"{part}.gold.txt").read_text().split()
        examples = {}
        for line, sense in zip(lines, senses, strict=True):
            index, *tokens = line.split()
            text, start = " ".join(tokens), sum(len(token) + 1 for token in tokens[: int(index)])
            examples[text] = Example(text, (start, start + len(tokens[int(index)])), sense)
        groups = by_sense(examples.values())
        uses[word] = [x for p in groups for x in rng.sample(p, min(most, len(p)))]
    return uses


def homonym_trials(data: Path | None, rng: Random) -> Iterator[Trial]:
    """CoarseWSD-20, taught from its training part. Unbalanced: each sense has any of the counts."""
    folder = locate(data, "coarsewsd", "coarsewsd/CoarseWSD-20")
    train = read_coarse(folder, "train", max(HOMONYM_SHOTS), rng)
    test = read_coarse(folder, "test", HOMONYM_QUERIES, rng)
    draws = [(word, f"{word}#{draw}") for word in train for draw in range(DRAWS)]
    gold = [row for word, key in draws for row in rows(key, test[word])]
    ways = {f"{shots} a sense": (shots,) for shots in HOMONYM_SHOTS} | {"unbalanced": HOMONYM_SHOTS}
    for name, counts in ways.items():
        taught = [
            row
            for word, key in draws
            for group in by_sense(train[word])
            for row in rows(key, rng.sample(group, min(len(group), rng.choice(counts))))
        ]
        yield f"coarse: {name}", taught, gold


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--data", type=Path)
    options = parser.parse_args()
    wsd = wsdmeta.Disambiguator.load(options.model)
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "examples.jsonl"), Path(folder, "gold.jsonl")
        for trials in (definition_trials, homonym_trials):
            for name, *files in trials(options.data, Random(0)):
                for path, content in zip(paths, files, strict=True):
                    path.write_text("".join(json.dumps(row) + "\n" for row in content))
                for word in wsd.senses:
                    wsd.forget(word)
                wsd.teach_file(paths[0])
                score = wsd.evaluate(paths[1])
                figures = {
                    n: round(getattr(score, n), 3) for n in ("uses", "f1", "ece", "false_none")
                }
                print(json.dumps({"suite": "teaching", "taught": name, **figures}), flush=True)


if __name__ == "__main__":
    main()
