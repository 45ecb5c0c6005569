"""Each sense's share in each group, corrected by an audit, with its 95% interval.

A use whose sense the user gave is counted as it is. For each sense that the model gives, the audit
shows what such uses really are, and the unchecked ones are divided in those proportions. This is
prediction-powered inference (Angelopoulos et al. 2023), post-stratified by the model's answer.

A group's proportions are those of its own checked lines, drawn towards those of the other groups'.
That is a Dirichlet-multinomial model, whose variance grows as a group has fewer lines of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wsdmeta.inference.scoring import TINY, Floats
from wsdmeta.metrics import Z

BORROWED = 3.0
"""All the other groups' lines together count for no more than so many of a group's own."""
IMAGINED = 1.0
"""So many lines, half of them errors, keep an audit that found none from ruling errors out."""
IN_GROUPS = 2.0
"""So many times as many are shared among the groups, since any one may hide errors of its own."""


@dataclass(frozen=True, slots=True)
class Check:
    """A checked line, by indices. Its `weight` is the inverse of its chance of being drawn."""

    group: int
    predicted: int
    true: int
    weight: float = 1.0


@dataclass(frozen=True)
class Estimates:
    """Each is (groups, senses).

    Attributes:
        uses: how many have the sense.
        variance: of that number, from the model's errors alone.
        centre: that number, had the audit also met the errors that it could have missed.
        totals: (groups, 1), the uses of all senses.
    """

    uses: Floats
    variance: Floats
    centre: Floats
    totals: Floats

    @property
    def shares(self) -> Floats:
        return self.uses / np.maximum(self.totals, 1)

    def intervals(self) -> tuple[Floats, Floats]:
        """Wilson's, for the size of sample that would vary as much.

        That leans towards one half, but a sense that the model gives may not be there at all. So
        each interval also holds the usual margin for the errors, on both sides of its share.
        """
        totals = np.maximum(self.totals, 1)
        centre = self.centre / totals
        sampling = np.maximum(centre * (1 - centre), TINY)
        size = sampling / (sampling / totals + self.variance / totals**2)
        middle = (centre * size + Z**2 / 2) / (size + Z**2)
        margin = Z * np.sqrt(sampling * size + Z**2 / 4) / (size + Z**2)
        for_errors = Z * np.sqrt(self.variance) / totals
        low = np.minimum(middle - margin, self.shares - for_errors)
        high = np.maximum(middle + margin, self.shares + for_errors)
        return low.clip(0, 1), high.clip(0, 1)


def estimate(
    known: Floats, unchecked: Floats, checks: Sequence[Check], members: Floats | None = None
) -> tuple[Estimates, Estimates]:
    """Estimate the groups, and then the whole as one more.

    Args:
        known: (groups, senses), the uses that are labelled or checked.
        unchecked: (groups, senses), the others, by the model's answer.
        members: (senses, sums), which senses each result adds up. By default each is by itself.
    """
    groups, senses = known.shape
    members = np.eye(senses) if members is None else members
    if not checks:
        counts = known + unchecked
        return _as_counted(counts, members), _as_counted(_total(counts), members)
    weights = np.zeros((groups, senses, senses))
    squares = np.zeros((groups, senses, 1))
    for check in checks:
        weights[check.group, check.predicted, check.true] += check.weight
        squares[check.group, check.predicted] += check.weight**2
    own = _as_lines(weights, squares)
    others = _as_lines(weights.sum(0) - weights, squares.sum(0) - squares)
    parts = _divide(known, unchecked, own, others, members)
    everything = _as_lines(weights.sum(0), squares.sum(0))[None]
    pooled = _divide(_total(known), _total(unchecked), everything, None, members)
    uses = _total(parts.uses)  # so that the groups add up to the whole
    centre = (pooled.centre + uses - pooled.uses).clip(0, pooled.totals)
    return parts, Estimates(uses, pooled.variance, centre, pooled.totals)


def _as_counted(counts: Floats, members: Floats) -> Estimates:
    """With no audit. Its intervals are honest only if every use is labelled."""
    uses = counts @ members
    return Estimates(uses, np.zeros_like(uses), uses, counts.sum(1, keepdims=True))


def _total(counts: Floats) -> Floats:
    total: Floats = counts.sum(0, keepdims=True)
    return total


def _as_lines(weights: Floats, squares: Floats) -> Floats:
    """The weights, scaled to the number of equal lines that they are worth (Kish 1965)."""
    weights = np.where(weights > 1e-9, weights, 0)  # what a subtraction leaves of nothing
    lines: Floats = weights * weights.sum(-1, keepdims=True) / np.maximum(squares, TINY)
    return lines


def _divide(
    known: Floats, unchecked: Floats, own: Floats, others: Floats | None, members: Floats
) -> Estimates:
    """`own` and `others` are checked lines, (groups, the model's sense, the true sense)."""
    right = np.eye(known.shape[1])
    # A mistaken use is likelier to have a common sense.
    sizes = (known + unchecked).sum(0)
    mistakes = (1 - right) * (sizes + sizes.mean())
    mistakes /= np.maximum(mistakes.sum(1, keepdims=True), TINY)
    imagined = IMAGINED * (right + mistakes) / 2
    found = _with_borrowed(own, others, TINY * right)  # with no line, the model is believed
    feared = _with_borrowed(own, others, imagined)
    lines = feared.sum(-1, keepdims=True)
    rates = (feared / lines @ members).clip(0, 1)
    counts = unchecked[..., None]
    # This is the variance of a beta-binomial count.
    variance = counts * rates * (1 - rates) * (counts + lines) / (lines + 1)
    return Estimates(
        uses=known @ members + (counts * found / found.sum(-1, keepdims=True)).sum(1) @ members,
        variance=variance.sum(1),
        centre=known @ members + (counts * rates).sum(1),
        totals=(known + unchecked).sum(1, keepdims=True),
    )


def _with_borrowed(own: Floats, others: Floats | None, prior: Floats) -> Floats:
    if others is None:
        return own + prior
    pool = others + prior
    borrowed: Floats = pool * BORROWED / (BORROWED + 1 + pool.sum(-1, keepdims=True))
    return own + borrowed + prior * IN_GROUPS / max(2, len(own))
