"""SemCor with WordNet senses, as NLTK ships it."""

import re
import xml.etree.ElementTree as ET
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from wsdmeta.datasets.locations import locate_nltk
from wsdmeta.datasets.tagged_sentences import DAMAGED, Sentence, Tag, parse_xml
from wsdmeta.datasets.wordnet import standard_key
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example, Span
from wsdmeta.tokens import Token, joined

TAG_FILE = re.compile(r"/br-[^/]*\.xml$")
LEMMA = re.compile(rb' lemma="([^"]+)"')
TOKEN = re.compile(rb"<wf([^>]*)>([^<]*)")
ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
AUXILIARY = re.compile(r"(?i)be|been|being|am|is|are|was|were|ha(?:ve|ving|s|d)|do|does|did")
FUNCTION_WORD = "X"
WORD_CLASSES = {"NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "JJ": "ADJ", "RB": "ADV"}
"""Universal Dependencies' tags, by the starts of the Penn Treebank's."""


class Document(NamedTuple):
    name: str
    xml: bytes

    def sentences(self) -> Iterator[Sentence]:
        """Their senses are WordNet 3.0 sense keys.

        Left untagged: names (tagged as "person", "group" or "location"), words given several
        senses, and senses that WordNet 3.0 no longer has.
        """
        return map(_sentence, parse_xml(BytesIO(self.xml), self.name).iter("s"))

    @property
    def tags_all_words(self) -> bool:
        """In the other documents, only the verbs have senses."""
        return "brownv" not in self.name

    def words(self) -> Iterator[tuple[str, list[Token]]]:
        """Each sentence's text, and its words with their classes. A phrase is one word."""
        for sentence in parse_xml(BytesIO(self.xml), self.name).iter("s"):
            text, spans = _text(sentence)
            words = ((x, span) for x, span in zip(sentence, spans, strict=True) if x.tag == "wf")
            yield text, [Token(span, x.get("lemma", ""), _word_class(x)) for x, span in words]


def read_semcor(data: Path | None = None) -> Iterator[Sentence]:
    for document in read_documents(locate_nltk(data, "semcor")):
        yield from document.sentences()


class Mention(NamedTuple):
    """A tagged word: where it starts in the XML, and how it is written, in lower case."""

    place: int
    form: str


class SemcorIndex:
    """Finds one lemma's uses. It opens in a moment, where parsing all the XML takes seconds."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._xml = b"".join(document.xml for document in documents)
        self._places: dict[bytes, list[int]] = defaultdict(list)
        for match in LEMMA.finditer(self._xml):
            self._places[match[1].lower()].append(match.start())

    def mentions(self, lemma: str) -> dict[str, list[Mention]]:
        """The mentions of each of the lemma's senses, by sense key."""
        found = defaultdict(list)
        for place in self._places.get(lemma.replace(" ", "_").encode(errors="replace"), ()):
            if token := TOKEN.match(self._xml, self._xml.rfind(b"<", 0, place)):
                attributes, form = (part.decode(errors="replace") for part in token.groups())
                if key := _sense_key(dict(ATTRIBUTE.findall(attributes))):
                    mention = Mention(token.start(), form.lower().replace("_", " "))
                    found[standard_key(key)].append(mention)
        return found

    def sentence(self, mention: Mention) -> bytes:
        """The XML of the sentence that it is in."""
        end = self._xml.find(b"</s>", mention.place) + len(b"</s>")
        return self._xml[self._sentence_start(mention) : end]

    def use(self, mention: Mention, key: str) -> Example:
        """The mention in its sentence."""
        text, spans = _parsed(self.sentence(mention))
        tokens_before = self._xml.count(b"</", self._sentence_start(mention), mention.place)
        return Example(text, spans[tokens_before], key)

    def _sentence_start(self, mention: Mention) -> int:
        return self._xml.rfind(b"<s", 0, mention.place)


@lru_cache(maxsize=4096)
def _parsed(sentence: bytes) -> tuple[str, list[Span]]:
    return _text(parse_xml(BytesIO(sentence), "SemCor"))


def read_documents(path: Path) -> list[Document]:
    """The files in SemCor's folder or zip."""
    if path.is_dir():
        files = sorted(path.rglob("br-*.xml"))
        documents = [Document(str(file), file.read_bytes()) for file in files]
    else:
        try:
            with zipfile.ZipFile(path) as archive:
                names = sorted(filter(TAG_FILE.search, archive.namelist()))
                documents = [Document(f"{path}/{name}", archive.read(name)) for name in names]
        except (zipfile.BadZipFile, zlib.error) as error:
            raise WsdmetaError("this zip file is damaged.", DAMAGED, path) from error
    if not documents:
        raise WsdmetaError("it has no XML files.", DAMAGED, path)
    return documents


def _sentence(element: ET.Element) -> Sentence:
    text, spans = _text(element)
    tags = []
    for token, span in zip(element, spans, strict=True):
        if key := _sense_key(token.attrib):
            tags.append(Tag(key.partition("%")[0].replace("_", " "), span, key))
    return Sentence(text, tuple(tags))


def _text(sentence: ET.Element) -> tuple[str, list[Span]]:
    return joined((token.text or "").replace("_", " ") for token in sentence)


def _word_class(word: ET.Element) -> str:
    """Empty for a word that was left without a sense, as those of an idiom are."""
    tag = word.get("pos", "")
    if word.get("cmd") == "ignore":
        return FUNCTION_WORD
    if word.get("ot"):
        is_auxiliary = tag.startswith("VB") and AUXILIARY.fullmatch(word.text or "")
        return FUNCTION_WORD if is_auxiliary else ""
    return WORD_CLASSES.get(tag[:3]) or WORD_CLASSES.get(tag[:2], "")


def _sense_key(attributes: Mapping[str, str]) -> str | None:
    lemma = attributes.get("lemma", "").lower()
    sense = attributes.get("lexsn", "")
    is_name = bool(attributes.get("pn"))
    has_one_sense = bool(sense) and ";" not in sense and attributes.get("wnsn") != "0"
    return f"{lemma}%{sense}" if lemma and has_one_sense and not is_name else None
