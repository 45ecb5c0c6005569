"""Plain text: every line is a row, blank ones included."""

from collections.abc import Iterable
from typing import IO

from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Document, Row
from wsdmeta.formats.source import Text


def read_text(source: Text) -> Document:
    return Document(
        Row(number, {"text": line.rstrip("\r\n")}, source.fault(line))
        for number, line in source.lines()
    )


def write_text(file: IO[str], results: Iterable[Result]) -> None:
    """Each use is followed by its sense: bank{river}, bank{river?} if doubtful, or bank{?}.

    A row that is labelled as a whole is written as an example is: `label: text`.
    """
    for result in results:
        if result.verdict and result.verdict["predicted"]:
            file.write(f"{result.verdict['predicted']}: ")
        position = 0
        for found in sorted(result.predictions, key=lambda p: p.end):
            tag = found.sense * (found.flag != "none") + "?" * (found.flag != "ok")
            file.write(f"{result.text[position : found.end]}{{{tag}}}")
            position = found.end
        file.write(f"{result.text[position:]}\n")
