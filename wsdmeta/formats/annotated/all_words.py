"""The all-words XML of Raganato et al. (2017), in which a sentence is a row, and its key files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO
from xml.parsers import expat

from wsdmeta.errors import WsdmetaError, quoted, where
from wsdmeta.example import Span
from wsdmeta.formats.format import Document, InputFormat, OnlyFrom, OutputFormat, Writing
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Markup, Row
from wsdmeta.formats.streams.opening import open_bytes, open_text
from wsdmeta.formats.streams.text import MAX_ROW_CHARACTERS, too_long
from wsdmeta.tokens import Token, joined

CHUNK_BYTES = 1 << 16
# Most of a sentence's bytes are markup.
MAX_SENTENCE_BYTES = 20 * MAX_ROW_CHARACTERS
WORD_ELEMENTS = ("wf", "instance")
BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
REMEDY = (
    "XML must be TEI, JATS, PubMed's, or a <corpus> of <sentence>, <wf> and <instance>. To read "
    "all the text of any other, by TEI's rules, add --from tei."
)


def read_unified(path: str) -> Iterator[Row]:
    with open_bytes(path) as content:
        yield from _rows(content, path)


def _rows(content: IO[bytes], path: str) -> Iterator[Row]:
    parser = _Parser(path)
    while chunk := content.read(CHUNK_BYTES):
        yield from parser.feed(chunk)
        if content.tell() - parser.last_sentence_end > MAX_SENTENCE_BYTES:
            raise too_long(parser.place)
    yield from parser.feed(b"")


@dataclass
class _Word:
    """A <wf>, or an <instance>, which alone has an `id`."""

    line: int
    lemma: str
    pos: str
    id: str = ""
    pieces: list[str] = field(default_factory=list)

    @property
    def form(self) -> str:
        form = "".join(self.pieces).strip() or self.lemma or "_"
        return BRACKETS.get(form.upper(), form)

    def token(self, span: Span) -> Token:
        return Token(span, self.lemma, self.pos, self.id)


class _Parser:
    """Turns the file into rows, a chunk at a time. `last_sentence_end` is in bytes."""

    def __init__(self, path: str) -> None:
        self.last_sentence_end = 0
        self._path = path
        self._open_elements: list[str] = []
        self._sentence = Row(0, {})
        self._words: list[_Word] = []
        self._finished: list[Row] = []
        self._expat = expat.ParserCreate()
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._text
        self._expat.EntityDeclHandler = self._refuse_entity

    @property
    def place(self) -> str:
        return where(self._path, self._expat.CurrentLineNumber)

    def feed(self, chunk: bytes) -> list[Row]:
        """The sentences that end in this chunk. An empty chunk ends the file."""
        self._finished = []
        try:
            self._expat.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            cause = f"this is not well-formed XML: {expat.ErrorString(error.code)}."
            raise WsdmetaError(cause, REMEDY, where(self._path, error.lineno)) from error
        except (LookupError, ValueError) as error:
            cause = f"its encoding cannot be read: {error}."
            raise WsdmetaError(cause, "Save it as UTF-8.", where(self._path, 1)) from error
        return self._finished

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._check_nesting(name)
        if name == "sentence":
            self._sentence = Row(self._expat.CurrentLineNumber, dict(attributes))
            self._words = []
        elif name in WORD_ELEMENTS:
            line = self._expat.CurrentLineNumber
            word = _Word(line, attributes.get("lemma", ""), attributes.get("pos", ""))
            if name == "instance":
                word.id = self._instance_id(attributes)
            self._words.append(word)
        self._open_elements.append(name)

    def _check_nesting(self, name: str) -> None:
        if not self._open_elements and name != "corpus":
            cause = f".xml files cannot be read if they start with {quoted(f'<{name}>')}."
            raise WsdmetaError(cause, REMEDY, self.place)
        if name in WORD_ELEMENTS:
            allowed = self._open_elements[-1] == "sentence"
        else:
            allowed = "sentence" not in self._open_elements
        if not allowed:
            raise WsdmetaError(f"{quoted(f'<{name}>')} cannot stand here.", REMEDY, self.place)

    def _instance_id(self, attributes: dict[str, str]) -> str:
        if len(attributes.get("id", "").split()) != 1:
            remedy = "Give it one, with no space."
            raise WsdmetaError("this <instance> has no id.", remedy, self.place)
        return attributes["id"]

    def _text(self, text: str) -> None:
        if self._open_elements[-1] in WORD_ELEMENTS:
            self._words[-1].pieces.append(text)
        elif text.strip():
            raise WsdmetaError("this text is outside any <wf> or <instance>.", REMEDY, self.place)

    def _end(self, name: str) -> None:
        self._open_elements.pop()
        if name == "sentence":
            self._finished.append(self._complete(self._sentence))
            self.last_sentence_end = self._expat.CurrentByteIndex

    def _complete(self, row: Row) -> Row:
        text, spans = joined(word.form for word in self._words)
        if len(text) > MAX_ROW_CHARACTERS:
            raise too_long(where(self._path, row.line))
        tokens = [word.token(span) for word, span in zip(self._words, spans, strict=True)]
        row.line_starts = [(span[0], w.line) for w, span in zip(self._words, spans, strict=True)]
        instances = [token for token in tokens if token.id]
        row.markup = Markup(text, tokens=tokens, instances=instances)
        row.fields["text"] = text
        row.fields["instances"] = [_instance_fields(token) for token in instances]
        return row

    def _refuse_entity(self, *_: object) -> None:
        raise WsdmetaError("entities may not be declared.", "Remove the DOCTYPE.", self.place)


def _instance_fields(token: Token) -> dict[str, object]:
    start, end = token.span
    return {"id": token.id, "lemma": token.lemma, "pos": token.pos, "start": start, "end": end}


INPUT = InputFormat(
    name="xml",
    extensions=(".xml",),
    read=lambda file: Document(_rows(file.binary(), file.name)),
    xml_roots=("corpus",),
)


def read_keys(path: str) -> dict[str, set[str]]:
    """Each instance's sense keys. As in the official scorer, the lines of one id add up."""
    keys: dict[str, set[str]] = {}
    with open_text(path, None) as source:
        for number, line in source.lines():
            if not line.strip():
                continue
            instance, *senses = line.split()
            if not senses or instance.startswith(("<", "{")):  # XML or JSON, given by mistake
                raise WsdmetaError(
                    f"{quoted(line.strip())} is not a line of a key file.",
                    "Each line must be an instance's id, and then one or more sense keys.",
                    where(source.name, number),
                )
            keys.setdefault(instance, set()).update(senses)
    return keys


def write(file: IO[str], results: Iterable[Result], how: Writing) -> None:
    """An instance with no answer gets no line, as the scorer expects."""
    for result in results:
        senses = {(found.start, found.end): found.sense for found in result.predictions}
        for token in result.row.markup.instances or ():
            if token.span in senses:
                key = "_".join(senses[token.span].split())
                file.write(f"{token.id} {key}\n")


def _is_named_like_gold_keys(path: Path, input_format: str) -> bool:
    return input_format == "xml" and path.name.endswith(".key.txt")


KEY_OUTPUT = OutputFormat(
    name="key",
    extensions=(".key",),
    write=write,
    claims=_is_named_like_gold_keys,
    spans_only=True,
    only_from=OnlyFrom("xml", "only a .data.xml file has the ids that a key file needs."),
)
