"""SemCor with WordNet senses, as NLTK ships it."""

import re
import xml.etree.ElementTree as ET
import zipfile
from collections.abc import Iterator
from pathlib import Path

from wsdmeta.datasets.corpus import DAMAGED, Sentence, Tag, parse_xml
from wsdmeta.datasets.locations import locate_nltk
from wsdmeta.errors import WsdmetaError
from wsdmeta.tokens import joined

TAG_FILE = re.compile(r"/br-[^/]*\.xml$")


def read_semcor(data: Path | None = None) -> Iterator[Sentence]:
    yield from read_sentences(locate_nltk(data, "semcor"))


def read_sentences(path: Path) -> Iterator[Sentence]:
    """From SemCor's folder or zip. Senses are WordNet 3.0 sense keys.

    Left untagged: names (tagged as "person", "group" or "location"), words given several
    senses, and senses that WordNet 3.0 no longer has.
    """
    found = False
    for document in _documents(path):
        found = True
        yield from map(_sentence, document.iter("s"))
    if not found:
        raise WsdmetaError("it has no XML files.", DAMAGED, path)


def _documents(path: Path) -> Iterator[ET.Element]:
    if path.is_dir():
        for member in sorted(path.rglob("br-*.xml")):
            with member.open("rb") as file:
                yield parse_xml(file, str(member))
        return
    try:
        with zipfile.ZipFile(path) as archive:
            for name in sorted(name for name in archive.namelist() if TAG_FILE.search(name)):
                with archive.open(name) as entry:
                    yield parse_xml(entry, f"{path}/{name}")
    except zipfile.BadZipFile as error:
        raise WsdmetaError("this zip file is damaged.", DAMAGED, path) from error


def _sentence(element: ET.Element) -> Sentence:
    text, spans = joined((token.text or "").replace("_", " ") for token in element)
    tags = []
    for token, span in zip(element, spans, strict=True):
        lemma = token.get("lemma", "").lower()
        sense = token.get("lexsn", "")
        is_name = bool(token.get("pn"))
        has_one_sense = bool(sense) and ";" not in sense and token.get("wnsn") != "0"
        if lemma and has_one_sense and not is_name:
            tags.append(Tag(lemma.replace("_", " "), span, f"{lemma}%{sense}"))
    return Sentence(text, tuple(tags))
