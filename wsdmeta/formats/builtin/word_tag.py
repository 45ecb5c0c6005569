"""Text in which each word has its tag, as in `bank_NN1`, `bank/NN` or `banks_NNS_bank`."""

import re
from collections.abc import Iterator
from itertools import islice

from wsdmeta.formats.concordance import STRUCTURE_TAG
from wsdmeta.formats.document import Document
from wsdmeta.formats.format import Format, InputFile
from wsdmeta.formats.paragraphs import Line
from wsdmeta.formats.pipe import Pipe
from wsdmeta.formats.rows import Row
from wsdmeta.formats.source import Text
from wsdmeta.formats.tagged_words import TaggedWord, tagged_row, universal_tag
from wsdmeta.formats.wrapping import by_paragraph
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
    if file.how.by_paragraph:
        return Document(_row(lines, source) for lines in _paragraphs(source))
    return Document(_row([line], source) for line in source.lines())


def _paragraphs(source: Text) -> Iterator[list[Line]]:
    """Taggers such as CLAWS wrap their lines, which shows only once the tags are off."""
    written = {}

    def untagged() -> Iterator[Line]:
        for number, line in source.lines():
            text, _ = joined(word.form for word in _words(number, line))
            if text:
                written[number] = line
            yield number, text

    for lines in by_paragraph(untagged()):
        yield [(number, written.pop(number)) for number, _ in lines]


def _row(lines: list[Line], source: Text) -> Row:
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


def _is_tagged(source: Text) -> bool:
    """Whether nearly all of the first words have tags, and many of those are ones that we know."""
    if isinstance(source, Pipe):  # which can show no more without using it up
        sample = [source.first_line()]
    else:
        sample = list(islice((line for _, line in source.lines() if line.strip()), SAMPLE_LINES))
    if not all("_" in line or "/" in line or "<" in line for line in sample[:3]):
        return False  # which is far quicker to see than the rest
    lines = [list(_words(0, line[:2000])) for line in sample]
    tags = [universal_tag(word.tag) for words in lines for word in words]
    if max(map(len, lines), default=0) < FEWEST_WORDS:
        return False
    return tags.count("") <= len(tags) / 10 and tags.count("X") <= len(tags) / 2


FORMAT = Format(name="tagged", read=read, streams=True, recognises=_is_tagged)
