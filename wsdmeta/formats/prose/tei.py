"""The XML of the Text Encoding Initiative. A paragraph, a heading or a stanza is a row."""

import html
import re
from collections.abc import Iterator
from xml.parsers import expat

from wsdmeta.errors import where
from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.prose.paragraphs import Draft, paragraph
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.text import MAX_ROW_CHARACTERS, too_long
from wsdmeta.formats.xml_parsing import CHUNK_BYTES, local_name, parse_chunk

BLOCK = re.compile(
    "ab|byline|castItem|cell|closer|dateline|div[1-7]?|docAuthor|docImprint|head|item|label|lg"
    "|listBibl|opener|p|salute|signed|sp|speaker|text|titlePart|trailer|u"
)
# These may interrupt a sentence, so each is a row of its own, after the paragraph that holds it.
ASIDES = ("note", "stage", "figure")
# What editors say about the text, running heads (fw), and what the author struck out.
NOT_TEXT = frozenset(
    ("teiHeader", "facsimile", "standOff", "figDesc", "desc", "fw", "del", "rdg", "formula", "code")
)
# In a <choice>, these stand beside the corrected or modern reading.
SUPERSEDED = ("sic", "orig", "abbr")
LINE_BREAKS = ("l", "lb", "pb", "cb", "s", "bibl", "addrLine", "space")


def read(file: InputFile) -> Document:
    return Document(_rows(file))


def _rows(file: InputFile) -> Iterator[Row]:
    parser = _Parser(file.path)
    content = file.binary()
    while chunk := content.read(CHUNK_BYTES):
        yield from parser.feed(chunk)
    yield from parser.feed(b"")


class _Parser:
    """Turns the file into rows, a chunk at a time. There is a draft for each open aside too."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._open_elements = [""]
        self._hidden_depth = 0
        self._after_word = False
        self._characters = 0
        self._drafts = [Draft()]
        self._asides: list[Row] = []
        self._finished: list[Row] = []
        self._expat = expat.ParserCreate()
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._text
        # Older files leave entities such as &mdash; to a DTD, which is never fetched.
        self._expat.SkippedEntityHandler = lambda name, _: self._text(html.unescape(f"&{name};"))

    def feed(self, chunk: bytes) -> list[Row]:
        """The rows that end in this chunk. An empty chunk ends the file."""
        self._finished = []
        parse_chunk(self._expat, chunk, self._path, "Correct it in an XML editor.")
        if not chunk:
            self._end_paragraph()
        return self._finished

    def _start(self, element: str, attributes: dict[str, str]) -> None:
        name = local_name(element)
        is_superseded = name in SUPERSEDED and self._open_elements[-1] == "choice"
        self._open_elements.append(name)
        line = self._expat.CurrentLineNumber
        if self._hidden_depth or name in NOT_TEXT or is_superseded:
            self._hidden_depth += 1
        elif name in ASIDES:
            self._drafts.append(Draft())
        elif BLOCK.fullmatch(name):
            self._end_paragraph()
        elif name in LINE_BREAKS and attributes.get("break") == "no":
            self._drafts[-1].break_word(line)
        elif name in LINE_BREAKS:
            self._drafts[-1].break_line(line)
        elif name == "w" and self._after_word:
            self._text(" ")

    def _end(self, element: str) -> None:
        name = self._open_elements.pop()
        if self._hidden_depth:
            self._hidden_depth -= 1
        elif name in ASIDES:
            self._end_paragraph()
            self._drafts.pop()
        elif BLOCK.fullmatch(name):
            self._end_paragraph()
        self._after_word = name in ("w", "pc")

    def _text(self, text: str) -> None:
        self._after_word = False
        # Between the readings of a <choice> there is only layout.
        if self._hidden_depth or self._open_elements[-1] == "choice":
            return
        line = self._expat.CurrentLineNumber
        self._drafts[-1].add(text, line)
        self._characters += len(text)
        if self._characters > MAX_ROW_CHARACTERS:
            raise too_long(where(self._path, line))

    def _end_paragraph(self) -> None:
        row = paragraph(self._drafts[-1].take())
        rows = [row] if row else []
        if len(self._drafts) > 1:
            self._asides += rows
        else:
            self._finished += rows + self._asides
            self._asides = []
            self._characters = 0


INPUT = InputFormat(
    name="tei",
    extensions=(".tei",),
    read=read,
    xml_roots=("TEI", "TEI.2", "teiCorpus", "teiCorpus.2"),
    is_document=True,
)
