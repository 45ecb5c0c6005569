"""The CHAT transcripts of CHILDES and TalkBank. An utterance is a row, with its `speaker`."""

import re
from collections.abc import Iterator

from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.prose.paragraphs import Line, paragraph
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.text import TextStream

UTTERANCE = re.compile(r"\*([^\s:]+):")
# Times, remarks in brackets, pauses, events and fragments (&), unsaid words (0), and xxx.
NOT_SPOKEN = re.compile(
    r"\x15[^\x15]*\x15|\[[^\[\]]*\]|\([\d:.]+\)|(?<!\S)(?:&\S+|0\S*|xxx|yyy|www)"
)
# A word's kind (@o), the marks of scope, stress and length, and the first signs of +... or +/.
MARKS = re.compile(r"@\S+|[<>()\u02c8\u02cc\u2308-\u230b^]|(?<=\w):|(?<!\S)\+[^\w\s.?!]*")


def read(file: InputFile) -> Document:
    return Document(_rows(file.text()))


def _rows(source: TextStream) -> Iterator[Row]:
    for lines in _tiers(source):
        number, first = lines[0]
        if speaker := UTTERANCE.match(first):
            written = " ".join([first[speaker.end() :], *(line for _, line in lines[1:])])
            if row := paragraph([(number, _spoken(written))]):
                row.fields["speaker"] = speaker[1]
                row.error = source.fault(written)
                yield row


def _tiers(source: TextStream) -> Iterator[list[Line]]:
    """Each header, utterance or comment on one, with the indented lines that continue it."""
    lines: list[Line] = []
    for number, line in source.lines():
        if lines and line.startswith(("*", "%", "@")):
            yield lines
            lines = []
        if line.strip():
            lines.append((number, line))
    if lines:
        yield lines


def _spoken(written: str) -> str:
    return re.sub(r"(?<=\w)[+_](?=\w)", " ", MARKS.sub("", NOT_SPOKEN.sub(" ", written)))


INPUT = InputFormat(
    name="chat",
    extensions=(".cha",),
    read=read,
    recognises=lambda source: source.first_line().strip() in ("@UTF8", "@Begin"),
    is_document=True,
)
