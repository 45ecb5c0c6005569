"""Rows from words that a part-of-speech tagger has been over."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from wsdmeta.formats.rows import Markup, Row
from wsdmeta.tokens import Token, joined

# Each Universal tag, with its like in the Penn Treebank's, TreeTagger's, Brown's, CLAWS's and
# STTS's tag sets. The first that matches the start of a tag is taken.
UNIVERSAL_TAGS = {
    "PRT": "PRT|RP|AVP|PTKVZ",
    "PROPN": "PROPN|NNP|NP|NE$",
    "NUM": "NUM|CD|CRD|CARD|MC",
    "NOUN": "NOUN|NN|ND1|N$",
    "AUX": "AUX|MD|VM|BE|HV",
    "VERB": "V",
    "ADJ": "ADJ|JJ|AJ",
    "ADV": "ADV|AV|R[ABEGLRT]",
    "INTJ": "INTJ|UH|ITJ",
    "ADP": "ADP|APP[RO]|IN|I[FIOW]|PRF",
    "DET": "DET|DT|DD|AT|ART",
    "PRON": r"PRON|PRP\$|PN|PP|WP",
    "CCONJ": "CCONJ|CC|CJC|KON",
    "SCONJ": "SCONJ|CS|CJS|KOU",
    "PART": "PART|TO|POS",
    "SYM": "SYM",
    "PUNCT": r"PU|SENT|\W",
}


@dataclass(frozen=True, slots=True)
class TaggedWord:
    """A token and its line. It is `glued` if the file says that no space comes before it."""

    line: int
    form: str
    tag: str = ""
    lemma: str = ""
    glued: bool = False


@lru_cache(maxsize=1024)
def universal_tag(tag: str) -> str:
    """The Universal tag for one of any usual English set. It is X if there is no telling."""
    for universal, pattern in UNIVERSAL_TAGS.items():
        if re.match(pattern, tag.upper()):
            return universal
    return "X" if tag else ""


def tagged_row(line: int, words: Sequence[TaggedWord], fields: dict[str, Any]) -> Row:
    """The words as ordinary text, with their lemmas and parts of speech as the row's tokens."""
    glued = {index for index, word in enumerate(words) if word.glued}
    text, spans = joined((word.form for word in words), glued)
    row = Row(line, {"line": line, **fields, "text": text})
    placed = list(zip(words, spans, strict=True))
    tokens = [Token(span, word.lemma, universal_tag(word.tag)) for word, span in placed]
    row.markup = Markup(text, tokens=tokens)
    row.line_starts = [(start, word.line) for word, (start, _) in placed]
    return row
