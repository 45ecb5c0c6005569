"""Tasks for doccano. Its exports are read as JSONL, whose spans `spans.marks_of` finds."""

from collections.abc import Iterable
from typing import IO

from wsdmeta.formats.format import Format, Writing
from wsdmeta.formats.json_rows import write_lines
from wsdmeta.formats.results import Result
from wsdmeta.formats.spans import as_task, new_spans


def write(file: IO[str], results: Iterable[Result], how: Writing) -> None:
    write_lines(file, map(_task, results))


def _task(result: Result) -> Result:
    labels = [[found.start, found.end, found.sense] for found in new_spans(result)]
    return as_task(result, result.row.fields | {"text": result.text}, "label", labels)


FORMAT = Format(name="doccano", write=write, spans_only=True)
