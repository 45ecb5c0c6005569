"""Sense-tagged sentences, and the word-in-context examples that they hold."""

import re
import xml.etree.ElementTree as ET
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from random import Random
from typing import IO, TypeVar

import msgspec

from wsdmeta.errors import WsdmetaError, where
from wsdmeta.example import Example, Span

T = TypeVar("T")
Uses = dict[str, list[Example]]
"""Labelled examples by lemma."""

WORD = re.compile(r"[\w-]+")
DAMAGED = "Restore the file, or run `wsdmeta data fetch --force`."


@dataclass(frozen=True, slots=True)
class Tag:
    lemma: str
    span: Span
    sense: str


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    tags: tuple[Tag, ...]


@dataclass(frozen=True)
class Glosses:
    """A dictionary's definitions and example sentences, by lemma."""

    definitions: Uses
    sentences: Uses


def uses_by_word(sentences: Iterable[Sentence], *, repeats: bool = False) -> Uses:
    """Group the tags by lemma.

    Args:
        repeats: keep every occurrence. Otherwise a word keeps its first in each distinct
            sentence, so that no sentence can fall on both sides of an episode.
    """
    uses: Uses = defaultdict(list)
    seen: set[tuple[str, str]] = set()
    for sentence in sentences:
        for tag in sentence.tags:
            if repeats or (tag.lemma, sentence.text) not in seen:
                seen.add((tag.lemma, sentence.text))
                uses[tag.lemma].append(Example(sentence.text, tag.span, tag.sense))
    return dict(uses)


def by_sense(examples: Iterable[Example]) -> list[list[Example]]:
    """Group the examples by label, in order of first appearance."""
    groups: dict[str | None, list[Example]] = defaultdict(list)
    for example in examples:
        groups[example.label].append(example)
    return list(groups.values())


def sample_up_to(items: Sequence[T], count: int, rng: Random) -> list[T]:
    """`count` items in random order, or all of them if there are fewer."""
    return rng.sample(items, min(len(items), count))


def sample_each_sense(senses: Iterable[list[Example]], count: int, rng: Random) -> list[Example]:
    """Up to `count` examples of each sense, in one list."""
    return [example for examples in senses for example in sample_up_to(examples, count, rng)]


def find_lemma(lemma: str, text: str) -> Span | None:
    """Where the lemma first occurs in the text. Only its first word may be inflected."""
    import simplemma

    head, _, rest = lemma.partition(" ")
    for match in WORD.finditer(text):
        form = match[0].lower()
        if form == head or (form[0] == head[0] and simplemma.lemmatize(form, "en") == head):
            if not rest:
                return match.span()
            if text[match.end() :].lower().startswith(f" {rest}"):
                return match.start(), match.end() + 1 + len(rest)
    return None


def parse_json(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except msgspec.DecodeError as error:
        raise WsdmetaError(f"this is not the corpus's JSON: {error}.", DAMAGED, path) from error


def parse_xml(file: IO[bytes] | BufferedIOBase, name: str) -> ET.Element:
    try:
        return ET.parse(file).getroot()
    except ET.ParseError as error:
        cause = f"this is not well-formed XML ({str(error).partition(':')[0]})."
        raise WsdmetaError(cause, DAMAGED, where(name, error.position[0])) from error
