"""SubRip and WebVTT. The cues that share a sentence are a row, or by line, each cue is."""

import re
from collections.abc import Iterator
from itertools import islice

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.prose.paragraphs import Line, paragraph, unescaped
from wsdmeta.formats.prose.wrapping import runs_into
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.text import TextStream

TIMING = re.compile(r"\s*((?:\d+:)?\d+:\d+(?:[.,:]\d+)?)\s*-+ ?>\s*\d+:\d")
# Readings above a word, tags such as <v Anna> and <00:01.500>, and styles such as {\an8} and {i}.
STYLING = re.compile(r"<rt>[^<]*|</?[A-Za-z\d][^<>]*>|\{\\[^{}]*\}|\{/?[biu]\}")
SPACES = re.compile(r"\\[hNn]|<br ?/?>")
WORD_TIME = re.compile(r"<[\d:]+\.\d+>")
MOST_LINES = 12  # of one row, since automatic captions have no full stops at all
SAMPLE_LINES = 200
Cue = tuple[str, list[Line]]
"""The time at which it is shown, and its lines."""


def read(file: InputFile) -> Document:
    source = file.text()
    cues = _without_repeats(_cues(source)) if _is_rolling(source) else _cues(source)
    return Document(_rows(cues if file.how.by_line else _by_sentence(cues), source))


def _cues(source: TextStream) -> Iterator[Cue]:
    """The cues that have text. Libraries for subtitles do not say on which line a cue is."""
    is_webvtt = source.first_line().startswith("WEBVTT")
    time = None
    lines: list[Line] = []
    in_cue = False
    for number, line in source.lines():
        if timing := TIMING.match(line):
            if in_cue and lines and lines[-1][1].strip().isdigit():
                lines.pop()  # this cue's number
            if time and lines:
                yield time, lines
            time = timing[1]
            lines = []
            in_cue = True
        elif not line.strip():
            # Only in WebVTT does an empty line always end a cue.
            in_cue = in_cue and not (is_webvtt and not line.strip("\r\n"))
        elif in_cue and (text := unescaped(STYLING.sub("", SPACES.sub(" ", line)))).strip():
            lines.append((number, text))
    if time and lines:
        yield time, lines
    if not time and source.first_line() and not is_webvtt:
        remedy = "If it is plain text, add --from text."
        raise WsdmetaError("this file has no subtitles with times.", remedy, source.name)


def _is_rolling(source: TextStream) -> bool:
    """Whether these are automatic captions, as YouTube's are, which give each word's time."""
    return any(WORD_TIME.search(line) for _, line in islice(source.lines(), SAMPLE_LINES))


def _without_repeats(cues: Iterator[Cue]) -> Iterator[Cue]:
    """In rolling captions, a cue starts by showing again the last line of the one before."""
    shown = None
    for time, lines in cues:
        new = lines[1:] if lines[0][1].split() == shown else lines
        shown = lines[-1][1].split()
        if new:
            yield time, new


def _by_sentence(cues: Iterator[Cue]) -> Iterator[Cue]:
    start = ""
    gathered: list[Line] = []
    for time, lines in cues:
        if 0 < len(gathered) < MOST_LINES and runs_into(gathered[-1][1], lines[0][1]):
            gathered += lines
            continue
        if gathered:
            yield start, gathered
        start = time
        gathered = lines
    if gathered:
        yield start, gathered


def _rows(cues: Iterator[Cue], source: TextStream) -> Iterator[Row]:
    for time, lines in cues:
        if row := paragraph(lines):
            row.fields["time"] = time
            row.error = source.fault(row.fields["text"])
            yield row


def _is_subtitles(source: TextStream) -> bool:
    first, second, *_ = [*source.opening().strip().splitlines(), "", ""]
    return first.startswith("WEBVTT") or (first.strip().isdigit() and bool(TIMING.match(second)))


INPUT = InputFormat(
    name="subtitles",
    extensions=(".srt", ".vtt"),
    read=read,
    recognises=_is_subtitles,
    is_document=True,
)
