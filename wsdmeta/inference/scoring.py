"""From vectors to a sense, a confidence and a fit. docs/models.md gives the formulas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from wsdmeta.example import Example
from wsdmeta.inference.letter_case import Case, case_of, is_term
from wsdmeta.inference.model import Vectors
from wsdmeta.prediction import NO_SENSE
from wsdmeta.spec.settings import Scoring

Floats = NDArray[np.float64]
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
    """All that the calibration may weigh. Each is (senses,).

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

    def fit_features(self, best: int, rival: int | None) -> list[float]:
        """The values that `Scoring.fit` weighs, in its order.

        A use that is as like the runner-up as the winner may only share what both have in common.
        """
        return [
            1.0,
            self.similarity[best],
            1 / self.counts[best],
            self.defined[best],
            self.cohesion[best],
            float(rival is None),
            0.0 if rival is None else self.similarity[rival],
        ]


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
        self._raw = vectors.astype(np.float64) if scoring.distance == "euclidean" else None
        self._vectors = unit_vectors(vectors, scoring)
        self._classes = np.array([self.labels.index(label) for label in labels])
        self._starts = np.searchsorted(self._classes, range(len(self.labels)))
        self._counts = self._sum_by_sense(np.ones(len(labels)))
        self._defined = self._sum_by_sense(np.array(definitions, np.float64))
        self._cases = np.array(cases or [Case.UNKNOWN] * len(labels), np.uint8)
        self._case_shares: dict[Case, Floats] = {}
        self._squares = np.square(self._sum_by_sense(self._vectors)).sum(-1)

    def judge(
        self, vector: Vectors, logits: Vectors | None = None, case: Case = Case.UNKNOWN
    ) -> Verdict:
        """Choose a use's sense. If a method has `logits` of its own, they rank the senses."""
        return self._verdict(*self.evidence(vector, case), logits)

    def has_other_examples(self, index: int) -> bool:
        """Whether the sense of this example has more than one."""
        return bool(self._counts[self._classes[index]] > 1)

    def judge_left_out(self, index: int, logits: Vectors | None = None) -> Verdict:
        """Judge an example as if it had not been taught. Its sense must have another."""
        raw = self._vectors if self._raw is None else self._raw
        case = Case(int(self._cases[index]))
        return self._verdict(*self._evidence(self._vectors[index], raw[index], case, index), logits)

    def evidence(self, vector: Vectors, case: Case = Case.UNKNOWN) -> tuple[Evidence, Floats]:
        """Return the evidence for each sense, and the use's cosine to each example."""
        unit = unit_vectors(vector, self.scoring)
        return self._evidence(unit, vector.astype(np.float64), case, None)

    def _evidence(
        self, unit: Floats, raw: Floats, case: Case, left_out: int | None
    ) -> tuple[Evidence, Floats]:
        # Not a matrix product, since the sums of BLAS vary with its threads.
        cosines = np.einsum("ij,j->i", self._vectors, unit)
        sums = self._sum_by_sense(cosines)
        counts = self._counts.copy()
        squares = self._squares.copy()
        if left_out is not None:
            own = self._classes[left_out]
            squares[own] -= 2 * sums[own] - 1
            sums[own] -= 1
            counts[own] -= 1
            cosines[left_out] = -np.inf
        share = self.scoring.nearest_share
        to_mean = sums / np.sqrt(np.maximum(squares, TINY))
        similarity = (1 - share) * to_mean + share * np.maximum.reduceat(cosines, self._starts)
        closeness = similarity
        if self._raw is not None:
            offsets = self._sum_by_sense(self._raw - raw)  # a left-out example adds nothing
            closeness = -np.square(offsets / counts[:, None]).sum(-1)
        pairs = counts * (counts - 1)
        cohesion = (squares - counts + 2 * self.scoring.usual_cohesion) / (pairs + 2)
        defined = self._defined / counts
        same_case = self._same_case(case, left_out)
        return Evidence(closeness, similarity, counts, defined, cohesion, same_case), cosines

    def _same_case(self, case: Case, left_out: int | None) -> Floats:
        if left_out is not None:
            return self._count_same_case(case, left_out)
        if case not in self._case_shares:
            self._case_shares[case] = self._count_same_case(case, None)
        return self._case_shares[case]

    def _count_same_case(self, case: Case, left_out: int | None) -> Floats:
        """A sense none of whose examples shows its case gets the mean share of the others."""
        known = self._cases != Case.UNKNOWN
        if left_out is not None:
            known[left_out] = False
        alike = known & (self._cases & int(case) != 0)
        counts = self._sum_by_sense(known.astype(np.float64))
        shares = self._sum_by_sense(alike.astype(np.float64)) / np.maximum(counts, 1)
        if counts.any():
            shares[counts == 0] = shares[counts > 0].mean()
        return shares

    def _verdict(self, evidence: Evidence, cosines: Floats, logits: Vectors | None) -> Verdict:
        """Choose a sense from what `evidence` returned, ranking by `logits` if there are any."""
        ranking = rank(self._logits(evidence) if logits is None else logits)
        odds = np.dot(evidence.fit_features(ranking.best, ranking.runner_up), self.scoring.fit)
        return Verdict(
            sense=self.labels[ranking.best],
            runner_up=None if ranking.runner_up is None else self.labels[ranking.runner_up],
            confidence=ranking.confidence,
            fit=probability(odds),
            nearest=int(np.where(self._classes == ranking.best, cosines, -np.inf).argmax()),
            probabilities=ranking.by_label(self.labels),
        )

    def _logits(self, evidence: Evidence) -> Floats:
        scoring = self.scoring
        lift = scoring.thin_lift / evidence.counts + scoring.definition_lift * evidence.defined
        gain = scoring.likeness_gain * evidence.similarity.max()
        scale = scoring.scale * np.exp(gain - scoring.thin_damping * evidence.thinness)
        logits: Floats = scale * (evidence.closeness + lift)
        return logits + scoring.case_weight * evidence.same_case

    def _sum_by_sense(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self._starts)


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
    return float((1 + np.tanh(log_odds / 2)) / 2)


def log_odds(probability: float) -> float:
    return float(np.log(max(probability, TINY) / max(1 - probability, TINY)))


def rank(logits: Vectors | Floats) -> Ranking:
    rounded = logits.astype(np.float64).round(9)  # so that a tie is always a tie
    best, *others = np.argsort(-rounded, kind="stable").tolist()
    odds = np.exp(rounded - rounded[best])
    softmax = (odds / odds.sum()).tolist()
    return Ranking(best, others[0] if others else None, {i: softmax[i] for i in (best, *others)})


def unit_vectors(vectors: Vectors, scoring: Scoring) -> Floats:
    """Scale to a length of 1, of which the target's part and the topic's get their set shares."""
    split = vectors.shape[-1] - scoring.topic_width
    target, topic = (normalised(part.astype(np.float64)) for part in np.split(vectors, [split], -1))
    return normalised(np.concatenate([target, scoring.topic_weight * topic], -1))


def normalised(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.square(vectors).sum(-1, keepdims=True))
    result: Floats = vectors / np.maximum(lengths, TINY)
    return result
