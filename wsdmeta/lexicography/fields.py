"""A row's own fields, as columns to count by."""

from collections.abc import Mapping
from typing import Any


def flattened(fields: Mapping[str, Any]) -> dict[str, str]:
    """Each single value as text. Those in an object get names such as `meta.year`."""
    values: dict[str, Any] = {}
    for name, value in fields.items():
        if isinstance(value, dict):
            values |= {f"{name}.{key}": inner for key, inner in value.items()}
        else:
            values[name] = value
        # Sketch Engine joins a line's metadata with commas.
        if name == "Reference" and isinstance(value, str) and "," in value:
            values |= {f"{name} {n}": part for n, part in enumerate(value.split(","), 1)}
    return {
        name: "" if value is None else str(value)
        for name, value in values.items()
        if not isinstance(value, dict | list)
    }
