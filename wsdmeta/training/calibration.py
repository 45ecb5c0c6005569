"""Fit the few numbers that make `confidence` and `fit` mean what they say."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random
from statistics import fmean

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, one_hot, softplus
from torch.nn.utils.rnn import pad_sequence

from wsdmeta.datasets.corpus import Uses, by_sense
from wsdmeta.datasets.episodes import word_episodes
from wsdmeta.example import Episode, Example
from wsdmeta.inference.model import Model, Vectors
from wsdmeta.inference.scoring import Evidence, Senses
from wsdmeta.progress import Report
from wsdmeta.spec.settings import Scoring

DRAWS, SIZES, MOST_SENSES = 5, (4, 8, 16, 32), 6
FALSE_NONE = 0.06
"""The share of taught uses whose fit falls below one half."""
TEACHING_FEATURES = [0, 2, 3]
"""In `Evidence.fit_features`: the constant, the thinness and the share of definitions."""
BATCH = 1000
# Keeps the numbers finite where validation is easy enough to be answered without a mistake.
SHRINKAGE = 1e-5


@dataclass(frozen=True)
class Material:
    """Uses of words that training never saw, and uses of such words with their definitions."""

    uses: Uses
    defined_uses: Uses
    definitions: dict[str | None, Example]


Trial = tuple[Evidence, int]
"""One use against one lesson, and the index of its true sense."""


def calibrate(model: Model, material: Material, report: Report) -> Scoring | None:
    """None if the material has no word with two senses to tell apart."""
    episodes = list(_episodes(material, Random(0)))
    if not episodes:
        return None
    examples = list(dict.fromkeys(x for e in episodes for x in e.support + e.query))
    vectors: dict[Example, Vectors] = {}
    for first in range(0, len(examples), BATCH):
        report("Calibrating", first, len(examples))
        batch = examples[first : first + BATCH]
        vectors.update(zip(batch, model.embed(batch), strict=True))
    return fit_scoring(model.scoring, episodes, vectors, set(material.definitions.values()))


def fit_scoring(
    scoring: Scoring,
    episodes: Sequence[Episode],
    vectors: dict[Example, Vectors],
    definitions: set[Example],
) -> Scoring:
    def senses_of(support: Sequence[Example], scoring: Scoring) -> Senses:
        stacked, labels = np.stack([vectors[x] for x in support]), [str(x.label) for x in support]
        return Senses(stacked, labels, [x in definitions for x in support], scoring)

    alike = [
        senses_of([first], scoring).evidence(vectors[second])[0].similarity[0]
        for episode in episodes
        for pile in by_sense(episode.support + episode.query)
        for first, second in combinations(pile[-2:], 2)
    ]
    scoring = replace(scoring, usual_cohesion=fmean(alike))
    trials: list[Trial] = []
    for episode in episodes:
        senses = senses_of(sorted(episode.support, key=lambda x: str(x.label)), scoring)
        trials += [
            (senses.evidence(vectors[use])[0], senses.labels.index(str(use.label)))
            for use in episode.query
        ]
    return replace(_fit_confidence(scoring, trials), fit=_fit_none(trials))


def _episodes(material: Material, rng: Random) -> Iterator[Episode]:
    """Lessons as the paper draws them, lopsided ones, and ones with definitions."""
    words = [(word, uses, material.definitions) for word, uses in material.defined_uses.items()]
    words += [(word, uses, {}) for word, uses in material.uses.items()]
    for _ in range(DRAWS):
        for size in SIZES:
            yield from word_episodes(material.uses, size, rng)
        for word, uses, definitions in words:
            piles = [rng.sample(pile, len(pile)) for pile in by_sense(uses) if len(pile) > 1]
            piles = rng.sample(piles, min(len(piles), rng.randint(2, MOST_SENSES)))
            if len(piles) > 1:
                most = rng.choice((1, 2, 4, 8))
                support = [
                    x for p in piles for x in _lesson(p[1:], most, definitions.get(p[0].label), rng)
                ]
                yield Episode(word, tuple(support), tuple(pile[0] for pile in piles))


def _lesson(
    pile: list[Example], most: int, definition: Example | None, rng: Random
) -> list[Example]:
    if definition and rng.random() < 0.8:
        return [definition, *pile[: rng.randint(0, most - 1)]]
    return pile[: rng.randint(1, most)]


def _fit_confidence(scoring: Scoring, trials: Sequence[Trial]) -> Scoring:
    """By the Brier score. Log loss lets a few mislabelled uses lower every confidence."""
    columns = [np.stack([e.closeness, 1 / e.counts, e.defined], -1) for e, _ in trials]
    closeness, thin, defined = pad_sequence(list(map(torch.from_numpy, columns)), True).unbind(-1)
    thinness = torch.tensor([[evidence.thinness] for evidence, _ in trials])
    likeness = torch.tensor([[evidence.similarity.max()] for evidence, _ in trials])
    gold = one_hot(torch.tensor([sense for _, sense in trials]), closeness.shape[1])
    unit = fmean(np.ptp(evidence.closeness) for evidence, _ in trials) or 1.0

    def loss(numbers: Tensor) -> Tensor:
        log_scale, damping, gain, thin_lift, definition_lift = numbers
        lifted = closeness / unit + thin_lift * thin + definition_lift * defined
        logits: Tensor = (log_scale - damping * thinness + gain * likeness).exp() * lifted
        return (
            (logits.masked_fill(thin == 0, -torch.inf).softmax(-1) - gold).square().sum(-1).mean()
        )

    log_scale, damping, gain, thin_lift, definition_lift = _minimise(loss, 5).tolist()
    return replace(
        scoring,
        scale=float(np.exp(log_scale)) / unit,
        thin_damping=damping,
        likeness_gain=gain,
        thin_lift=thin_lift * unit,
        definition_lift=definition_lift * unit,
    )


def _fit_none(trials: Sequence[Trial]) -> tuple[float, ...]:
    """Each use counts twice, with one sense withheld: another, and then its own."""
    taught: list[list[float]] = []
    untaught: list[list[float]] = []
    rng = Random(0)
    for evidence, gold in trials:
        order = np.argsort(-evidence.closeness).tolist()
        other = rng.choice([sense for sense in order if sense != gold])
        for rows, withheld in ((taught, other), (untaught, gold)):
            best, rival, *_ = [*(sense for sense in order if sense != withheld), None]
            rows.append(evidence.fit_features(best, rival))
    inputs = torch.tensor(taught + untaught, dtype=torch.float64)
    is_taught = (torch.arange(len(inputs)) < len(taught)).double()
    count = inputs.shape[1]
    weights = _minimise(lambda w: binary_cross_entropy_with_logits(inputs @ w, is_taught), count)
    return tuple(_with_even_alarms(weights, inputs[: len(taught)]).tolist())


def _with_even_alarms(weights: Tensor, taught: Tensor) -> Tensor:
    """Move the threshold so that false alarms are as rare with one example as with many.

    This is quantile regression, with a smooth loss, on the features that describe the teaching.
    """
    odds, teaching = taught @ weights, taught[:, TEACHING_FEATURES]

    def loss(line: Tensor) -> Tensor:
        above = odds - teaching @ line
        return (FALSE_NONE * above + softplus(-above, beta=20)).mean()

    weights[TEACHING_FEATURES] -= _minimise(loss, len(TEACHING_FEATURES))
    return weights


@torch.enable_grad()
def _minimise(loss: Callable[[Tensor], Tensor], count: int) -> Tensor:
    numbers = torch.zeros(count, dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([numbers], max_iter=200, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimizer.zero_grad()
        value = loss(numbers) + SHRINKAGE * numbers.square().sum()
        value.backward()
        return value

    optimizer.step(step)
    return numbers.detach()
