"""Plain text. If it is wrapped, a paragraph is a row. Otherwise every line is, even a blank one."""

from collections.abc import Iterable, Iterator
from typing import IO

from wsdmeta.formats.format import Document, InputFile, InputFormat, OutputFormat, Writing
from wsdmeta.formats.options import Reading
from wsdmeta.formats.prose.paragraphs import paragraph
from wsdmeta.formats.prose.wrapping import by_paragraph, reads_paragraphs
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.text import TextStream
from wsdmeta.prediction import Prediction


def read(file: InputFile) -> Document:
    return Document(_rows(file.text(), file.how))


def _rows(source: TextStream, how: Reading) -> Iterator[Row]:
    if reads_paragraphs(source.first_lines(), how):
        yield from _paragraphs(source)
        return
    for number, line in source.lines():
        yield Row(number, {"text": line.rstrip("\r\n")}, source.fault(line))


def _paragraphs(source: TextStream) -> Iterator[Row]:
    for lines in by_paragraph(source.lines()):
        if row := paragraph(lines):
            row.error = source.fault(row.fields["text"])
            yield row


def write(file: IO[str], results: Iterable[Result], how: Writing) -> None:
    for result in results:
        line = _tagged(result) if how.shape.per_occurrence else _labelled(result)
        file.write(f"{line}\n")


def _tagged(result: Result) -> str:
    """The text, with a tag after each occurrence."""
    parts = []
    position = 0
    for prediction in sorted(result.predictions, key=lambda p: p.end):
        parts += [result.text[position : prediction.end], _tag(prediction)]
        position = prediction.end
    return "".join(parts) + result.text[position:]


def _tag(prediction: Prediction) -> str:
    if prediction.flag == "none":
        return "{?}"
    if prediction.flag == "doubtful":
        return "{" + prediction.sense + "?}"
    return "{" + prediction.sense + "}"


def _labelled(result: Result) -> str:
    """The text after its label, as an example is written."""
    label = result.added["predicted"]
    return f"{label}: {result.text}" if label else result.text


INPUT = InputFormat(
    name="text",
    extensions=(".txt",),
    read=read,
    row_a_line=lambda start, how: not reads_paragraphs(start.lines(), how),
)
OUTPUT = OutputFormat(name="text", extensions=(".txt",), write=write)
