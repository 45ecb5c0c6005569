"""Discover senses, review uses, check and score what is taught, and report on a corpus."""
