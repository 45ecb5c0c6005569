"""SemCor with senses from the New Oxford American Dictionary (Yuan et al. 2016)."""

import xml.etree.ElementTree as ET
from collections.abc import Iterator
from pathlib import Path

from wsdmeta.datasets.locations import locate
from wsdmeta.datasets.tagged_sentences import DAMAGED, Sentence, Tag, parse_xml
from wsdmeta.errors import WsdmetaError

SENTENCE_STARTS = ("SENTENCE_BREAK", "PARAGRAPH_BREAK")


def read_noad(data: Path | None = None) -> Iterator[Sentence]:
    folder = locate(data, "semcor-noad", "semcor-noad/semcor")
    paths = sorted(folder.rglob("*.xml"))
    if not paths:
        raise WsdmetaError("this folder has no XML files.", DAMAGED, folder)
    for path in paths:
        with path.open("rb") as file:
            sentences: list[list[ET.Element]] = []
            for word in parse_xml(file, str(path)).iter("word"):
                if not sentences or word.get("break_level") in SENTENCE_STARTS:
                    sentences.append([])
                sentences[-1].append(word)
        try:
            yield from map(_sentence, sentences)
        except KeyError as error:
            raise WsdmetaError(f"a <word> has no {error} attribute.", DAMAGED, path) from error


def _sentence(words: list[ET.Element]) -> Sentence:
    text = ""
    tags = []
    for word in words:
        if text and word.get("break_level") != "NO_BREAK":
            text += " "
        start = len(text)
        text += word.attrib["text"]
        if sense := word.get("sense"):
            lemma = word.attrib["lemma"].lower()
            tags.append(Tag(lemma, (start, len(text)), sense.rpartition("/")[2]))
    return Sentence(text, tuple(tags))
