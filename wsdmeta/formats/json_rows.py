"""One row as one JSON object, for every format that is made of them."""

import json
import re
from collections.abc import Iterable
from typing import IO, Any

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.json_values import from_json, to_json
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Row, extend_object, unused_name
from wsdmeta.formats.source import Text

MAX_DEPTH = 100
ONE_OBJECT = 'Each line must be one object, such as {"text": "..."}.'
# Valid in a JSON string, but not encodable, or a line break or a terminal command to some readers.
UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def json_row(number: int, line: str, source: Text) -> Row:
    """The row on a line. If it cannot be parsed, the row has an error and the line as `raw`."""
    if fault := source.fault(line):
        return Row(number, {"raw": line}, fault)
    try:
        return Row(number, _parse(line), source=line)
    except WsdmetaError as error:
        return Row(number, {"raw": line}, error)


def invalid_json(error: json.JSONDecodeError) -> str:
    """The cause of a syntax error, as our messages give it."""
    return f"this is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}."


def _parse(line: str) -> dict[str, Any]:
    too_deep = WsdmetaError(f"this row nests more than {MAX_DEPTH} deep.", "Flatten it.")
    try:
        value = from_json(line)
    except json.JSONDecodeError as error:
        raise WsdmetaError(invalid_json(error), ONE_OBJECT) from error
    except ValueError as error:
        raise WsdmetaError("this row has a number with too many digits.", "Quote it.") from error
    except RecursionError as error:
        raise too_deep from error
    if not isinstance(value, dict):
        raise WsdmetaError("this is not a JSON object.", ONE_OBJECT)
    # Counting brackets is quick, and rules out nearly every row.
    if line.count("[") + line.count("{") > MAX_DEPTH and _depth(value) > MAX_DEPTH:
        raise too_deep
    return value


def _depth(value: dict[str, Any]) -> int:
    depth = 0
    level: list[Any] = [value]
    while level:
        depth += 1
        children: list[Any] = []
        for container in level:
            children.extend(container.values() if isinstance(container, dict) else container)
        level = [child for child in children if isinstance(child, dict | list)]
    return depth


def json_line(result: Result) -> str:
    """The row with its answers. A user's field with one of our names gets the prefix `input_`."""
    row = result.row
    added = result.added
    if row.hit:
        added = {"text": result.text} | added
    if row.surplus:
        added["surplus"] = row.surplus
    if row.source and row.fields and added.keys().isdisjoint(row.fields):
        return safe_json(extend_object(row.source, json.dumps(added, ensure_ascii=False)))
    kept = {
        unused_name(name, row.fields, "input_") if name in added else name: value
        for name, value in row.fields.items()
    }
    return safe_json(to_json(kept | added))


def safe_json(line: str) -> str:
    """The same JSON, with the characters escaped that could trouble a reader or a terminal."""
    return UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def write_lines(file: IO[str], results: Iterable[Result]) -> None:
    for result in results:
        file.write(f"{json_line(result)}\n")


def write_list(file: IO[str], results: Iterable[Result]) -> None:
    write_objects(file, map(json_line, results))


def write_objects(file: IO[str], objects: Iterable[str]) -> None:
    """Write a list of objects that are JSON already, one a line."""
    file.write("[")
    separator = "\n"
    for written in objects:
        file.write(separator + written)
        separator = ",\n"
    file.write("\n]\n")
