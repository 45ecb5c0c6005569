"""Tasks for Prodigy. Its exports are read as JSONL, whose spans `spans.marks_of` finds."""

from collections.abc import Iterable
from typing import IO

from wsdmeta.formats.annotated.spans import as_task, new_spans, span_fields
from wsdmeta.formats.format import OutputFormat, Writing
from wsdmeta.formats.json.json_rows import write_lines
from wsdmeta.formats.results import Result


def write(file: IO[str], results: Iterable[Result], how: Writing) -> None:
    write_lines(file, map(_task, filter(_needs_a_task, results)))


def _needs_a_task(result: Result) -> bool:
    """An annotator has nothing to do where there is no use. Tasks and bad rows are never lost."""
    return bool(result.predictions or result.row.error or "spans" in result.row.fields)


def _task(result: Result) -> Result:
    spans = [
        span_fields(found, result.text) | {"label": found.sense, "score": found.confidence}
        for found in new_spans(result)
    ]
    return as_task(result, result.row.fields | {"text": result.text}, "spans", spans)


OUTPUT = OutputFormat(name="prodigy", extensions=(), write=write, spans_only=True)
