"""The all-words XML of Raganato et al. (2017), and its key files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.parsers import expat

from wsdmeta.errors import WsdmetaError, quoted, where
from wsdmeta.formats.opening import open_bytes, open_source
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Document, Row
from wsdmeta.formats.source import MAX_ROW_CHARACTERS, too_long
from wsdmeta.tokens import Token, joined

CHUNK = 1 << 16
FORM = "XML must be in the unified WSD format: a <corpus> of <sentence>, <wf> and <instance>."
KEY_FORM = "Each line must be an instance's id, and then one or more sense keys."
BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def read_unified(path: str) -> Document:
    return Document(_rows(path))


def _rows(path: str) -> Iterator[Row]:
    reader = _Reader(path)
    with open_bytes(path) as file:
        try:
            while True:
                reader.parser.Parse(chunk := file.read(CHUNK), not chunk)
                yield from reader.rows
                reader.rows.clear()
                if not chunk:
                    return
                if file.tell() - reader.settled > 20 * MAX_ROW_CHARACTERS:
                    raise too_long(reader.place)
        except expat.ExpatError as error:
            cause = f"this is not well-formed XML: {expat.ErrorString(error.code)}."
            raise WsdmetaError(cause, FORM, where(path, error.lineno)) from error
        except (LookupError, ValueError) as error:
            cause = f"its encoding cannot be read: {error}."
            raise WsdmetaError(cause, "Save it as UTF-8.", where(path, 1)) from error


@dataclass
class _Word:
    about: dict[str, str]
    parts: list[str] = field(default_factory=list)


class _Reader:
    """A sentence is a row. `settled` is the byte at which the last one ended."""

    def __init__(self, path: str) -> None:
        self.path, self.settled, self.parser = path, 0, expat.ParserCreate()
        self.rows: list[Row] = []
        self._open: list[str] = []
        self._words: list[_Word] = []
        self._row = Row(0, {})
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler, self.parser.EntityDeclHandler = self._text, self._entity

    @property
    def place(self) -> str:
        return where(self.path, self.parser.CurrentLineNumber)

    def _start(self, name: str, about: dict[str, str]) -> None:
        if not self._open and name != "corpus":
            cause = f".xml files cannot be read if they start with {quoted(f'<{name}>')}."
            raise WsdmetaError(cause, FORM, self.place)
        in_sentence, is_word = "sentence" in self._open, name in ("wf", "instance")
        if in_sentence != is_word or (is_word and self._open[-1] != "sentence"):
            raise WsdmetaError(f"{quoted(f'<{name}>')} cannot stand here.", FORM, self.place)
        if name == "instance" and len(about.get("id", "").split()) != 1:
            raise WsdmetaError(
                "this <instance> has no id.", "Give it one, with no space.", self.place
            )
        if name == "sentence":
            self._row, self._words = Row(self.parser.CurrentLineNumber, dict(about)), []
        elif is_word:
            self._words.append(_Word(about if name == "instance" else about | {"id": ""}))
        self._open.append(name)

    def _text(self, text: str) -> None:
        if self._open[-1] in ("wf", "instance"):
            self._words[-1].parts.append(text)
        elif text.strip():
            raise WsdmetaError("this text is outside any <wf> or <instance>.", FORM, self.place)

    def _end(self, name: str) -> None:
        if self._open.pop() != "sentence":
            return
        forms = ("".join(w.parts).strip() or w.about.get("lemma") or "_" for w in self._words)
        text, spans = joined(BRACKETS.get(form.upper(), form) for form in forms)
        if len(text) > MAX_ROW_CHARACTERS:
            raise too_long(where(self.path, self._row.line))
        row = self._row
        row.fields["text"] = row.passage = text
        row.tokens = [
            Token(span, *(word.about.get(key, "") for key in ("lemma", "pos", "id")))
            for span, word in zip(spans, self._words, strict=True)
        ]
        row.instances = [token for token in row.tokens if token.id]
        row.fields["instances"] = [
            {"id": t.id, "lemma": t.lemma, "pos": t.pos, "start": t.span[0], "end": t.span[1]}
            for t in row.instances
        ]
        self.rows.append(row)
        self.settled = self.parser.CurrentByteIndex

    def _entity(self, *_: object) -> None:
        raise WsdmetaError("entities may not be declared.", "Remove the DOCTYPE.", self.place)


def write_keys(file: IO[str], results: Iterable[Result]) -> None:
    """An instance with no answer gets no line, as the scorer expects."""
    for result in results:
        senses = {(found.start, found.end): found.sense for found in result.predictions}
        for token in result.row.instances or ():
            if token.span in senses:
                file.write(f"{token.id} {'_'.join(senses[token.span].split())}\n")


def read_keys(path: str) -> dict[str, set[str]]:
    """By instance. As in the official scorer, the lines of one id add up."""
    keys: dict[str, set[str]] = {}
    with open_source(path, None) as source:
        for number, line in source.lines():
            if not (words := line.split()):
                continue
            if len(words) < 2 or words[0].startswith(("<", "{")):
                cause = f"{quoted(line.strip())} is not a line of a key file."
                raise WsdmetaError(cause, KEY_FORM, where(source.name, number))
            keys.setdefault(words[0], set()).update(words[1:])
    return keys
