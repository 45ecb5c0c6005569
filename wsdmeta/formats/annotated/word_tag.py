"""Text in which each word has its tag, as in `bank_NN1`, `bank/NN` or `banks_NNS_bank`."""

import re
from collections.abc import Iterator
from itertools import islice

from wsdmeta.formats.annotated.tagged_words import TaggedWord, tagged_row, universal_tag
from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.options import Reading
from wsdmeta.formats.prose.paragraphs import Line
from wsdmeta.formats.prose.wrapping import by_paragraph, reads_paragraphs
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.text import TextStream
from wsdmeta.formats.tables.kwic import STRUCTURE_TAG
from wsdmeta.tokens import joined

TAG = r"(?P<tag>-?[A-Z][A-Z\d$@%*+|-]{0,11}|[^\w\s]{1,3})"
TAGGED = (
    re.compile(rf"(?P<form>.+?)_{TAG}(?:_(?P<lemma>.+))?"),
    # The Brown corpus has its tags in lower case.
    re.compile(rf"(?P<form>.+)/(?i:{TAG})(?P<lemma>)"),
)
SAMPLE_LINES = 20
LONGEST_TOKEN = 200
FEWEST_WORDS = 3  # on some line, or a list of names such as MAX_SIZE would pass for tagged text


def read(file: InputFile) -> Document:
    source = file.text()
    if _reads_paragraphs(source, file.how):
        return Document(_row(lines, source) for lines in _paragraphs(source))
    return Document(_row([line], source) for line in source.lines())


def _reads_paragraphs(source: TextStream, how: Reading) -> bool:
    """Taggers such as CLAWS wrap their lines, which shows only once the tags are off."""
    return reads_paragraphs(((n, _untagged(line)) for n, line in source.first_lines()), how)


def _untagged(line: str) -> str:
    text, _ = joined(word.form for word in _words(0, line))
    return text


def _paragraphs(source: TextStream) -> Iterator[list[Line]]:
    written = {}

    def untagged() -> Iterator[Line]:
        for number, line in source.lines():
            text = _untagged(line)
            if text:
                written[number] = line
            yield number, text

    for lines in by_paragraph(untagged()):
        yield [(number, written.pop(number)) for number, _ in lines]


def _row(lines: list[Line], source: TextStream) -> Row:
    words = [word for number, line in lines for word in _words(number, line)]
    tagged = "".join(line for _, line in lines).rstrip("\r\n")
    row = tagged_row(lines[0][0], words, {"tagged": tagged})
    row.error = source.fault(tagged)
    return row


def _words(number: int, line: str) -> Iterator[TaggedWord]:
    for token in STRUCTURE_TAG.sub(" ", line).split():
        match = None
        if len(token) <= LONGEST_TOKEN:
            match = TAGGED[0].fullmatch(token) or TAGGED[1].fullmatch(token)
        if match:
            yield TaggedWord(number, match["form"], match["tag"], match["lemma"] or "")
        else:
            yield TaggedWord(number, token)


def _is_tagged(source: TextStream) -> bool:
    """Whether nearly all of the first words have tags, and many of those are ones that we know."""
    filled = (line for _, line in source.first_lines() if line.strip())
    sample = list(islice(filled, SAMPLE_LINES)) or [source.first_line()]
    if not all("_" in line or "/" in line or "<" in line for line in sample[:3]):
        return False  # which is far quicker to see than the rest
    lines = [list(_words(0, line[:2000])) for line in sample]
    tags = [universal_tag(word.tag) for words in lines for word in words]
    if max(map(len, lines), default=0) < FEWEST_WORDS:
        return False
    return tags.count("") <= len(tags) / 10 and tags.count("X") <= len(tags) / 2


INPUT = InputFormat(
    name="tagged",
    extensions=(),
    read=read,
    recognises=_is_tagged,
    row_a_line=lambda start, how: not _reads_paragraphs(start, how),
)
