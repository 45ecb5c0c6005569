"""Each sense's share with its 95% interval, from the model's answers alone or with an audit."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot

from wsdmeta.metrics import Estimate, wilson, with_margins


@dataclass(frozen=True, slots=True)
class Check:
    """One line of an audit: the sense that the model `predicted`, and its `true` one."""

    predicted: str
    true: str


def prediction_powered(sense: str, predicted: Counter[str], checks: Sequence[Check]) -> Estimate:
    """The model's share of a sense, corrected by its errors on a random sample of the uses.

    This is prediction-powered inference (Angelopoulos et al. 2023), with the errors averaged
    apart for each predicted sense. That keeps the shares between 0 and 1, with a sum of 1:

        share = given * precision + (1 - given) * missed

    The paper's normal interval shrinks to nothing when a small sample happens to hold no error.
    So each of the three rates gets Wilson's interval, and their margins are added in quadrature,
    which is the method of variance estimates recovery (Zou and Donner 2008).

    Args:
        predicted: how many of all the uses the model gave each sense.
    """
    total = predicted.total()
    others = total - predicted[sense]
    missed_uses = sum(
        count * _true_share(sense, other, checks)
        for other, count in predicted.items()
        if other != sense
    )
    checked = sum(check.predicted == sense for check in checks)
    given = wilson(predicted[sense] / total, total)
    precision = wilson(_true_share(sense, sense, checks), checked)
    missed = wilson(missed_uses / others if others else 0.0, len(checks) - checked)

    rest = 1 - given.share
    slope = abs(precision.share - missed.share)  # how far the share moves with `given`
    return with_margins(
        given.share * precision.share + rest * missed.share,
        hypot(given.share * precision.below, rest * missed.below, slope * given.below),
        hypot(given.share * precision.above, rest * missed.above, slope * given.above),
    )


def _true_share(sense: str, predicted: str, checks: Sequence[Check]) -> float:
    """The share of `sense` among the uses given `predicted`. Unchecked, the model is believed."""
    truths = [check.true for check in checks if check.predicted == predicted] or [predicted]
    return truths.count(sense) / len(truths)
