"""Plain text: every line is a row, blank ones included, or else every paragraph."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

from wsdmeta.formats.document import Document
from wsdmeta.formats.examples.editor import Answer
from wsdmeta.formats.examples.text_editors import LineEditor
from wsdmeta.formats.format import Format, InputFile, Writing
from wsdmeta.formats.labelled_lines import sense_line
from wsdmeta.formats.paragraphs import paragraph
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Row
from wsdmeta.formats.source import Text
from wsdmeta.formats.wrapping import by_paragraph
from wsdmeta.prediction import Prediction


def read(file: InputFile) -> Document:
    source = file.text()
    if file.how.by_paragraph:
        return Document(_paragraphs(source))
    return Document(
        Row(number, {"text": line.rstrip("\r\n")}, source.fault(line))
        for number, line in source.lines()
    )


def _paragraphs(source: Text) -> Iterator[Row]:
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


def _example_line(answer: Answer) -> str:
    return sense_line(str(answer.example.label), answer.marked)


FORMAT = Format(
    name="text",
    extensions=(".txt",),
    read=read,
    write=write,
    streams=True,
    labels_in_lines=True,
    edit_examples=partial(LineEditor, line_for=_example_line),
)
