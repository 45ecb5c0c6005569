"""Fit the few numbers that make `confidence` and `fit` mean what they say."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, one_hot, softplus
from torch.nn.utils.rnn import pad_sequence

from wsdmeta.datasets.episodes import word_episodes
from wsdmeta.datasets.tagged_sentences import Uses, by_sense
from wsdmeta.errors import warn
from wsdmeta.example import Episode, Example
from wsdmeta.inference.letter_case import case_of, is_term
from wsdmeta.inference.model import Model, Vectors
from wsdmeta.inference.scoring import Evidence, Senses, learn_senses
from wsdmeta.progress import Report
from wsdmeta.spec.settings import Scoring

FEWEST_WORDS = 10
FEWEST_USES = 200
"""A dozen numbers are fitted, and with less than this they would mostly fit noise."""
DRAWS = 5
"""How many episodes of each kind are drawn for a word."""
SUPPORT_SIZES = (4, 8, 16, 32)
MOST_SENSES = 6
DEFINITION_CHANCE = 0.8
"""How often a sense that has a definition is taught with it."""
FALSE_NONE = 0.06
"""The share of taught uses whose fit falls below one half."""
DEFINITION_FEATURE = 3
TEACHING_FEATURES = [0, 2, DEFINITION_FEATURE]
"""In `Evidence.fit_features`: the constant, the thinness and the share of definitions."""
BATCH = 1000
# Keeps the numbers finite where validation is easy enough to be answered without a mistake.
SHRINKAGE = 1e-5


@dataclass(frozen=True)
class CalibrationUses:
    """Uses of words that training never saw, and uses of such words with their definitions."""

    uses: Uses
    defined_uses: Uses
    definitions: dict[str | None, Example]


Trial = tuple[Evidence, int]
"""One query compared with its episode's support, and the index of its true sense."""


def calibrate(
    model: Model, material: CalibrationUses, report: Report, *, inherited: bool = False
) -> Scoring | None:
    """Fit the model's scoring. Returns None, with a warning, if there is too little to fit it on.

    Args:
        inherited: the scoring was fitted for the model's origin, so keep what the material lacks.
    """
    episodes = list(_episodes(material, Random(0)))
    if not _suffice(episodes):
        words, uses = _extent(episodes)
        warn(
            f"the export will be uncalibrated: that needs {FEWEST_USES} uses of {FEWEST_WORDS} "
            f"validation words, and there are {uses} of {words}.\n  Train on a larger corpus."
        )
        return None
    examples = list(dict.fromkeys(x for e in episodes for x in e.support + e.query))
    vectors: dict[Example, Vectors] = {}
    for first in range(0, len(examples), BATCH):
        report("Calibrating", first, len(examples))
        batch = examples[first : first + BATCH]
        vectors.update(zip(batch, model.embed(batch), strict=True))
    definitions = set(material.definitions.values())
    return fit_scoring(model.scoring, episodes, vectors, definitions, inherited=inherited)


def _extent(episodes: Sequence[Episode]) -> tuple[int, int]:
    """How many distinct words and examples the episodes have."""
    examples = {example for episode in episodes for example in episode.support + episode.query}
    return len({episode.name for episode in episodes}), len(examples)


def _suffice(episodes: Sequence[Episode]) -> bool:
    words, uses = _extent(episodes)
    return words >= FEWEST_WORDS and uses >= FEWEST_USES


def fit_scoring(
    scoring: Scoring,
    episodes: Sequence[Episode],
    vectors: dict[Example, Vectors],
    definitions: set[Example],
    *,
    inherited: bool = False,
) -> Scoring:
    """Fit `scoring` to the episodes, given the vectors of all their examples.

    If it scores terms apart, each kind of word is fitted on its own episodes, if they suffice.
    """

    def fitted(start: Scoring, own: Sequence[Episode]) -> Scoring:
        result = _fit(replace(start, terms=None), own, vectors, definitions)
        return _with_definitions_of(start, result) if inherited and not definitions else result

    terms: list[Episode] = []
    words: list[Episode] = []
    for episode in episodes:
        cases = [case_of(example) for example in episode.support]
        kind = terms if scoring.terms and is_term(cases) else words
        kind.append(episode)
    for_terms = scoring.terms if inherited else None
    if scoring.terms and _suffice(terms):
        for_terms = fitted(scoring.terms, terms)
    if _suffice(words):
        scoring = fitted(scoring, words)
    elif not inherited:
        scoring = fitted(scoring, episodes)
    return replace(scoring, terms=for_terms)


def _with_definitions_of(origin: Scoring, fitted: Scoring) -> Scoring:
    fit = list(fitted.fit)
    fit[DEFINITION_FEATURE] = origin.fit[DEFINITION_FEATURE]
    return replace(fitted, definition_lift=origin.definition_lift, fit=tuple(fit))


def _fit(
    scoring: Scoring,
    episodes: Sequence[Episode],
    vectors: dict[Example, Vectors],
    definitions: set[Example],
) -> Scoring:
    def senses_of(support: Sequence[Example], scoring: Scoring) -> Senses:
        stacked = np.stack([vectors[x] for x in support])
        return learn_senses(support, stacked, [x in definitions for x in support], scoring)

    # How similar two uses of one sense usually are, from one pair for each sense of each episode.
    similarities = [
        senses_of([uses[-2]], scoring).evidence(vectors[uses[-1]])[0].similarity[0]
        for episode in episodes
        for uses in by_sense(episode.support + episode.query)
        if len(uses) > 1
    ]
    scoring = replace(scoring, usual_cohesion=fmean(similarities))
    trials: list[Trial] = []
    for episode in episodes:
        senses = senses_of(sorted(episode.support, key=lambda x: str(x.label)), scoring)
        trials += [
            (senses.evidence(vectors[use], case_of(use))[0], senses.labels.index(str(use.label)))
            for use in episode.query
        ]
    return replace(_fit_confidence(scoring, trials), fit=_fit_none(trials))


def _episodes(material: CalibrationUses, rng: Random) -> Iterator[Episode]:
    """Balanced episodes as the paper draws them, and unbalanced ones such as users teach."""
    for _ in range(DRAWS):
        for size in SUPPORT_SIZES:
            yield from word_episodes(material.uses, size, rng)
        yield from _unbalanced_episodes(material.defined_uses, material.definitions, rng)
        yield from _unbalanced_episodes(material.uses, {}, rng)


def _unbalanced_episodes(
    uses: Uses, definitions: dict[str | None, Example], rng: Random
) -> Iterator[Episode]:
    """One for each word. Each sense has one query, and a support of a random size."""
    for word, examples in uses.items():
        senses = [rng.sample(sense, len(sense)) for sense in by_sense(examples) if len(sense) > 1]
        senses = rng.sample(senses, min(len(senses), rng.randint(2, MOST_SENSES)))
        if len(senses) < 2:
            continue
        most = rng.choice((1, 2, 4, 8))
        support = []
        for query, *others in senses:
            support += _support(others, most, definitions.get(query.label), rng)
        yield Episode(word, tuple(support), tuple(sense[0] for sense in senses))


def _support(
    uses: list[Example], most: int, definition: Example | None, rng: Random
) -> list[Example]:
    """From 1 to `most` examples of one sense, of which the first may be its definition."""
    if definition and rng.random() < DEFINITION_CHANCE:
        return [definition, *uses[: rng.randint(0, most - 1)]]
    return uses[: rng.randint(1, most)]


def _fit_confidence(scoring: Scoring, trials: Sequence[Trial]) -> Scoring:
    """Minimise the Brier score. Log loss lets a few mislabelled uses lower every confidence.

    The weight of letter case is fitted only if `scoring` has none yet.
    """
    columns = [np.stack([e.closeness, 1 / e.counts, e.defined, e.same_case], -1) for e, _ in trials]
    padded = pad_sequence([torch.from_numpy(column) for column in columns], batch_first=True)
    closeness, thin, defined, same_case = padded.unbind(-1)  # each (trials, senses)
    is_padding = thin == 0
    thinness = torch.tensor([[evidence.thinness] for evidence, _ in trials])
    likeness = torch.tensor([[evidence.similarity.max()] for evidence, _ in trials])
    gold = one_hot(torch.tensor([sense for _, sense in trials]), closeness.shape[1])
    unit = fmean(np.ptp(evidence.closeness) for evidence, _ in trials) or 1.0

    def loss(numbers: Tensor) -> Tensor:
        log_scale, damping, gain, thin_lift, definition_lift, case_weight = numbers
        lifted = closeness / unit + thin_lift * thin + definition_lift * defined
        sharpness = (log_scale - damping * thinness + gain * likeness).exp()
        logits: Tensor = sharpness * lifted + (scoring.case_weight or case_weight) * same_case
        probabilities = logits.masked_fill(is_padding, -torch.inf).softmax(-1)
        return (probabilities - gold).square().sum(-1).mean()

    log_scale, damping, gain, thin_lift, definition_lift, case_weight = minimise(loss, 6).tolist()
    return replace(
        scoring,
        scale=float(np.exp(log_scale)) / unit,
        thin_damping=damping,
        likeness_gain=gain,
        thin_lift=thin_lift * unit,
        definition_lift=definition_lift * unit,
        case_weight=scoring.case_weight or case_weight,
    )


def _fit_none(trials: Sequence[Trial]) -> tuple[float, ...]:
    """Fit the logistic regression that tells uses of taught senses from uses of untaught ones.

    Each query counts twice: as taught with another sense withheld, and as untaught with its own.
    """
    taught: list[list[float]] = []
    untaught: list[list[float]] = []
    rng = Random(0)
    for evidence, gold in trials:
        order = np.argsort(-evidence.closeness).tolist()
        other = rng.choice([sense for sense in order if sense != gold])
        taught.append(_features_without(other, evidence, order))
        untaught.append(_features_without(gold, evidence, order))
    inputs = torch.tensor(taught + untaught, dtype=torch.float64)
    is_taught = (torch.arange(len(inputs)) < len(taught)).double()
    count = inputs.shape[1]
    weights = minimise(lambda w: binary_cross_entropy_with_logits(inputs @ w, is_taught), count)
    return tuple(with_even_alarms(weights, inputs[: len(taught)], TEACHING_FEATURES).tolist())


def _features_without(withheld: int, evidence: Evidence, order: list[int]) -> list[float]:
    """The fit features as if one sense had not been taught. `order` has the closest first."""
    best, *others = (sense for sense in order if sense != withheld)
    return list(evidence.fit_features(best, others[0] if others else None))


def with_even_alarms(
    weights: Tensor, taught: Tensor, columns: list[int], false_none: float = FALSE_NONE
) -> Tensor:
    """Move the threshold so that false alarms are as rare with one example as with many.

    This is quantile regression, with a smooth loss, on the `columns` that describe the teaching.
    """
    odds = taught @ weights
    teaching = taught[:, columns]

    def loss(line: Tensor) -> Tensor:
        above = odds - teaching @ line
        return (false_none * above + softplus(-above, beta=20)).mean()

    weights[columns] -= minimise(loss, len(columns))
    return weights


@torch.enable_grad()
def minimise(loss: Callable[[Tensor], Tensor], count: int) -> Tensor:
    """The `count` numbers that make `loss` smallest, searched for from zero."""
    numbers = torch.zeros(count, dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([numbers], max_iter=200, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimizer.zero_grad()
        value = loss(numbers) + SHRINKAGE * numbers.square().sum()
        value.backward()
        return value

    optimizer.step(step)
    return numbers.detach()
