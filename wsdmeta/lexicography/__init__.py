"""A lexicographer's work on a corpus: list uses, discover senses, label, count and report."""

DEFAULT_SAMPLE = 2000
"""The most uses that `discover` and `review` look at."""
DEFAULT_CONTEXT = 200
"""The characters on each side of a hit in a concordance, which is about what a model reads."""
