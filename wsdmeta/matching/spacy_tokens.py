"""Lemmas and parts of speech for raw text, from spaCy."""

import os
from functools import cache
from importlib.util import find_spec
from typing import Any

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.matching.inflections import NO_INFLECTION, english_lemmas, language_code
from wsdmeta.spec.pieces import SURROGATE
from wsdmeta.tokens import Token

SIZES = ("sm", "md", "lg", "trf")
TRAINED_ON_THE_WEB = ("en", "zh")  # the other languages' pipelines are named after news
VARIABLE = "WSDMETA_SPACY"
LONGEST_PART = 20_000  # characters


class NoPipelineError(WsdmetaError):
    """It is no one row's fault, so it ends a run."""


def chosen_pipeline_tokens(text: str) -> list[Token] | None:
    """An English text's tokens, if the user has named a pipeline."""
    chosen = os.environ.get(VARIABLE)
    return _run(_pipeline(chosen, "en"), text) if chosen else None


def tagged(text: str, language: str) -> list[Token]:
    """A text's tokens, with their parts of speech."""
    code = language_code(language)
    code = "en" if code == NO_INFLECTION else code
    nlp = _pipeline(os.environ.get(VARIABLE), code) if find_spec("spacy") else None
    if nlp is None:
        raise NoPipelineError(
            "match_pos needs parts of speech, but the input has no tags and spaCy has no pipeline.",
            f'Tag the input, or run: pip install ".[spacy]" && {_download_command(code)}',
        )
    return _run(nlp, text)


def _run(nlp: Any, text: str) -> list[Token]:
    """A long text goes in parts, since spaCy's memory grows with it."""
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
    """A spaCy Doc's tokens."""
    tokens = []
    for token in doc:
        if token.is_space:
            continue
        pos = "PRT" if token.tag_ == "RP" else token.pos_
        lemma = token.lemma_ or next(iter(english_lemmas(token.text[:100])), "")
        start = offset + token.idx
        tokens.append(Token((start, start + len(token)), lemma, pos, guessed=True))
    return tokens


def _pipeline_names(code: str) -> list[str]:
    genre = "web" if code in TRAINED_ON_THE_WEB else "news"
    return [f"{code}_core_{genre}_{size}" for size in SIZES]


def _download_command(code: str) -> str:
    return f"python -m spacy download {_pipeline_names(code)[0]}"


@cache
def _pipeline(chosen: str | None, code: str) -> Any:
    """The pipeline that the user chose, or else the language's smallest, if one is installed."""
    name = chosen or next(filter(find_spec, _pipeline_names(code)), None)
    if not name:
        return None
    try:
        import spacy

        return spacy.load(name, exclude=["parser", "ner", "senter"])
    except Exception as error:  # spaCy's errors have no common base
        cause = f"cannot load the spaCy pipeline {quoted(name, 200)}: {quoted(str(error), 200)}"
        raise NoPipelineError(
            cause, f"Check {VARIABLE}, or run: {_download_command(code)}"
        ) from error
