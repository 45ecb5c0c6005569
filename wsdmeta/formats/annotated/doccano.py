"""Tasks for doccano. Its exports are read as JSONL, whose spans `spans.marks_of` finds."""

import json
import tempfile
from collections.abc import Iterable
from functools import partial
from typing import IO, Any

from wsdmeta.formats.annotated.offsets import in_utf16
from wsdmeta.formats.annotated.spans import as_task, new_spans
from wsdmeta.formats.format import OutputFormat, Writing
from wsdmeta.formats.json.json_rows import from_json, json_line, safe_json, to_json
from wsdmeta.formats.results import Result


def write(file: IO[str], results: Iterable[Result], how: Writing, entities: bool = False) -> None:
    """doccano loads rows into a table, and cannot store the gaps. So all get the same fields."""
    blanks: dict[str, object] = {}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for result in results:
            line = json_line(_task(result, entities))
            for name, value in json.loads(line).items():
                blanks.setdefault(name, [] if isinstance(value, list) else "")
            print(line, file=waiting)
        waiting.seek(0)
        for task in map(from_json, waiting):
            missing = {name: blank for name, blank in blanks.items() if name not in task}
            file.write(f"{safe_json(to_json(task | missing))}\n")


def _task(result: Result, entities: bool) -> Result:
    text = result.text
    task = result.row.fields | {"text": text}
    spans = [(in_utf16(text, x.start), in_utf16(text, x.end), x.sense) for x in new_spans(result)]
    if not entities and not _has_entities(task):
        return as_task(result, task, "label", list(map(list, spans)))
    if "cats" not in task:
        task.setdefault("relations", [])
    items = [
        {"id": number, "label": sense, "start_offset": start, "end_offset": end}
        for number, (start, end, sense) in enumerate(spans, _last_id(task) + 1)
    ]
    return as_task(result, task, "entities", items)


def _has_entities(task: dict[str, Any]) -> bool:
    """Whether it comes from a project with relations or with intents, which read no `label`."""
    return isinstance(task.get("entities"), list) and ("relations" in task or "cats" in task)


def _last_id(task: dict[str, Any]) -> int:
    own = task.get("entities")
    ids = [x.get("id") for x in own if isinstance(x, dict)] if isinstance(own, list) else []
    return max((number for number in ids if isinstance(number, int)), default=0)


OUTPUT = OutputFormat(name="doccano", extensions=(), write=write, spans_only=True)
RELATIONS_OUTPUT = OutputFormat(
    name="doccano-relations", extensions=(), write=partial(write, entities=True), spans_only=True
)
