"""brat's standoff format: a document's text in .txt, and its spans in .ann. It is one row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import IO
from urllib.parse import quote, unquote

from wsdmeta.errors import WsdmetaError, quoted, where
from wsdmeta.formats.annotated.spans import new_spans
from wsdmeta.formats.format import Document, InputFile, InputFormat, OutputFormat, Writing
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Mark, Markup, Row
from wsdmeta.formats.streams.opening import open_text, text_output
from wsdmeta.formats.streams.text import BYTE_ORDER_MARK, MAX_ROW_CHARACTERS, too_long
from wsdmeta.prediction import Prediction

SPAN_LINE = re.compile(
    r"T\S*\t(?P<label>\S+) (?P<offsets>\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)\t(?P<words>.*)"
)
SPAN_OR_NOTE_NUMBER = re.compile(r"[T#](\d{1,9})\t")
OUR_NOTE = "wsdmeta: "
NOTE_OF_A_SENSE = re.compile(
    rf"#\S*\tAnnotatorNotes (?P<id>T\S*)\t{OUR_NOTE}.*?, sense (?P<sense>.+)"
)
NOT_IN_A_NOTE = re.compile(r"%(?=[0-9A-Fa-f]{2})|[^\S ]")
WITHIN_A_LINE = re.compile(r"[^\r\n]+")


def _text_file(path: str | Path) -> Path:
    """The .txt that belongs to an .ann, or the .txt.gz of an .ann.gz."""
    return Path(re.sub(r"(?i)(\.ann)?(\.gz)?$", r".txt\2", str(path), count=1))


def read(file: InputFile) -> Document:
    lines = [line.rstrip("\r\n") for _, line in file.text().lines()]
    with open_text(str(_text_file(file.path)), file.how.encoding) as source:
        text = source.whole()
    if len(text) > MAX_ROW_CHARACTERS:
        raise too_long(source.name)
    text, marks = _as_counted(text, lines, file.path)
    fields = {"text": text, "ann": "".join(f"{line}\n" for line in lines)}
    row = Row(1, fields, source.fault(text), Markup(text, marks=marks))
    return Document(iter([row]))


def _as_counted(text: str, lines: list[str], path: str) -> tuple[str, list[Mark]]:
    """The text as it was when the offsets were counted, and its spans.

    brat counts a byte order mark as a character, and the line endings may have been changed since.
    """
    errors = []
    for body, start in product((text, text.replace("\r\n", "\n")), ("", BYTE_ORDER_MARK)):
        try:
            return start + body, list(_marks(lines, start + body, path))
        except WsdmetaError as error:
            errors.append(error)
    raise errors[0]


def _marks(lines: list[str], text: str, path: str) -> Iterator[Mark]:
    notes = filter(None, map(NOTE_OF_A_SENSE.fullmatch, lines))
    senses = {note["id"]: unquote(note["sense"]) for note in notes}
    by_label = {_label(sense): sense for sense in senses.values()}
    for number, line in enumerate(lines, 1):
        if not line.startswith("T"):
            continue
        place = where(path, number)
        span = SPAN_LINE.fullmatch(line)
        if not span:
            remedy = 'Write it as "T1", a tab, "river 4 8", a tab, and "bank".'
            raise WsdmetaError("this is not a span as brat writes one.", remedy, place)
        label, offsets, words = span.group("label", "offsets", "words")
        fragments = [tuple(map(int, pair.split())) for pair in offsets.split(";")]
        found = " ".join(text[start:end] for start, end in fragments)
        if found.split() != words.split():
            cause = f"the text has {quoted(found)} at {offsets}, not {quoted(words)}."
            raise WsdmetaError(cause, "Put back the .txt that was annotated.", place)
        noted = senses.get(line.partition("\t")[0], "")
        sense = noted if _label(noted) == label else by_label.get(label, label)
        yield Mark((fragments[0][0], fragments[-1][1]), sense, line=number)


def _label(sense: str) -> str:
    """A label in brat has no spaces."""
    return "_".join(sense.split())


def write(file: IO[str], results: Iterable[Result], how: Writing) -> None:
    """A brat document keeps its text and its annotations. Any other row is a line of the text."""
    assert how.path
    offset = 0
    number = 0
    kept = _text_to_keep(how.path)
    with text_output(_text_file(how.path)) as texts:
        for result in results:
            if how.same_format:
                file.write(result.row.fields["ann"])
                number = _last_number(result.row.fields["ann"].split("\n"))
            for prediction in new_spans(result):
                number += 1
                file.write(_span_and_note(number, prediction, result.text, offset))
            text = result.text if how.same_format else f"{result.text}\n"
            if kept and not kept.startswith(text, offset):
                raise _would_replace(how.path)
            texts.write(text)
            offset += len(text)
        if kept and len(kept) != offset:
            raise _would_replace(how.path)


def _text_to_keep(output: Path) -> str:
    """The text beside an existing .ann that we did not write. The user did not name that file."""
    if not (output.is_file() and _text_file(output).is_file()):
        return ""
    with open_text(str(output), "utf-8") as source:
        if f"\t{OUR_NOTE}" in source.whole():
            return ""
    with open_text(str(_text_file(output)), "utf-8") as source:
        return source.whole()


def _would_replace(output: Path) -> WsdmetaError:
    cause = f"writing {output.name} would replace this file with another text."
    return WsdmetaError(cause, "Give the output another name or folder.", _text_file(output))


def _last_number(lines: Sequence[str]) -> int:
    matches = filter(None, map(SPAN_OR_NOTE_NUMBER.match, lines))
    return max((int(match[1]) for match in matches), default=0)


def _span_and_note(number: int, found: Prediction, text: str, offset: int) -> str:
    """The two lines for one answer. A span that crosses a line break is cut into fragments."""
    fragments = list(WITHIN_A_LINE.finditer(text, found.start, found.end))
    offsets = ";".join(f"{offset + part.start()} {offset + part.end()}" for part in fragments)
    words = " ".join(part[0] for part in fragments)
    label = _label(found.sense)
    note = f"{OUR_NOTE}{found.flag}, confidence {found.confidence}, fit {found.fit}"
    if "_" in label:
        note += f", sense {NOT_IN_A_NOTE.sub(lambda match: quote(match[0]), found.sense)}"
    return f"T{number}\t{label} {offsets}\t{words}\n#{number}\tAnnotatorNotes T{number}\t{note}\n"


INPUT = InputFormat(
    name="brat", extensions=(".ann",), read=read, companions=lambda path: [_text_file(path)]
)
OUTPUT = OutputFormat(
    name="brat",
    extensions=(".ann",),
    write=write,
    companions=lambda path: [_text_file(path)],
    spans_only=True,
)
