"""Labelled spans in JSON rows, as doccano, Prodigy and Label Studio keep them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Span
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Mark, Row, check_span, offset
from wsdmeta.prediction import Prediction

SPAN_LISTS = ("spans", "entities", "label", "labels", "annotations")


def marks_of(row: Row, text: str) -> list[Mark] | None:
    """The spans that people labelled in the row. None if it is not of a kind that holds spans."""
    if row.marks is not None:
        return list(row.marks)
    lists = [name for name in SPAN_LISTS if isinstance(row.fields.get(name), list)]
    if not lists and "predictions" not in row.fields:
        return None
    # Beside a sense, a list of such a name may be something else of the user's.
    has_sense = isinstance(row.get("sense"), str | int)
    try:
        marks = _marks_in_lists(row.fields, lists, text)
    except WsdmetaError:
        if has_sense:
            return None
        raise
    if has_sense and not marks:
        return None
    return list(dict.fromkeys(marks))


def _marks_in_lists(fields: dict[str, Any], lists: list[str], text: str) -> list[Mark]:
    if fields.get("answer", "accept") != "accept":  # Prodigy's reject and ignore
        return []
    items = (item for name in lists for item in fields[name])
    try:
        return [mark for item in items for mark in _marks_in_item(item, fields, text)]
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        remedy = "Give each a start, an end and a label, or give the row one `sense`."
        raise WsdmetaError(f"{lists[0]} is not a list of labelled spans.", remedy) from error


def _marks_in_item(item: Any, fields: dict[str, Any], text: str) -> Iterator[Mark]:
    if isinstance(item, list):  # doccano
        start, end, label = item
        yield Mark(_span(text, start, end, None), str(label))
    elif "result" in item:  # Label Studio
        regions = [] if item.get("was_cancelled") else item["result"]
        for region in regions:
            value = region.get("value", {})
            for label in value.get("labels", ()):
                yield Mark(_span(text, value["start"], value["end"], value.get("text")), label)
    else:  # Prodigy, whose choice tasks keep the label under `accept`, and doccano's entities
        start = item.get("start", item.get("start_offset"))
        end = item.get("end", item.get("end_offset"))
        labels = fields["accept"] if "accept" in fields else [item["label"]]
        for label in labels:
            yield Mark(_span(text, start, end, item.get("text")), str(label))


def _span(text: str, given_start: object, given_end: object, words: str | None) -> Span:
    """A span in code points. If it does not hold `words`, its offsets may be in UTF-16 units."""
    start = offset("start", str(given_start))
    end = offset("end", str(given_end))
    if words is not None and text[start:end].split() != words.replace("\\n", "\n").split():
        span = _code_points(text, start), _code_points(text, end)
        if text[slice(*span)].split() != words.split():
            cause = f"the text has {quoted(text[start:end])} at {start}, not {quoted(words)}."
            raise WsdmetaError(cause, "Put back the text that was annotated.")
        start, end = span
    check_span(text, (start, end))
    return start, end


def _code_points(text: str, units: int) -> int:
    """An offset from a browser, which counts UTF-16 units and so counts an emoji as two."""
    before = text.encode("utf-16-le", "surrogatepass")[: 2 * units]
    return len(before.decode("utf-16-le", "replace"))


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
        fields = task | {f"input_{name}": existing, name: items}
    return replace(result, row=replace(result.row, fields=fields, source=None, hit=None))
