"""Tagging with WordNet's senses. It needs the `wordnet` extra."""
