"""How well `classify` flags texts that fit no label, and the fitting of the weights that do it.

    python benchmarks/classify_flags.py [--fit] [--data DIR]

A trial teaches a few texts for each of some labels. It then judges further texts of those labels,
texts of another corpus and, where the labels are topics, texts of another topic in the same corpus.
Fitting and measuring have no task and no document in common.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
from msgspec.structs import replace

from wsdmeta.datasets.leopard import training_pool
from wsdmeta.datasets.locations import data_folder
from wsdmeta.example import Example
from wsdmeta.inference.loading import open_text_model
from wsdmeta.inference.model import Model, Vectors
from wsdmeta.inference.scoring import Senses, rank
from wsdmeta.prediction import NONE_BELOW
from wsdmeta.progress import silent
from wsdmeta.spec.settings import Scoring

FITTING_TASKS = ("airline", "emotion", "political_bias", "sentiment_books")
MEASURING_TASKS = ("disaster", "political_message", "sentiment_kitchen")
DOCUMENTS = {"biology": "craft/articles/txt/*.txt", "economics": "openstax-economics/contents/*.md"}
PLAIN_SENTENCE = re.compile(r"(?<=[.?] )[A-Z][^.?\n<>{}\[\]*]{40,200}[.?]")
TOPICS = 12  # of each kind of document
TEXTS = 24  # of each label
SHOTS = (1, 4, 16)
TRIALS = 100
QUERIES = 4
MOST_LOST = 0.05
OWN, OTHER_TOPIC, OTHER_CORPUS = "taught label", "other topic", "other corpus"

Texts = dict[str, Vectors]
"""The vectors of each label's texts."""


@dataclass(frozen=True)
class Query:
    corpus: str
    shots: int
    kind: str
    features: list[float]


def read_corpora(data: Path | None, fitting: bool, model: Model) -> dict[str, Texts]:
    corpora: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for task in FITTING_TASKS if fitting else MEASURING_TASKS:
        for example in dict.fromkeys(training_pool(data, task).examples):
            corpora[task][str(example.label)].append(example.text)
    for name, pattern in DOCUMENTS.items():
        paths = sorted(data_folder(data).glob(pattern))[0 if fitting else 1 :: 2]
        sentences = {p.name: PLAIN_SENTENCE.findall(p.read_text("utf-8")) for p in paths}
        long_enough = [path for path, found in sentences.items() if len(found) >= TEXTS]
        corpora[name] = {path: sentences[path] for path in Random(0).sample(long_enough, TOPICS)}
    return {
        name: {
            label: model.embed([Example(text) for text in Random(0).sample(texts, TEXTS)])
            for label, texts in labels.items()
            if len(texts) >= TEXTS
        }
        for name, labels in corpora.items()
    }


def queries(corpora: dict[str, Texts], scoring: Scoring) -> Iterator[Query]:
    rng = Random(0)
    for name, texts in corpora.items():
        elsewhere = [v for key in corpora if key != name for v in corpora[key].values()]
        for shots in SHOTS * TRIALS:
            count = rng.randint(2, 6) if name in DOCUMENTS else len(texts)
            labels = rng.sample(list(texts), count)
            shuffled = [texts[label][rng.sample(range(TEXTS), TEXTS)] for label in labels]
            support = np.concatenate([vectors[:shots] for vectors in shuffled])
            names = [label for label in labels for _ in range(shots)]
            senses = Senses(support, names, [False] * len(names), scoring)
            pools = {OWN: [vectors[shots:] for vectors in shuffled], OTHER_CORPUS: elsewhere}
            if name in DOCUMENTS:
                pools[OTHER_TOPIC] = [texts[label] for label in texts if label not in labels]
            for kind, pool in pools.items():
                for vectors in rng.choices(pool, k=QUERIES):
                    evidence, _ = senses.evidence(vectors[rng.randrange(len(vectors))])
                    ranking = rank(evidence.closeness)
                    features = evidence.fit_features(ranking.best, ranking.runner_up)
                    yield Query(name, shots, kind, features)


def logistic_regression(inputs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """By Newton's method. The small penalty keeps the weight of a constant zero at zero."""
    weights = np.zeros(inputs.shape[1])
    penalty = 1e-3 * np.eye(len(weights))
    for _ in range(30):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + penalty
        weights += np.linalg.solve(curvature, inputs.T @ (truth - chances) - penalty @ weights)
    return weights


def fit(corpora: dict[str, Texts], scoring: Scoring) -> Scoring:
    """The threshold is then moved, so that `MOST_LOST` of the good texts are flagged."""
    groups = (vectors for texts in corpora.values() for vectors in texts.values())
    cohesion = fmean((v @ v.T)[np.triu_indices(TEXTS, 1)].mean() for v in groups)
    scoring = replace(scoring, usual_cohesion=round(cohesion, 2))
    trials = list(queries(corpora, scoring))
    inputs = np.array([query.features for query in trials])
    is_own = np.array([query.kind == OWN for query in trials])
    weights = logistic_regression(inputs, is_own)
    weights[0] -= np.quantile(inputs[is_own] @ weights, MOST_LOST)
    return replace(scoring, fit=tuple(weights.round(2).tolist()))


def print_flagged(trials: Sequence[Query], scoring: Scoring) -> None:
    flagged = defaultdict(list)
    for query in trials:
        is_none = 1 / (1 + np.exp(-np.dot(query.features, scoring.fit))) < NONE_BELOW
        flagged[f"{query.shots} a label", query.kind].append(is_none)
        flagged[query.corpus, query.kind].append(is_none)
    for (group, kind), flags in sorted(flagged.items()):
        print(f"{group}, {kind}: {fmean(flags):.0%} flagged none")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--data", type=Path)
    options = parser.parse_args()
    model = open_text_model(None, None, silent, "cpu").cached(True)
    corpora = read_corpora(options.data, options.fit, model)
    scoring = model.scoring
    if options.fit:
        scoring = fit(corpora, scoring)
        print(f"usual_cohesion={scoring.usual_cohesion}, fit={scoring.fit}")
    print_flagged(list(queries(corpora, scoring)), scoring)


if __name__ == "__main__":
    main()
