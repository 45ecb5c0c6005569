"""JSON Lines: one object a line."""

import json
import re
from typing import Any

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Document, Row, unused_name
from wsdmeta.formats.source import Text

MAX_DEPTH = 100
ONE_OBJECT = 'Each line must be one object, such as {"text": "..."}.'
# Valid in a JSON string, but not encodable, or a line break or a terminal command to some readers.
UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def read_jsonl(source: Text) -> Document:
    lines = ((number, line.strip().removeprefix("\ufeff")) for number, line in source.lines())
    return Document(json_row(number, line, source) for number, line in lines if line)


def json_row(number: int, line: str, source: Text) -> Row:
    try:
        if fault := source.fault(line):
            raise fault
        return Row(number, _parse(line), source=line)
    except WsdmetaError as error:
        return Row(number, {"raw": line}, error)


def _parse(line: str) -> dict[str, Any]:
    too_deep = WsdmetaError(f"this row nests more than {MAX_DEPTH} deep.", "Flatten it.")
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}."
        raise WsdmetaError(cause, ONE_OBJECT) from error
    except ValueError as error:
        raise WsdmetaError("this row has a number with too many digits.", "Quote it.") from error
    except RecursionError as error:
        raise too_deep from error
    if not isinstance(value, dict):
        raise WsdmetaError("this is not a JSON object.", ONE_OBJECT)
    if line.count("[") + line.count("{") > MAX_DEPTH and _depth(value) > MAX_DEPTH:
        raise too_deep
    return value


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [x for item in level for x in (item.values() if isinstance(item, dict) else item)]
    return depth


def json_line(result: Result) -> str:
    """A user's field that has one of our names is kept as `input_senses` or `input_error`."""
    row, added = result.row, result.added
    if row.hit:
        added = {"text": result.text} | added
    if row.surplus:
        added["surplus"] = row.surplus
    if row.source and row.fields and not added.keys() & row.fields.keys():
        line = f"{row.source[:-1]}, {json.dumps(added, ensure_ascii=False)[1:]}"
    else:
        kept = {
            unused_name(name, row.fields, "input_") if name in added else name: value
            for name, value in row.fields.items()
        }
        line = json.dumps(kept | added, ensure_ascii=False)
    return safe_json(line)


def safe_json(line: str) -> str:
    return UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
