"""Arrow's data as Python's values, with or without pandas."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any


def records(batch: Any) -> Iterator[dict[str, Any]]:
    columns = [_python_values(column) for column in batch.columns]
    for values in zip(*columns, strict=True):
        yield dict(zip(batch.schema.names, values, strict=True))


def _python_values(column: Any) -> list[Any]:
    """A time that Python cannot hold, such as one with nanoseconds, is given as Arrow prints it."""
    import pyarrow

    in_microseconds = _with_times_as(column.type, _in_microseconds)
    as_text = _with_times_as(column.type, lambda _: pyarrow.string())
    if as_text == column.type:
        return list(column.to_pylist())
    with suppress(ValueError, OverflowError):
        return list(column.cast(in_microseconds).to_pylist())
    if len(column) == 1:
        return list(column.cast(as_text).to_pylist())
    return [_python_values(column.take([i]))[0] for i in range(len(column))]


def _with_times_as(kind: Any, change: Callable[[Any], Any]) -> Any:
    """An Arrow type with each date, time or duration in it changed, however deep it lies."""
    import pyarrow
    from pyarrow import types

    def changed(field: Any) -> Any:
        return field.with_type(_with_times_as(field.type, change))

    if types.is_struct(kind):
        return pyarrow.struct(list(map(changed, kind)))
    if types.is_map(kind):
        return pyarrow.map_(changed(kind.key_field), changed(kind.item_field))
    if types.is_list(kind):
        return pyarrow.list_(changed(kind.value_field))
    if types.is_large_list(kind):
        return pyarrow.large_list(changed(kind.value_field))
    if types.is_fixed_size_list(kind):
        return pyarrow.list_(changed(kind.value_field), kind.list_size)
    return change(kind) if types.is_temporal(kind) else kind


def _in_microseconds(kind: Any) -> Any:
    import pyarrow

    if getattr(kind, "unit", None) != "ns":
        return kind
    if pyarrow.types.is_timestamp(kind):
        return pyarrow.timestamp("us", kind.tz)
    return pyarrow.duration("us") if pyarrow.types.is_duration(kind) else pyarrow.time64("us")
