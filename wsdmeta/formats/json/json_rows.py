"""One row as one JSON object. Numbers keep their spelling: the sense 1.10 is not the sense 1.1."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO, Any, ClassVar

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.results import FlatRow, Result
from wsdmeta.formats.roles import find_field
from wsdmeta.formats.rows import THEIRS, Row, unused_name
from wsdmeta.formats.streams.text import TextStream

MAX_DEPTH = 100
ONE_OBJECT = 'Each line must be one object, such as {"text": "..."}.'
# Valid in a JSON string, but not encodable, or a line break or a terminal command to some readers.
UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


@dataclass
class JsonRow(Row):
    """A row whose fields are JSON's values, as those of Parquet and of a DataFrame also become.

    Attributes:
        written: the object as its file has it, which is written back so that nothing is respelled.
    """

    stands_alone: ClassVar[bool] = True

    written: str | None = None

    @property
    def characters(self) -> int:
        return len(self.written) if self.written else super().characters

    def add(self, name: str, value: str) -> None:
        if self.written and self.fields:
            self.written = extend_object(self.written, json.dumps({name: value}))
        super().add(name, value)

    def _text_field(self, heading: str) -> object:
        value = super()._text_field(heading)
        data = self.fields.get("data")  # where Label Studio keeps a task's fields
        if value is None and isinstance(data, dict):
            return data.get(find_field(data, heading))
        return value


class WrittenNumber(float):
    """A number that Python would spell in another way than its file does."""

    written: str

    def __repr__(self) -> str:
        return self.written


def _number(written: str) -> float:
    if repr(float(written)) == written:
        return float(written)
    number = WrittenNumber(written)
    number.written = written
    return number


DECODER = json.JSONDecoder(parse_float=_number)
ENCODER = json.JSONEncoder(ensure_ascii=False)


def from_json(text: str) -> Any:
    return DECODER.decode(text)


def to_json(value: object) -> str:
    if isinstance(value, WrittenNumber):
        return value.written
    if isinstance(value, dict) and _may_have_one(value.values()):
        members = (f"{to_json(name)}: {to_json(item)}" for name, item in value.items())
        return "{" + ", ".join(members) + "}"
    if isinstance(value, list) and _may_have_one(value):
        return "[" + ", ".join(map(to_json, value)) + "]"
    return ENCODER.encode(value)


def _may_have_one(values: Any) -> bool:
    return any(isinstance(value, (WrittenNumber, dict, list)) for value in values)


def json_row(number: int, line: str, source: TextStream) -> Row:
    """The row on a line. If it cannot be parsed, the row has an error and the line as `raw`."""
    if fault := source.fault(line):
        return JsonRow(number, {"raw": line}, fault)
    try:
        return JsonRow(number, _parse(line), written=line)
    except WsdmetaError as error:
        return JsonRow(number, {"raw": line}, error)


def invalid_json(error: json.JSONDecodeError) -> str:
    """The cause of a syntax error, as our messages give it."""
    return f"this is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}."


def _parse(line: str) -> dict[str, Any]:
    try:
        value = from_json(line)
    except json.JSONDecodeError as error:
        raise WsdmetaError(invalid_json(error), ONE_OBJECT) from error
    except ValueError as error:
        raise WsdmetaError("this row has a number with too many digits.", "Quote it.") from error
    except RecursionError as error:
        raise _too_deep() from error
    if not isinstance(value, dict):
        raise WsdmetaError("this is not a JSON object.", ONE_OBJECT)
    # Counting brackets is quick, and rules out nearly every row.
    if line.count("[") + line.count("{") > MAX_DEPTH and _depth(value) > MAX_DEPTH:
        raise _too_deep()
    return value


def _too_deep() -> WsdmetaError:
    return WsdmetaError(f"this row nests more than {MAX_DEPTH} deep.", "Flatten it.")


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
    if row.markup.hit:
        added = {"text": result.text} | added
    if row.surplus:
        added["surplus"] = list(row.surplus)
    written = row.written if isinstance(row, JsonRow) else None
    if written and row.fields and added.keys().isdisjoint(row.fields):
        return safe_json(extend_object(written, json.dumps(added, ensure_ascii=False)))
    kept = {
        unused_name(name, row.fields, THEIRS) if name in added else name: value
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


def as_json(row: FlatRow) -> str:
    return safe_json(to_json(row))


def extend_object(first: str, second: str) -> str:
    """Two JSON objects, neither of them empty, as one. Nothing in them is respelled."""
    return f"{first.removesuffix('}')}, {second.removeprefix('{')}"
