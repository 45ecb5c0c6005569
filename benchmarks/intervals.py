"""Whether the intervals and tests of `stats` keep their promises, by simulation.

    python benchmarks/intervals.py [--part train] [--data DIR]

Each trial makes a corpus of real uses of one word, with the model's real answers, and draws an
audit from it. The gold senses stand in for the user. Each group has its own rate of errors, and in
half the trials its own shares. Its uses come in documents, each of which leans to some senses.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
from lexicography import corpora

from wsdmeta.datasets.tagged_sentences import Uses, by_sense
from wsdmeta.inference.loading import open_model
from wsdmeta.inference.model import Model
from wsdmeta.inference.scoring import Senses
from wsdmeta.lexicography.auditing import chances
from wsdmeta.lexicography.statistics.comparisons import Clustering, compare
from wsdmeta.lexicography.statistics.intervals import Check, Estimates, estimate
from wsdmeta.prediction import NONE_BELOW
from wsdmeta.progress import silent

MOST_WORDS = 13  # of each corpus
LINES = 200  # of each word
FEWEST_LINES = 150
SHOTS = 3
TEACHINGS = 5
TRIALS = 10  # for each teaching
CORPUS_USES = 1000
DOCUMENT_USES = 8  # on average
DESIGNS = ((4, 60), (24, 60), (24, 200))  # groups, and checked lines
GROUP_LIKENESS = 3
DOCUMENT_LIKENESS = 4
"""The concentrations of the Dirichlet distributions from which these take their shares."""
ERROR_SPREAD = 1.0
"""The standard deviation between groups of the log odds of an error."""
HEADINGS = (
    *("corpus", "groups", "lines", "whole: coverage", "width", "groups: coverage", "width"),
    *("false alarms", "power"),
)


@dataclass(frozen=True)
class Language:
    """A word's uses, as the indices of their true senses and of the model's. The last is none."""

    true: np.ndarray
    predicted: np.ndarray
    senses: int


@dataclass(frozen=True)
class Sample:
    """A corpus, as each use's indices."""

    groups: np.ndarray
    documents: np.ndarray
    true: np.ndarray
    predicted: np.ndarray


def languages(uses: Uses, model: Model, rng: Random) -> Iterator[Language]:
    """For each word and way of teaching it, the answers on the lines that were not taught."""
    words = [word for word in sorted(uses) if len(uses[word]) >= FEWEST_LINES]
    for word in rng.sample(words, min(MOST_WORDS, len(words))):
        lines = Random(0).sample(uses[word], min(LINES, len(uses[word])))
        vectors = dict(zip(lines, model.embed(lines), strict=True))
        names = sorted({str(line.label) for line in lines})
        for _ in range(TEACHINGS):
            own = by_sense(lines)
            taught = [x for some in own for x in rng.sample(some, min(SHOTS, len(some) - 1))]
            labels = [str(example.label) for example in taught]
            senses = Senses(model.embed(taught), labels, [False] * len(taught), model.scoring)
            others = [line for line in lines if line not in taught]
            verdicts = (senses.judge(vectors[line]) for line in others)
            predicted = [
                names.index(x.sense) if x.fit >= NONE_BELOW else len(names) for x in verdicts
            ]
            true = [names.index(str(line.label)) for line in others]
            yield Language(np.array(true), np.array(predicted), len(names) + 1)


def draw_corpus(language: Language, groups: int, differ: bool, rng: np.random.Generator) -> Sample:
    usual = np.bincount(language.true) / len(language.true)
    is_wrong = language.true != language.predicted
    sizes = rng.lognormal(0, 0.8, groups)
    documents = []
    for group, size in enumerate(sizes / sizes.sum() * CORPUS_USES):
        shares = rng.dirichlet(GROUP_LIKENESS * usual + 0.1) if differ else usual
        odds = np.where(is_wrong, rng.lognormal(0, ERROR_SPREAD), 1)
        within_sense = odds / np.bincount(language.true, odds)[language.true]
        for _ in range(max(1, round(size / DOCUMENT_USES))):
            own = rng.dirichlet(DOCUMENT_LIKENESS * shares + 1e-3)[language.true] * within_sense
            picked = rng.choice(len(own), rng.geometric(1 / DOCUMENT_USES), p=own / own.sum())
            documents.append([(group, len(documents), line) for line in picked])
    group, document, line = np.concatenate(documents).T
    return Sample(group, document, language.true[line], language.predicted[line])


def trial(
    language: Language, groups: int, lines: int, differ: bool, plain: bool, rng: np.random.Generator
) -> Iterator[tuple[str, float]]:
    """With `plain`, the audit is a simple random sample."""
    corpus = draw_corpus(language, groups, differ, rng)
    shape = groups, language.senses
    chance = np.ones(len(corpus.true)) if plain else chances(corpus.documents, corpus.predicted)
    lots = rng.exponential(size=len(chance)) / chance
    is_checked = lots < np.sort(lots)[lines]

    def table(senses: np.ndarray, which: np.ndarray | slice) -> np.ndarray:
        counts = np.zeros(shape)
        np.add.at(counts, (corpus.groups[which], senses[which]), 1)
        return counts

    checks = [
        Check(corpus.groups[i], corpus.predicted[i], corpus.true[i], 1 / chance[i])
        for i in np.flatnonzero(is_checked)
    ]
    parts, whole = estimate(
        table(corpus.true, is_checked), table(corpus.predicted, ~is_checked), checks
    )
    truth = table(corpus.true, slice(None))
    yield from _coverage("whole", whole, truth.sum(0, keepdims=True))
    yield from _coverage("groups", parts, truth)
    best_known = np.where(is_checked, corpus.true, corpus.predicted)
    clustering = Clustering.of(corpus.groups, corpus.documents, best_known, shape)
    for test in compare("", list(map(str, range(groups))), parts, clustering):
        if test.first is None:
            yield "power" if differ else "false alarms", test.p < 0.05


def _coverage(name: str, estimates: Estimates, truth: np.ndarray) -> Iterator[tuple[str, float]]:
    """Of the real senses. The last, none, is never true here."""
    low, high = (bound[:, :-1] for bound in estimates.intervals())
    shares = (truth / truth.sum(1, keepdims=True))[:, :-1]
    yield f"{name}: coverage", ((low - 1e-9 <= shares) & (shares <= high + 1e-9)).mean()
    yield f"{name}: width", (high - low).mean()


def row(words: list[Language], groups: int, lines: int, plain: bool) -> list[str]:
    rng = np.random.default_rng(0)
    figures = defaultdict(list)
    for language, differ, _ in product(words, (True, False), range(TRIALS)):
        for name, figure in trial(language, groups, lines, differ, plain, rng):
            figures[name].append(figure)
    parts = (f"{part}: {name}" for part in ("whole", "groups") for name in ("coverage", "width"))
    return [f"{100 * fmean(figures[name]):.1f}" for name in (*parts, "false alarms", "power")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--part", choices=["train", "test"], default="test")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--plain", action="store_true", help="draw every use with the same chance")
    options = parser.parse_args()
    model = open_model(options.model, None, silent).cached(True)
    print(f"| {' | '.join(HEADINGS)} |\n|---|{'---:|' * (len(HEADINGS) - 1)}")
    for name, uses in corpora(options.data, options.part):
        words = list(languages(uses, model, Random(0)))
        for groups, lines in DESIGNS:
            cells = name, str(groups), str(lines), *row(words, groups, lines, options.plain)
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
