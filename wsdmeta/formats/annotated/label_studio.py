"""Tasks for Label Studio. Its exports are read as JSON, whose spans `spans.marks_of` finds."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import IO, Any

from wsdmeta.formats.annotated.spans import as_task, new_spans, span_fields
from wsdmeta.formats.format import OutputFormat, Writing
from wsdmeta.formats.json.json_rows import write_list
from wsdmeta.formats.results import Result

USUAL_TAGS = {"from_name": "label", "to_name": "text"}
TASKS_AHEAD = 5000


def write(file: IO[str], results: Iterable[Result], how: Writing) -> None:
    write_list(file, _tasks(results))


def _tasks(results: Iterable[Result]) -> Iterator[Result]:
    """A project has one interface, so a task with no spans takes the names of another's tags."""
    remaining = iter(results)
    first = list(islice(remaining, TASKS_AHEAD))
    tags = next(filter(None, map(_tag_names, first)), USUAL_TAGS)
    for result in chain(first, remaining):
        tags = _tag_names(result) or tags
        yield _task(result, tags)


def _task(result: Result, tags: dict[str, Any]) -> Result:
    """The row as a task, with our answers as its predictions."""
    task = result.row.fields
    if not isinstance(task.get("data"), dict):
        task = {"data": task | {"text": result.text}}
    if isinstance(task.get("predictions"), list):  # an export has bare ids, which an import refuses
        task = task | {"predictions": [x for x in task["predictions"] if isinstance(x, dict)]}
    regions = [
        {
            "id": f"wsd-{found.start}-{found.end}",
            **tags,
            "type": "labels",
            "value": span_fields(found, result.text) | {"labels": [found.sense]},
            "score": found.confidence,
        }
        for found in new_spans(result)
    ]
    return as_task(result, task, "predictions", [{"model_version": "wsdmeta", "result": regions}])


def _tag_names(result: Result) -> dict[str, Any] | None:
    """The names of the labelling interface's tags, if the task shows them."""
    for field in ("annotations", "predictions"):
        with suppress(LookupError, TypeError):
            for earlier in result.row.fields[field]:
                for region in earlier["result"] if isinstance(earlier, dict) else ():
                    if region["type"] == "labels":
                        return {name: region[name] for name in USUAL_TAGS}
    return None


OUTPUT = OutputFormat(name="labelstudio", extensions=(), write=write, spans_only=True)
