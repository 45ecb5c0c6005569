"""What a reader must know to trust the figures."""

from collections.abc import Iterator, Sequence

from wsdmeta.lexicography.statistics.results import Comparison, Share
from wsdmeta.lexicography.statistics.word_tally import FEWEST_CHECKS
from wsdmeta.prediction import NO_SENSE

UNAUDITED = (
    "The intervals cover sampling alone. They leave out the model's errors, which may be larger. "
    "To allow for those, check some lines with `review --audit 100`, and give them to --audit."
)
AUDITED = (
    "The checked lines correct the shares and rates by prediction-powered inference, so the "
    "intervals cover the model's errors as well as sampling. The counts of uses are uncorrected."
)
TOO_FEW_CHECKS = (
    f"A word or group with fewer than {FEWEST_CHECKS} checked lines is not corrected. Its "
    "intervals cover sampling alone, and leave out the model's errors."
)
FIT_NO_SENSE = f"{NO_SENSE} counts the uses that fit none of the senses."
TESTS = "The tests compare the model's own counts, and take each use to be independent."
NO_RATES = "There are no rates per million, because a concordance is not a whole corpus."


def notes_on(
    shares: Sequence[Share], comparisons: Sequence[Comparison], *, audited: bool
) -> Iterator[str]:
    if shares and not audited:
        yield UNAUDITED
    if any(share.checked for share in shares):
        yield AUDITED
    if audited and not all(share.checked for share in shares):
        yield TOO_FEW_CHECKS
    if any(share.sense == NO_SENSE for share in shares):
        yield FIT_NO_SENSE
    if comparisons:
        yield TESTS
    if any(share.per_million is None for share in shares):
        yield NO_RATES
