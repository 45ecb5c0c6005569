"""What a reader must know to trust the figures."""

from collections.abc import Iterator, Sequence

from wsdmeta.lexicography.statistics.results import Comparison, Share
from wsdmeta.lexicography.statistics.shares import FEWEST_CHECKS
from wsdmeta.prediction import NO_SENSE

UNCHECKED = (
    "Unchecked counts are the model's, with its errors, so they get no interval and no test. For "
    "those, check some lines with `wsdmeta review --audit 100`, and give that file to --audit."
)
TOO_FEW_CHECKS = (
    f"A word stays unchecked unless the audit has {FEWEST_CHECKS} different lines of it, drawn at "
    "random from this whole corpus."
)
AUDITED = (
    "The checked lines correct the counts, shares and rates in every group, and the intervals "
    "cover the model's errors as well as sampling. Precision is how often the model was right in "
    "the checked lines that it gave a sense."
)
LABELLED = "Where every use has your label, the intervals cover sampling alone."
FIT_NO_SENSE = f"{NO_SENSE} counts the uses that fit none of the senses."
TESTS = (
    "The tests allow for the model's errors, and for uses that cluster in documents. Where each "
    "group is one document, they show only whether those documents differ."
)
NO_RATES = "There are no rates per million, because a concordance is not a whole corpus."


def notes_on(
    shares: Sequence[Share], comparisons: Sequence[Comparison], *, audited: bool
) -> Iterator[str]:
    whole = [share for share in shares if share.group is None]
    if any(share.low is None for share in whole):
        yield UNCHECKED
        if audited:
            yield TOO_FEW_CHECKS
    if any(share.checked for share in whole):
        yield AUDITED
    if any(share.low is not None and not share.checked for share in whole):
        yield LABELLED
    if any(share.sense == NO_SENSE for share in whole):
        yield FIT_NO_SENSE
    if comparisons:
        yield TESTS
    if any(share.per_million is None for share in whole):
        yield NO_RATES
