"""From vectors to a sense, a confidence and a fit. docs/models.md gives the formulas."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wsdmeta.example import Example
from wsdmeta.inference.letter_case import Case, case_of, is_term
from wsdmeta.inference.model import Vectors
from wsdmeta.prediction import NO_SENSE
from wsdmeta.spec.settings import Scoring

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
TINY = 1e-12


@dataclass(frozen=True, slots=True)
class Verdict:
    """The choice for one use.

    Attributes:
        nearest: the index of the most similar example of `sense`.
        looks_like: a meaning that was not taught, and that the use may have.
        by_definition: whether the text's own definition has decided.
    """

    sense: str
    runner_up: str | None
    confidence: float
    fit: float
    nearest: int
    probabilities: Mapping[str, float]
    looks_like: str | None = None
    by_definition: bool = False

    def settled(self, sense: str) -> "Verdict":
        """With this sense certain. The runner-up is the model's best other one."""
        return replace(
            self,
            sense=sense,
            runner_up=self.runner_up if self.sense == sense else self.sense,
            confidence=1.0,
            fit=0.0 if sense == NO_SENSE else 1.0,
            probabilities={sense: 1.0} | {x: 0.0 for x in self.probabilities if x != sense},
            looks_like=self.looks_like if sense == NO_SENSE else None,
        )


@dataclass(frozen=True)
class Verdicts:
    """Those on several uses. A sense is an index of `labels`.

    Attributes:
        order: the senses, best first, (uses, senses).
        probabilities: in that order.
        fit, nearest, looks_like: as in `Verdict`, (uses,).
    """

    labels: Sequence[str]
    order: Indices
    probabilities: Floats
    fit: Floats
    nearest: Indices
    looks_like: Sequence[str | None]

    def __getitem__(self, use: int) -> Verdict:
        senses = [self.labels[index] for index in self.order[use].tolist()]
        probabilities = self.probabilities[use].tolist()
        return Verdict(
            sense=senses[0],
            runner_up=senses[1] if len(senses) > 1 else None,
            confidence=probabilities[0],
            fit=float(self.fit[use]),
            nearest=int(self.nearest[use]),
            probabilities=dict(zip(senses, probabilities, strict=True)),
            looks_like=self.looks_like[use],
        )

    def probability_of(self, senses: Indices | int) -> Floats:
        """For each use, that of its own entry in `senses`."""
        chosen: Floats = self.probabilities[self.order == np.reshape(senses, (-1, 1))]
        return chosen


class Queries:
    """Uses that are judged together. None changes the verdict on another.

    What was worked out for them is kept, so that judging them again after a new example is quick.

    Attributes:
        vectors: (uses, width).
        kept: what else is known of these uses, whatever the examples.
    """

    def __init__(self, uses: Sequence[Example], vectors: Vectors) -> None:
        self.uses = uses
        self.vectors = vectors
        self.cases = np.array([case_of(use) for use in uses], np.uint8)
        self.kept: dict[Hashable, Any] = {}
        self._cosines: dict[int, Vectors] = {}

    @classmethod
    def of_vector(cls, vector: Vectors, case: Case) -> "Queries":
        """One use, of which the text is not needed."""
        queries = cls([Example("")], vector[None])
        queries.cases[0] = case
        return queries

    def cosines(self, keys: Sequence[int], examples: Floats, scoring: Scoring) -> Floats:
        """To the examples' unit vectors, each of which has a key: (uses, examples)."""
        if new := [index for index, key in enumerate(keys) if key not in self._cosines]:
            if (scoring.topic_width, scoring.topic_weight) not in self.kept:
                self.kept[scoring.topic_width, scoring.topic_weight] = _scales(
                    self.vectors, scoring
                )
            scales = self.kept[scoring.topic_width, scoring.topic_weight]
            parts = _parts(examples[new], scoring), _parts(self.vectors, scoring), scales
            # Not a matrix product, since the sums of BLAS vary with its threads.
            target, topic = (
                np.einsum("ij,nj->in", x, y) * z for x, y, z in zip(*parts, strict=True)
            )
            cosines = (target + topic).astype(np.float32)  # as precise as the vectors are
            self._cosines.update(zip((keys[index] for index in new), cosines, strict=True))
        return np.array([self._cosines[key] for key in keys], np.float64).T


@dataclass(frozen=True, slots=True)
class Ranking:
    """The indices of the two highest logits, and each index's probability, highest first."""

    best: int
    runner_up: int | None
    probabilities: Mapping[int, float]

    @property
    def confidence(self) -> float:
        return self.probabilities[self.best]

    def by_label(self, labels: Sequence[str]) -> dict[str, float]:
        return {labels[index]: value for index, value in self.probabilities.items()}


@dataclass(frozen=True, slots=True)
class Evidence:
    """All that the calibration may weigh. Each is (senses,), or for several uses (uses, senses).

    Attributes:
        closeness: what ranks the senses; the same as `similarity` for a cosine model.
        similarity: the cosine to the sense's mean, blended with that to its nearest example.
        counts: of its examples, a definition being one.
        defined: the share of those that are definitions.
        cohesion: how similar they are to each other, drawn towards the usual if they are few.
        same_case: the share of them that are written in the use's letter case.
    """

    closeness: Floats
    similarity: Floats
    counts: Floats
    defined: Floats
    cohesion: Floats
    same_case: Floats

    @property
    def thinness(self) -> float:
        """1 with one example a sense, and nearer 0 with more."""
        return float(self.counts.mean() ** -0.5)

    def fit_features(self, best: Indices | int, rival: Indices | int | None) -> Floats:
        """The values that `Scoring.fit` weighs, in its order, along the last axis.

        A use that is as like the runner-up as the winner may only share what both have in common.
        """

        def similarity_to(sense: Indices | int) -> Floats:
            return np.take_along_axis(self.similarity, np.expand_dims(sense, -1), -1)[..., 0]

        features = (
            1.0,
            similarity_to(best),
            1 / self.counts[best],
            self.defined[best],
            self.cohesion[best],
            float(rival is None),
            0.0 if rival is None else similarity_to(rival),
        )
        return np.stack(np.broadcast_arrays(*features), -1)


class Senses:
    """The vectors of one word's examples. Those of each sense must be side by side.

    `cases` says how each example's target is written, if that is known.
    """

    def __init__(
        self,
        vectors: Vectors,
        labels: Sequence[str],
        definitions: Sequence[bool],
        scoring: Scoring,
        cases: Sequence[Case] | None = None,
    ) -> None:
        self.scoring = scoring
        self.labels = list(dict.fromkeys(labels))
        self._given = vectors
        self._vectors = unit_vectors(vectors, scoring)
        self._classes = np.array([self.labels.index(label) for label in labels])
        self._starts = np.searchsorted(self._classes, range(len(self.labels)))
        self._counts = self._sum_by_sense(np.ones(len(labels)))
        self._defined = self._sum_by_sense(np.array(definitions, np.float64))
        self._cases = np.array(cases or [Case.UNKNOWN] * len(labels), np.uint8)
        self._squares = np.square(np.add.reduceat(self._vectors, self._starts)).sum(-1)

    def judge(self, vector: Vectors, case: Case = Case.UNKNOWN) -> Verdict:
        """Choose one use's sense."""
        return self.judge_all(Queries.of_vector(vector, case))[0]

    def judge_all(
        self, queries: Queries, logits: Vectors | None = None, left_out: int | None = None
    ) -> Verdicts:
        """Choose each use's sense.

        Args:
            logits: if a method has its own, they rank the senses: (uses, senses).
            left_out: the example that is the only query, and so counts as not taught.
        """
        evidence, cosines = self._evidence(queries, left_out)
        order, probabilities = ranked(self._logits(evidence) if logits is None else logits)
        best = order[:, 0]
        features = evidence.fit_features(best, order[:, 1] if len(self.labels) > 1 else None)
        return Verdicts(
            labels=self.labels,
            order=order,
            probabilities=probabilities,
            fit=probabilities_of((features * self.scoring.fit).sum(-1)),
            nearest=np.where(self._classes == best[:, None], cosines, -np.inf).argmax(-1),
            looks_like=[None] * len(best),
        )

    def has_other_examples(self, index: int) -> bool:
        """Whether the sense of this example has more than one."""
        return bool(self._counts[self._classes[index]] > 1)

    def judge_left_out(self, index: int, logits: Vectors | None = None) -> Verdicts:
        """Judge an example as if it had not been taught. Its sense must have another."""
        queries = Queries.of_vector(self._given[index], Case(int(self._cases[index])))
        return self.judge_all(queries, logits, index)

    def evidence(self, vector: Vectors, case: Case = Case.UNKNOWN) -> tuple[Evidence, Floats]:
        """Return the evidence for each sense, and the use's cosine to each example."""
        all_uses, cosines = self._evidence(Queries.of_vector(vector, case), None)
        own = {x: getattr(all_uses, x)[0] for x in ("closeness", "similarity", "same_case")}
        return replace(all_uses, **own), cosines[0]

    @cached_property
    def _keys(self) -> list[int]:
        return [hash(vector.tobytes()) for vector in self._vectors]

    def _evidence(self, queries: Queries, left_out: int | None) -> tuple[Evidence, Floats]:
        cosines = queries.cosines(self._keys, self._vectors, self.scoring)
        sums = self._sum_by_sense(cosines)
        counts = self._counts.copy()
        squares = self._squares.copy()
        if left_out is not None:
            own = self._classes[left_out]
            squares[own] -= 2 * sums[0, own] - 1
            sums[0, own] -= 1
            counts[own] -= 1
            cosines[0, left_out] = -np.inf
        share = self.scoring.nearest_share
        to_mean = sums / np.sqrt(np.maximum(squares, TINY))
        similarity = (1 - share) * to_mean + share * np.maximum.reduceat(cosines, self._starts, -1)
        closeness = similarity
        if self.scoring.distance == "euclidean":
            totals = np.add.reduceat(self._given.astype(np.float64), self._starts)
            # A left-out example adds nothing to these.
            offsets = totals - self._counts[:, None] * queries.vectors[:, None]
            closeness = -np.square(offsets / counts[:, None]).sum(-1)
        pairs = counts * (counts - 1)
        cohesion = (squares - counts + 2 * self.scoring.usual_cohesion) / (pairs + 2)
        defined = self._defined / counts
        same_case = self._same_case(left_out)[queries.cases]
        return Evidence(closeness, similarity, counts, defined, cohesion, same_case), cosines

    def _same_case(self, left_out: int | None) -> Floats:
        """For each `Case`, the share of each sense's examples that have it: (cases, senses).

        A sense none of whose examples shows its case gets the mean share of the others.
        """
        known = self._cases != Case.UNKNOWN
        if left_out is not None:
            known[left_out] = False
        alike = known & (self._cases & np.arange(Case.UNKNOWN + 1)[:, None] != 0)
        counts = self._sum_by_sense(known.astype(np.float64))
        shares = self._sum_by_sense(alike.astype(np.float64)) / np.maximum(counts, 1)
        if counts.any():
            shares[:, counts == 0] = shares[:, counts > 0].mean(-1, keepdims=True)
        return shares

    def _logits(self, evidence: Evidence) -> Floats:
        scoring = self.scoring
        lift = scoring.thin_lift / evidence.counts + scoring.definition_lift * evidence.defined
        gain = scoring.likeness_gain * evidence.similarity.max(-1, keepdims=True)
        scale = scoring.scale * np.exp(gain - scoring.thin_damping * evidence.thinness)
        logits: Floats = scale * (evidence.closeness + lift)
        return logits + scoring.case_weight * evidence.same_case

    def _sum_by_sense(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self._starts, -1)


def learn_senses(
    examples: Sequence[Example], vectors: Vectors, definitions: Sequence[bool], scoring: Scoring
) -> Senses:
    """The senses of labelled examples, under the scoring that suits their kind of word."""
    written = [case_of(example) for example in examples]
    if scoring.terms and is_term(written):
        scoring = scoring.terms
    labels = [str(example.label) for example in examples]
    # A definition spells its word as the entry does, whatever the sense.
    cases = [
        Case.UNKNOWN if is_definition else case
        for case, is_definition in zip(written, definitions, strict=True)
    ]
    return Senses(vectors, labels, definitions, scoring, cases)


def probability(log_odds: float) -> float:
    return float(probabilities_of(np.array(log_odds)))


def probabilities_of(log_odds: Floats) -> Floats:
    probabilities: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return probabilities


def log_odds(probability: Floats | float) -> Any:
    return np.log(np.maximum(probability, TINY) / np.maximum(1 - probability, TINY))


def ranked(logits: Vectors | Floats) -> tuple[Indices, Floats]:
    """Along the last axis, the indices from the highest logit down, and their probabilities."""
    rounded = logits.astype(np.float64).round(9)  # so that a tie is always a tie
    order = np.argsort(-rounded, kind="stable")
    descending = np.take_along_axis(rounded, order, -1)
    odds = np.exp(descending - descending[..., :1])
    return order, odds / odds.sum(-1, keepdims=True)


def rank(logits: Vectors | Floats) -> Ranking:
    order, probabilities = (part.tolist() for part in ranked(logits))
    runner_up = order[1] if len(order) > 1 else None
    return Ranking(order[0], runner_up, dict(zip(order, probabilities, strict=True)))


def unit_vectors(vectors: Vectors, scoring: Scoring) -> Floats:
    """Scale to a length of 1, of which the target's part and the topic's get their set shares."""
    pairs = zip(_parts(vectors, scoring), _scales(vectors, scoring), strict=True)
    return np.concatenate([part * scale[..., None] for part, scale in pairs], -1)


def _parts(vectors: Vectors | Floats, scoring: Scoring) -> list[Floats]:
    """The target's, and the topic's."""
    return np.split(vectors.astype(np.float64), [vectors.shape[-1] - scoring.topic_width], -1)


def _scales(vectors: Vectors, scoring: Scoring) -> list[Floats]:
    """What `unit_vectors` multiplies each part by."""
    target, topic = (np.sqrt(np.square(part).sum(-1)) for part in _parts(vectors, scoring))
    scales = 1 / np.maximum(target, TINY), scoring.topic_weight / np.maximum(topic, TINY)
    length = np.maximum(np.hypot(target * scales[0], topic * scales[1]), TINY)
    return [scale / length for scale in scales]


def normalised(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.square(vectors).sum(-1, keepdims=True))
    result: Floats = vectors / np.maximum(lengths, TINY)
    return result
