"""How often the intervals of `stats` hold the true share, and how wide they are, by simulation.

    python benchmarks/intervals.py [--part train] [--data DIR]

A sample of a word's uses, with its senses in their natural shares, stands for the language. Each
trial draws a corpus from it, and an audit from that corpus. The gold senses stand in for the user.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean

from lexicography import corpora

from wsdmeta.datasets.tagged_sentences import by_sense
from wsdmeta.example import Example
from wsdmeta.inference.loading import open_model
from wsdmeta.inference.model import Model
from wsdmeta.inference.scoring import Senses
from wsdmeta.lexicography.statistics.intervals import Check, prediction_powered
from wsdmeta.metrics import Estimate, wilson
from wsdmeta.prediction import NO_SENSE, NONE_BELOW
from wsdmeta.progress import silent

MOST_WORDS = 13  # of each corpus
LINES = 200  # of each word
FEWEST_LINES = 150
SHOTS = 3
TEACHINGS = 5
TRIALS = 200  # for each teaching
CORPUS_USES = 1000
AUDITS = (0, 20, 50, 100)
RARE = 0.05
HEADINGS = (
    "corpus",
    "lines checked",
    "coverage",
    "of rare senses",
    "of the worst sense",
    "error",
    "width",
    "width from the lines alone",
    "narrower by",
)


@dataclass(frozen=True)
class Outcome:
    """One sense's interval in one trial. `alone` is from the checked lines without the model."""

    sense: tuple[str, str]
    truth: float
    estimate: Estimate
    alone: Estimate

    @property
    def covered(self) -> bool:
        return self.estimate.low <= self.truth <= self.estimate.high


def teachings(
    lines: list[Example], model: Model, rng: Random
) -> Iterator[tuple[list[str], list[Check]]]:
    """The senses taught, and the answers on the other lines. A sense's last line is not taught."""
    vectors = dict(zip(lines, model.embed(lines), strict=True))
    for _ in range(TEACHINGS):
        taught = [x for own in by_sense(lines) for x in rng.sample(own, min(SHOTS, len(own) - 1))]
        labels = [str(example.label) for example in taught]
        senses = Senses(model.embed(taught), labels, [False] * len(taught), model.scoring)
        checks = []
        for line in lines:
            if line not in taught:
                verdict = senses.judge(vectors[line])
                predicted = NO_SENSE if verdict.fit < NONE_BELOW else verdict.sense
                checks.append(Check(predicted, str(line.label)))
        yield senses.labels, checks


def trials(
    word: str, senses: list[str], language: list[Check], rng: Random
) -> Iterator[tuple[int, Outcome]]:
    true = Counter(check.true for check in language)
    for _ in range(TRIALS):
        corpus = rng.choices(language, k=CORPUS_USES)
        predicted = Counter(check.predicted for check in corpus)
        for size in AUDITS:
            audit = rng.sample(corpus, size)
            checked = Counter(check.true for check in audit)
            for sense in senses:
                if audit:
                    estimate = prediction_powered(sense, predicted, audit)
                else:
                    estimate = wilson(predicted[sense] / CORPUS_USES, CORPUS_USES)
                alone = wilson(checked[sense] / max(size, 1), size)
                yield size, Outcome((word, sense), true[sense] / len(language), estimate, alone)


def figures(outcomes: list[Outcome], audited: bool) -> list[str]:
    covered = defaultdict(list)
    for outcome in outcomes:
        covered[outcome.sense].append(outcome.covered)
    coverages = [
        fmean(outcome.covered for outcome in outcomes),
        fmean(outcome.covered for outcome in outcomes if outcome.truth < RARE),
        min(map(fmean, covered.values())),
    ]
    error = fmean(abs(outcome.estimate.share - outcome.truth) for outcome in outcomes)
    width = fmean(outcome.estimate.high - outcome.estimate.low for outcome in outcomes)
    alone = fmean(outcome.alone.high - outcome.alone.low for outcome in outcomes)
    cells = [f"{share:.1%}" for share in coverages] + [f"{100 * error:.1f}", f"{100 * width:.1f}"]
    return cells + ([f"{100 * alone:.1f}", f"{1 - width / alone:.0%}"] if audited else ["", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--part", choices=["train", "test"], default="test")
    parser.add_argument("--data", type=Path)
    options = parser.parse_args()
    model = open_model(options.model, None, silent).cached(True)
    rows = [HEADINGS, ["---"] + ["---:"] * (len(HEADINGS) - 1)]
    for name, uses in corpora(options.data, options.part):
        rng = Random(0)
        words = [word for word in sorted(uses) if len(uses[word]) >= FEWEST_LINES]
        words = rng.sample(words, min(MOST_WORDS, len(words)))
        outcomes = defaultdict(list)
        encoded = 0
        for word in words:
            lines = Random(0).sample(uses[word], min(LINES, len(uses[word])))
            encoded += len(lines)
            for senses, language in teachings(lines, model, rng):
                for size, outcome in trials(word, senses, language, rng):
                    outcomes[size].append(outcome)
        senses = {outcome.sense for outcome in outcomes[0]}
        rare = {outcome.sense for outcome in outcomes[0] if outcome.truth < RARE}
        print(f"{name}: {len(words)} words, {encoded} uses, {len(senses)} senses, {len(rare)} rare")
        rows += [[name, str(size), *figures(outcomes[size], size > 0)] for size in AUDITS]
    for row in rows:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
