"""English Wiktionary's senses, with their definitions and example sentences."""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from wsdmeta.datasets.locations import locate
from wsdmeta.datasets.tagged_sentences import Glosses, find_lemma, parse_json
from wsdmeta.example import Example

CROSS_REFERENCE = re.compile(
    r"\b(form|forms|spelling|plural|participle|past|tense|misspelling|synonym) of\b", re.IGNORECASE
)
"""Marks a sense that only points to another entry, such as "plural of mouse"."""
LABELS = re.compile(r"\(([^)]*)\)\s*")
GRAMMAR_LABEL = re.compile(r"transitive|countable|comparable|ergative|reflexive|plural|attributive")
MARKUP = re.compile(r"<[^>]*>")


class _Sense(msgspec.Struct):
    sense: str
    examples: list[str]


class _PartOfSpeech(msgspec.Struct):
    senses: list[_Sense]


class _Etymology(msgspec.Struct, rename="camel"):
    parts_of_speech: list[_PartOfSpeech]


class _Entry(msgspec.Struct):
    etymologies: list[_Etymology]


def read_wiktionary(data: Path | None = None) -> Glosses:
    """Every word's definitions, and those of its example sentences in which it occurs."""
    glosses = Glosses({}, {})
    for word, senses in _words(locate(data, "wiktionary", "wiktionary/api")):
        for number, sense in enumerate(senses):
            definition = _without_grammar_labels(MARKUP.sub("", sense.sense))
            if not definition or CROSS_REFERENCE.search(definition):
                continue
            label = f"{word}#{number}"
            defined = Example.of_definition(word, definition, label)
            glosses.definitions.setdefault(word, []).append(defined)
            for sentence in sense.examples:
                text = MARKUP.sub("", sentence)
                if span := find_lemma(word, text):
                    glosses.sentences.setdefault(word, []).append(Example(text, span, label))
    return glosses


def _words(folder: Path) -> Iterator[tuple[str, list[_Sense]]]:
    for path in sorted(folder.glob("*/*.json")):
        for word, entry in parse_json(path, dict[str, _Entry]).items():
            parts = [part for etymology in entry.etymologies for part in etymology.parts_of_speech]
            if word.strip():
                yield word, [sense for part in parts for sense in part.senses]


def _without_grammar_labels(definition: str) -> str:
    """Drop labels such as "transitive", which glossaries lack. Those that name a field stay."""
    labels = LABELS.match(definition)
    if not labels:
        return definition.strip()
    kept = [label for label in labels[1].split(", ") if not GRAMMAR_LABEL.search(label)]
    rest = definition[labels.end() :].strip()
    return f"({', '.join(kept)}) {rest}" if kept and rest else rest
