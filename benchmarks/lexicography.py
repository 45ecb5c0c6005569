"""How many labels `review`'s order saves, and how well `discover` groups, by simulation.

    python benchmarks/lexicography.py [--part train] [--data DIR]

The gold senses of CoarseWSD-20, and of SemCor's held-out lemmas, stand in for the user.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
from teaching import read_coarse

from wsdmeta.datasets.locations import locate
from wsdmeta.datasets.noad import read_noad
from wsdmeta.datasets.splits import benchmark_split
from wsdmeta.datasets.tagged_sentences import Uses, by_sense, uses_by_word
from wsdmeta.inference.loading import open_model
from wsdmeta.inference.model import Model, Vectors
from wsdmeta.inference.scoring import Senses, unit_vectors
from wsdmeta.lexicography.clustering import group
from wsdmeta.lexicography.reviewing import UnlabelledUses
from wsdmeta.metrics import macro_f1
from wsdmeta.progress import silent

LINES = 200
FEWEST_LINES = 120
DRAWS = 5
STOPS = (0, 5, 10, 15, 20, 25, 30, 40, 50, 60)


def corpora(data: Path | None, part: str) -> Iterator[tuple[str, Uses]]:
    """Each word's senses keep their natural shares."""
    folder = locate(data, "coarsewsd", "coarsewsd/CoarseWSD-20")
    yield "coarse", read_coarse(folder, part, 10**6, Random(0))
    split = benchmark_split(uses_by_word(read_noad(data)))
    yield "semcor", split.validation if part == "train" else split.test


def simulate_review(
    model: Model, vectors: Vectors, gold: list[str], ranked: bool, seed: int
) -> list[float]:
    """F1 on the other half of the lines at each stop, from one example of the two main senses."""
    order = Random(seed).sample(range(len(gold)), len(gold))
    pool, test = order[::2], order[1::2]
    units = unit_vectors(vectors, model.scoring)
    main = Counter(gold[i] for i in pool).most_common(2)
    known = [next(i for i in pool if gold[i] == sense) for sense, _ in main]
    ranker, scores = UnlabelledUses(units[pool]), []
    for answers in range(max(STOPS) + 1):
        known.sort(key=gold.__getitem__)
        labels = [gold[i] for i in known]
        if answers in STOPS:
            senses = Senses(vectors[known], labels, [False] * len(known), model.scoring)
            found = [senses.judge(vectors[i]).sense for i in test]
            scores.append(macro_f1([gold[i] for i in test], found))
        best = np.argsort(-ranker.priorities(units[known], labels)) if ranked else range(len(pool))
        known += [pool[i] for i in best if pool[i] not in known][:1]
    return scores


def purity(groups: list[int], gold: list[str]) -> float:
    """The share of lines that would be right if each group were named for its commonest sense."""
    members = (Counter(s for g, s in zip(groups, gold, strict=True) if g == n) for n in {*groups})
    return sum(max(senses.values()) for senses in members) / len(gold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--part", choices=["train", "test"], default="test")
    parser.add_argument("--data", type=Path)
    options = parser.parse_args()
    model = open_model(options.model, None, silent)
    for name, uses in corpora(options.data, options.part):
        curves: dict[bool, list[list[float]]] = {True: [], False: []}
        grouped = []
        for examples in uses.values():
            lines = Random(0).sample(examples, min(LINES, len(examples)))
            if len(lines) < FEWEST_LINES or max(map(len, by_sense(lines))) > 0.9 * len(lines):
                continue
            vectors, gold = model.embed(lines), [str(line.label) for line in lines]
            for ranked, curve in curves.items():
                curve += [
                    simulate_review(model, vectors, gold, ranked, seed) for seed in range(DRAWS)
                ]
            groups = group(unit_vectors(vectors, model.scoring), None).tolist()
            shuffled = Random(0).sample(groups, len(groups))
            grouped.append((purity(groups, gold), purity(shuffled, gold), len({*groups})))
        means = (round(fmean(column), 3) for column in zip(*grouped, strict=True))
        figures = dict(zip(("purity", "purity_by_chance", "groups"), means, strict=True))
        for ranked, curve in curves.items():
            f1 = dict(zip(STOPS, np.mean(curve, 0).round(3).tolist(), strict=True))
            figures["review_f1" if ranked else "random_f1"] = f1
        print(json.dumps({"corpus": name, "words": len(grouped), **figures}), flush=True)


if __name__ == "__main__":
    main()
