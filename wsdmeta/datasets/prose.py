"""Unlabelled modern prose from three fields, as passages of a sentence or a few."""

import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from wsdmeta.datasets.locations import locate
from wsdmeta.datasets.tagged_sentences import parse_json

SENTENCE_BREAK = re.compile(r"(?<=[a-z0-9)\] ][.?!])\s+(?=[A-Z])")
FEWEST_WORDS = 6
MOST_CHARACTERS = 600
RUN_ON_ONE_IN = 5
"""One sentence in so many shares its passage with the next, since users' rows hold several."""
VALIDATION_ONE_IN = 12
"""One document in so many is kept from training."""
MARKDOWN = re.compile(r"\{:[^}]*\}|<[^>]*>|\]\([^)]*\)|[*\[\]\\]")

Document = tuple[str, list[str]]
"""A name, and paragraphs."""


@dataclass(frozen=True)
class Passages:
    train: list[str]
    validation: list[str]


def read_passages(corpus: str, data: Path | None = None) -> Passages:
    """The distinct passages of one of `CORPORA`, split by document."""
    passages = Passages([], [])
    seen = set()
    for name, paragraphs in CORPORA[corpus](data):
        part = passages.validation if _one_in(VALIDATION_ONE_IN, name) else passages.train
        for paragraph in paragraphs:
            for passage in _split(paragraph):
                if passage not in seen:
                    seen.add(passage)
                    part.append(passage)
    return passages


def _split(paragraph: str) -> Iterator[str]:
    passage = ""
    sentences = SENTENCE_BREAK.split(" ".join(paragraph.split()))
    for number, sentence in enumerate(sentences, 1):
        passage = f"{passage} {sentence}".lstrip()
        if number == len(sentences) or not _one_in(RUN_ON_ONE_IN, sentence):
            if len(passage.split()) >= FEWEST_WORDS and len(passage) <= MOST_CHARACTERS:
                yield passage
            passage = ""


def _one_in(count: int, text: str) -> bool:
    """True for about one text in `count`, and always for the same ones."""
    return zlib.crc32(text.encode()) % count == 0


def _wikipedia(data: Path | None) -> Iterator[Document]:
    """The opening paragraphs of Wikipedia's articles."""
    folder = locate(data, "wikipedia-leads", "wikipedia-leads/traindev_request_tok")
    for path in sorted(folder.glob("*.json")):
        for title, lead in parse_json(path, dict[str, str]).items():
            yield title, [lead]


def _craft(data: Path | None) -> Iterator[Document]:
    """Biomedical articles, which have a paragraph on each line."""
    for path in sorted(locate(data, "craft", "craft/articles/txt").glob("*.txt")):
        yield path.name, path.read_text("utf-8").splitlines()


def _openstax(data: Path | None) -> Iterator[Document]:
    """The sections of an economics textbook, without their headings, tables and markup."""
    folder = locate(data, "openstax-economics", "openstax-economics/contents")
    for path in sorted(folder.glob("*.md")):
        lines = (MARKDOWN.sub("", line).strip() for line in path.read_text("utf-8").splitlines())
        yield path.name, [line for line in lines if line[:1].isalpha() and line[-1] in ".?"]


CORPORA: dict[str, Callable[[Path | None], Iterator[Document]]] = {
    "wikipedia-leads": _wikipedia,
    "craft": _craft,
    "openstax-economics": _openstax,
}
