"""Discover senses, review uses, check and score what is taught, and report on a corpus."""

DEFAULT_SAMPLE = 2000
"""The most uses that `discover` and `review` look at."""
