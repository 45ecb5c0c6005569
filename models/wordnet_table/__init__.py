"""Builds the vectors of WordNet's senses that ship with `default`, for build_wordnet.py."""
