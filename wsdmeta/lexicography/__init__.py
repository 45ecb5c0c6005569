"""Discover senses, review uses, check and score what is taught, and report on a corpus."""

from wsdmeta.prediction import Prediction

DEFAULT_SAMPLE = 2000
"""The most uses that `discover` and `review` look at."""
DEFAULT_CONTEXT = 200
"""The characters on each side of a hit in a concordance, which is about what a model reads."""
NO_SENSE = "(none)"
"""What a use is counted as if it fits none of the senses."""


def counted_sense(found: Prediction) -> str:
    return NO_SENSE if found.flag == "none" else found.sense
