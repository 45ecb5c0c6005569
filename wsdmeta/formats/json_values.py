"""JSON whose numbers keep their spelling: the sense 1.10 is not the sense 1.1."""

import json
from typing import Any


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
