"""Tasks for Label Studio. Its exports are read as JSON, whose spans `spans.marks_of` finds."""

from collections.abc import Iterable
from contextlib import suppress
from typing import IO, Any

from wsdmeta.formats.annotated.spans import as_task, new_spans, span_fields
from wsdmeta.formats.format import OutputFormat, Writing
from wsdmeta.formats.json.json_rows import write_list
from wsdmeta.formats.results import Result


def write(file: IO[str], results: Iterable[Result], how: Writing) -> None:
    write_list(file, map(_task, results))


def _task(result: Result) -> Result:
    """The row as a task, with our answers as its predictions."""
    task = result.row.fields
    if not isinstance(task.get("data"), dict):
        task = {"data": task | {"text": result.text}}
    tags = _tag_names(task)
    regions = [
        {
            **tags,
            "type": "labels",
            "value": span_fields(found, result.text) | {"labels": [found.sense]},
            "score": found.confidence,
        }
        for found in new_spans(result)
    ]
    return as_task(result, task, "predictions", [{"model_version": "wsdmeta", "result": regions}])


def _tag_names(task: dict[str, Any]) -> dict[str, Any]:
    """The names of the labelling interface's tags, as the task has them or else the usual ones."""
    with suppress(LookupError, TypeError):
        for earlier in [*task.get("annotations", ()), *task.get("predictions", ())]:
            for region in earlier["result"]:
                if region["type"] == "labels":
                    return {"from_name": region["from_name"], "to_name": region["to_name"]}
    return {"from_name": "label", "to_name": "text"}


OUTPUT = OutputFormat(name="labelstudio", extensions=(), write=write, spans_only=True)
