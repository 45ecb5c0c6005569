"""The Princeton Gloss Corpus: WordNet's own definitions, with their words tagged by sense."""

import gzip
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from pathlib import Path

from wsdmeta.datasets.locations import locate
from wsdmeta.datasets.tagged_sentences import DAMAGED, Sentence, Tag, parse_xml
from wsdmeta.datasets.wordnet import standard_key
from wsdmeta.errors import WsdmetaError
from wsdmeta.tokens import joined

TOKENS = ("wf", "cf")
"""The elements of a word on its own, and of one that is part of a phrase."""


def read_gloss_corpus(data: Path | None = None) -> Iterator[Sentence]:
    """One sentence for each definition. Phrases, and words with several senses, stay untagged."""
    for path in sorted(locate(data, "gloss-corpus", "gloss-corpus/merged").glob("*.xml.gz")):
        try:
            with gzip.open(path) as file:
                root = parse_xml(file, str(path))
        except (OSError, EOFError) as error:
            raise WsdmetaError("this file is damaged.", DAMAGED, path) from error
        yield from map(_sentence, root.iter("def"))


def _sentence(definition: ET.Element) -> Sentence:
    tokens = [element for element in definition.iter() if element.tag in TOKENS]
    text, spans = joined("".join(token.itertext()).strip() for token in tokens)
    tags = []
    for token, span in zip(tokens, spans, strict=True):
        keys = [sense.get("sk", "") for sense in token.findall("id")]
        if token.tag == "wf" and len(keys) == 1 and not keys[0].startswith("purposefully_ignored"):
            lemma = keys[0].partition("%")[0].replace("_", " ")
            tags.append(Tag(lemma, span, standard_key(keys[0])))
    return Sentence(text.rstrip("; "), tuple(tags))
