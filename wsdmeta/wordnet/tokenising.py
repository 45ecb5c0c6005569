"""Lemmas and parts of speech for raw text, from spaCy."""

import os
from functools import cache
from importlib.util import find_spec
from typing import Any

from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.lexicon.inflections import english_lemmas
from wsdmeta.spec.pieces import SURROGATE
from wsdmeta.tokens import Token

PIPELINES = ("en_core_web_sm", "en_core_web_md", "en_core_web_lg", "en_core_web_trf")
VARIABLE = "WSDMETA_SPACY"
GET_ONE = f"python -m spacy download {PIPELINES[0]}"
LONGEST_PART = 20_000  # characters


def tokenised(text: str) -> list[Token]:
    """Run spaCy on a text. A long one goes in parts, since spaCy's memory grows with it."""
    nlp = _pipeline(os.environ.get(VARIABLE))
    tokens = []
    start = 0
    while start < len(text):
        end = start + LONGEST_PART
        if end < len(text):
            end = text.rfind(" ", start, end) + 1 or end
        doc = nlp(SURROGATE.sub("\ufffd", text[start:end]))
        tokens += tokens_of(doc, start)
        start = end
    return tokens


def tokens_of(doc: Any, offset: int = 0) -> list[Token]:
    """A spaCy Doc's tokens. If it has no tags, all but stop words may be content words."""
    tagged = doc.has_annotation("POS")
    tokens = []
    for token in doc:
        if token.is_space:
            continue
        pos = "PRT" if token.tag_ == "RP" else token.pos_
        if not tagged:
            pos = "" if token.is_alpha and not token.is_stop else "X"
        lemma = token.lemma_ or next(iter(english_lemmas(token.text[:100])), "")
        tokens.append(Token((offset + token.idx, offset + token.idx + len(token)), lemma, pos))
    return tokens


@cache
def _pipeline(chosen: str | None) -> Any:
    """The pipeline that the user chose, or else the smallest English one that is installed."""
    import spacy

    name = chosen or next(filter(find_spec, PIPELINES), None)
    if name:
        try:
            return spacy.load(name, exclude=["parser", "ner", "senter"])
        except Exception as error:  # spaCy's errors have no common base
            cause = f"cannot load the spaCy pipeline {quoted(name, 200)}: {quoted(str(error), 200)}"
            raise WsdmetaError(cause, f"Check {VARIABLE}, or run: {GET_ONE}") from error
    warn(
        "spaCy has no English pipeline here, so parts of speech are left to the model, which is "
        f"slower and less exact. To get one, run: {GET_ONE}"
    )
    return spacy.blank("en")
