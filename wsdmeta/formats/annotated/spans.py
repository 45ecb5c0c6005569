"""Labelled spans in JSON rows, as doccano, Prodigy and Label Studio keep them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Span
from wsdmeta.formats.annotated.offsets import likeliest, readings
from wsdmeta.formats.json.json_rows import from_json
from wsdmeta.formats.results import Result
from wsdmeta.formats.roles import find_field
from wsdmeta.formats.rows import THEIRS, Mark, Row, check_span, offset
from wsdmeta.formats.tables.table import TableRow
from wsdmeta.prediction import Prediction

SPAN_LISTS = ("spans", "entities", "label", "labels", "annotations", "completions")
TURNED_DOWN = ("reject", "ignore")
JSON_IN_A_CELL = re.compile(r'\[\s*(?:[\[{]|\]$)|\{"choices"')


def is_turned_down(task: dict[str, Any]) -> bool:
    """Prodigy keeps the tasks, and the spans, that its annotator did not accept."""
    return task.get("answer") in TURNED_DOWN


def marks_of(row: Row, text: str) -> list[Mark] | None:
    """The spans that people labelled in the row. None if it is not of a kind that holds spans."""
    if row.markup.marks is not None:
        return list(row.markup.marks)
    lists = _span_lists(row)
    if not lists and "predictions" not in row.fields:
        return None
    # Beside a sense, a list of such a name may be something else of the user's.
    is_a_list = find_field(row.fields, "sense", row.named) in lists
    has_sense = not is_a_list and isinstance(row.get("sense"), str | int | float)
    try:
        marks = _marks_in_lists(row, lists, text)
    except WsdmetaError:
        if has_sense:
            return None
        raise
    if has_sense and not marks:
        return None
    return list(dict.fromkeys(marks))


def has_spans(row: Row) -> bool:
    return any(isinstance(x, list | dict) for items in _span_lists(row).values() for x in items)


def _span_lists(row: Row) -> dict[str, list[Any]]:
    """The fields that hold spans, or the one that the user named as the sense."""
    lists = {}
    for name, given in row.fields.items():
        value = parsed_cell(given)
        if isinstance(value, list) and (name in SPAN_LISTS or _are_regions(value)):
            lists[name] = value
    chosen = dict(row.named).get("sense")
    if chosen and (field := find_field(row.fields, chosen)):
        return {field: lists[field]} if field in lists else {}
    return lists


def parsed_cell(value: object) -> object:
    """A table holds a list of spans, or Label Studio's choices, as JSON in one cell."""
    if isinstance(value, str) and JSON_IN_A_CELL.match(value):
        with suppress(ValueError, RecursionError):
            return from_json(value)
    return value


def _are_regions(items: list[Any]) -> bool:
    """Label Studio's CSV and JSON-MIN keep these under whatever name the user gave the tag."""
    return any(isinstance(x, dict) and {"start", "end", "labels"} <= x.keys() for x in items)


def _marks_in_lists(row: Row, lists: dict[str, list[Any]], text: str) -> list[Mark]:
    if is_turned_down(row.fields):
        return []
    marks: list[Mark] = []
    for name, items in lists.items():
        try:
            # spaCy's training data has `entities` like doccano's labels, but in code points.
            utf16 = name != "entities" or "cats" in row.fields
            marks += [mark for item in items for mark in _marks_in_item(item, row, text, utf16)]
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            remedy = "Give each a start, an end and a label, or give the row one `sense`."
            raise WsdmetaError(f"{name} is not a list of labelled spans.", remedy) from error
    return marks


def _marks_in_item(item: Any, row: Row, text: str, utf16: bool) -> Iterator[Mark]:
    if isinstance(item, list):  # doccano
        start, end, label = item
        yield Mark(locate(text, start, end, utf16=utf16), _sense(label))
    elif "result" in item:  # Label Studio
        tag = dict(row.named).get("sense")
        for region in [] if item.get("was_cancelled") else item["result"]:
            if tag is None or region.get("from_name") == tag:
                yield from _marks_in_region(region.get("value", {}), text)
    elif "labels" in item:
        yield from _marks_in_region(item, text)
    elif not is_turned_down(item):
        # Prodigy, whose choice tasks keep the label under `accept`, and doccano's entities
        start = item.get("start", item.get("start_offset"))
        end = item.get("end", item.get("end_offset"))
        for label in _labels_of(item, row):
            span = locate(text, start, end, item.get("text"), utf16="start_offset" in item)
            yield Mark(span, _sense(label))


def _sense(label: object) -> str:
    if label is None or not str(label).strip():
        raise WsdmetaError("a span has no label.", "Give it one, or remove it.")
    return str(label).strip()


def _labels_of(span: dict[str, Any], row: Row) -> list[Any]:
    if "accept" in row.fields:
        return list(row.fields["accept"])
    if "label" not in span and "answer" in row.fields:  # a task that asks yes or no
        return [row.name("sense") or span["label"]]
    return [span["label"]]


def _marks_in_region(region: dict[str, Any], text: str) -> Iterator[Mark]:
    for label in region.get("labels", ()):
        yield Mark(locate(text, region["start"], region["end"], region.get("text")), _sense(label))


def locate(
    text: str, start: object, end: object, words: str | None = None, *, utf16: bool = False
) -> Span:
    """Another program's span in code points: the reading that holds `words`, or else whole words.

    `utf16` says that the program is known to count UTF-16 units.
    """
    given = offset("start", str(start)), offset("end", str(end))
    options = list(readings(text, given, utf16=utf16))
    if words is not None:
        spellings = words.split(), words.replace("\\n", "\n").split()
        options = [span for span in options if text[slice(*span)].split() in spellings]
        if not options:
            cause = f"the text has {quoted(text[slice(*given)])} at {start}, not {quoted(words)}."
            raise WsdmetaError(cause, "Put back the text that was annotated.")
    span = likeliest(text, options)
    check_span(text, span)
    return span


def answers_of(row: Row, text: str) -> list[Mark]:
    """The answers that `annotate` gave a row of JSON or Parquet."""
    answers = row.fields.get("senses")
    marks = []
    for answer in answers if isinstance(answers, list) else ():
        if isinstance(answer, dict) and all(answer.get(name) for name in ("word", "sense", "end")):
            span = offset("start", str(answer.get("start"))), offset("end", str(answer["end"]))
            check_span(text, span)
            marks.append(Mark(span, str(answer["sense"]), str(answer["word"])))
    return marks


def new_spans(result: Result) -> list[Prediction]:
    """The answers to offer an annotator: those that fit a sense and overlap no other span."""
    try:
        taken = [mark.span for mark in marks_of(result.row, result.text) or ()]
    except WsdmetaError:
        taken = []
    chosen = []
    for prediction in sorted(result.predictions, key=lambda p: (p.start, -p.end)):
        overlaps = any(start < prediction.end and prediction.start < end for start, end in taken)
        if prediction.flag != "none" and not overlaps:
            chosen.append(prediction)
            taken.append((prediction.start, prediction.end))
    return chosen


def span_fields(prediction: Prediction, text: str) -> dict[str, Any]:
    start, end = prediction.start, prediction.end
    return {"start": start, "end": end, "text": text[start:end]}


def as_task(result: Result, task: dict[str, Any], name: str, items: list[Any]) -> Result:
    """The result with `task` as its row's fields, and `items` added to the task's list `name`."""
    existing = task.get(name, [])
    if isinstance(existing, list):
        fields = task | {name: existing + items}
    else:
        fields = task | {THEIRS + name: existing, name: items}
    row = result.row
    return replace(result, row=TableRow(row.line, fields, row.error, beyond_header=row.surplus))


def sense_of(row: Row) -> str | None:
    """The sense of the row as a whole, which in one of Prodigy's choice tasks is the one chosen."""
    accepted = row.fields.get("accept")
    if not isinstance(accepted, list) or "answer" not in row.fields:
        return row.name("sense")
    if len(accepted) > 1:
        raise WsdmetaError(f"this task accepts {len(accepted)} senses.", "Keep one.")
    return str(accepted[0]) if accepted else None
