"""The vertical files of CWB, Sketch Engine and TreeTagger: a token a line. A sentence is a row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from wsdmeta.formats.annotated.tagged_words import TaggedWord, tagged_row, universal_tag
from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.prose.paragraphs import unescaped
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.text import TextStream

STRUCTURE = re.compile(
    r"""<(?P<closing>/?)(?P<name>[A-Za-z?!][\w.:-]*)(?P<rest>(?!>\t).*)>(?<!\t<unknown>)"""
)
ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
LEMMA_SUFFIX = re.compile(r"(?<=.)-[a-z]$")  # Sketch Engine's "bank-n"
SENTENCES = ("s", "sentence")
# No sentence goes past the start or the end of one of these.
BOUNDARIES = (*SENTENCES, "p", "paragraph", "head", "u", "div", "text", "doc", "file", "corpus")
STOPS = (".", "!", "?")
NO_LEMMA = ("<unknown>", "@card@", "_")
SAMPLE_LINES = 300
MOST_WORDS = 5000  # of one row, in a file that marks no sentences


@dataclass(frozen=True)
class _Columns:
    """Which columns have the tag and the lemma, if any. The word is in the first."""

    tag: int | None
    lemma: int | None

    def word(self, number: int, cells: Sequence[str], glued: bool) -> TaggedWord:
        tag = _cell(cells, self.tag)
        lemma = _cell(cells, self.lemma)
        lemma = "" if lemma in NO_LEMMA else LEMMA_SUFFIX.sub("", lemma)
        return TaggedWord(number, cells[0], tag, lemma, glued)


def read(file: InputFile) -> Document:
    source = file.text()
    return Document(_rows(source))


def _rows(source: TextStream) -> Iterator[Row]:
    for words, fields in _sentences(source, _columns(_token_lines(source))):
        row = tagged_row(words[0].line, words, fields)
        row.error = source.fault(row.fields["text"])
        yield row


def _sentences(
    source: TextStream, columns: _Columns
) -> Iterator[tuple[list[TaggedWord], dict[str, str]]]:
    """Each sentence, with the attributes of the structures around it, named as in `text_id`."""
    structures: dict[str, dict[str, str]] = {}
    fields: dict[str, str] = {}
    words: list[TaggedWord] = []
    glued = False
    for number, written in source.lines():
        line = written.strip()
        structure = STRUCTURE.fullmatch(line)
        if structure:
            ends_here = structure["name"] in BOUNDARIES
            glued = structure["name"] == "g"
            _open_or_close(structure, structures)
        else:
            if line and not words:
                fields = {k: v for named in structures.values() for k, v in named.items()}
            if line:
                words.append(columns.word(number, unescaped(line).split("\t"), glued))
            glued = False
            is_marked = any(name in structures for name in SENTENCES)
            ends_here = not is_marked and (not line or words[-1].form in STOPS)
        if words and (ends_here or len(words) >= MOST_WORDS):
            yield words, fields
            words = []
    if words:
        yield words, fields


def _open_or_close(structure: re.Match[str], structures: dict[str, dict[str, str]]) -> None:
    name, rest = structure.group("name", "rest")
    if structure["closing"]:
        structures.pop(name, None)
    elif name[0].isalpha() and not rest.endswith("/"):
        attributes = ATTRIBUTE.findall(rest)
        structures[name] = {f"{name}_{key}": unescaped("".join(v)) for key, *v in attributes}


def _cell(cells: Sequence[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _token_lines(source: TextStream) -> list[list[str]]:
    """The cells of the first tokens."""
    lines = (line.strip() for _, line in islice(source.lines(), SAMPLE_LINES))
    return [line.split("\t") for line in lines if line and not STRUCTURE.fullmatch(line)]


def _columns(tokens: Sequence[Sequence[str]]) -> _Columns:
    """Corpora differ in their order. Lemmas start as their words do, and tags are known ones."""

    def lemmas_in(column: int) -> int:
        return sum(_cell(cells, column)[:2].lower() == cells[0][:2].lower() for cells in tokens)

    columns = range(1, max(map(len, tokens), default=1))
    lemma = next((column for column in columns if lemmas_in(column) > len(tokens) / 2), None)
    others = [column for column in columns if column != lemma]
    return _Columns(max(others, key=lambda c: _known_tags(tokens, c), default=None), lemma)


def _known_tags(tokens: Sequence[Sequence[str]], column: int | None) -> int:
    tags = (_cell(cells, column) for cells in tokens)
    return sum(universal_tag(tag) not in ("", "X") and tag != "_" for tag in tags)


def is_vertical(source: TextStream) -> bool:
    """Whether lines are single tokens, either in <s> elements or with tags and lemmas."""
    tokens = _token_lines(source)
    if not tokens or sum(" " in cells[0] for cells in tokens) > len(tokens) / 10:
        return False
    lines = (line.strip() for _, line in islice(source.lines(), SAMPLE_LINES))
    if any(tag and tag["name"] in SENTENCES for tag in map(STRUCTURE.fullmatch, lines)):
        return True
    columns = _columns(tokens)
    return columns.lemma is not None and _known_tags(tokens, columns.tag) > len(tokens) * 0.7


INPUT = InputFormat(
    name="vertical",
    extensions=(".vrt", ".vert"),
    read=read,
    recognises=is_vertical,
    is_document=True,
)
