"""DWUG's tables of uses, which keep each target's offsets in one cell, as `75:79`."""

import re

from wsdmeta.formats.rows import Row
from wsdmeta.formats.tagged_words import universal_tag

TARGET = "indexes_target_token"
SENTENCE = "indexes_target_sentence"
OFFSETS = re.compile(r"(\d{1,9}):(\d{1,9})")
PART_OF_SPEECH = re.compile(r"_(?:nn|vb|jj|rb)$")  # as in the lemma bank_nn


def with_target(row: Row) -> Row:
    """Give the row the word, the span and the sentence that its cells stand for."""
    start, _, end = str(row.get(TARGET)).strip().partition(":")
    row.implied = {"start": start, "end": end, "pos": universal_tag(row.name("pos") or "")}
    if lemma := row.name("lemma") or row.name("word"):
        row.implied["word"] = PART_OF_SPEECH.sub("", lemma)
    if sentence := OFFSETS.fullmatch(row.name(SENTENCE) or ""):
        row.sentence = int(sentence[1]), int(sentence[2])
    return row
