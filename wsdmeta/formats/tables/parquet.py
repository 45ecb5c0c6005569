"""Parquet. The user's columns go from input to output as Arrow data, so no type changes."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import groupby, islice
from typing import IO, Any

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.formats.format import (
    Document,
    InputFile,
    InputFormat,
    OnlyFrom,
    OutputFormat,
    Writing,
)
from wsdmeta.formats.json.json_rows import JsonRow
from wsdmeta.formats.results import AnswerShape, FlatRow, Result, label_field
from wsdmeta.formats.rows import THEIRS, Row, file_field, unused_name
from wsdmeta.formats.streams.text import MAX_ROW_CHARACTERS, too_long
from wsdmeta.formats.tables.table_writer import flat_lines
from wsdmeta.prediction import PROBABILITIES
from wsdmeta.system.extras import require

BATCH_ROWS = 256
BATCHES_A_ROW_GROUP = 64
# Every other field of ours is a string.
TYPES = {
    "line": "int64",
    "start": "int64",
    "end": "int64",
    "confidence": "float64",
    "fit": "float64",
}


@dataclass(kw_only=True)
class ArrowRow(JsonRow):
    """A row that knows where its own Arrow data is."""

    batch: Any
    index_in_batch: int


def read(file: InputFile) -> Document:
    """A row's `line` is its number, from 1."""
    require("parquet", "a Parquet file")
    import pyarrow.parquet

    stored = file.binary()
    with _explaining(file.path):
        table = pyarrow.parquet.ParquetFile(stored)
    schema = table.schema_arrow
    if len(set(schema.names)) < len(schema.names):
        raise WsdmetaError("two of its columns have one name.", "Rename one.", file.path)
    return Document(_rows(table, file.path), schema=schema)


def _rows(table: Any, path: str) -> Iterator[Row]:
    number = 0
    with _explaining(path):
        for batch in table.iter_batches(BATCH_ROWS, use_threads=False):
            for index, values in enumerate(records(batch)):
                number += 1
                if any(isinstance(v, str) and len(v) > MAX_ROW_CHARACTERS for v in values.values()):
                    raise too_long(f"{path}, row {number}")
                fields = {name: _json_value(value) for name, value in values.items()}
                yield ArrowRow(number, fields, batch=batch, index_in_batch=index)


def _json_value(value: object) -> object:
    """The value as JSON can hold it: a date or the like becomes text, and NaN becomes null."""
    if value is None or isinstance(value, str | int):
        return value
    return json.loads(json.dumps(value, default=str), parse_constant=lambda _: None)


@contextmanager
def _explaining(path: str) -> Iterator[None]:
    import pyarrow

    try:
        yield
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = f"this cannot be read as Parquet: {quoted(str(error), 120)}"
        raise WsdmetaError(cause, "Write the file again.", path) from error


def _combine(rows: Iterator[Row], documents: Sequence[Document]) -> Document:
    """Files that have one schema keep it, with a further column for the file."""
    import pyarrow

    schema = documents[0].schema
    if not all(schema.equals(document.schema) for document in documents):
        return Document(rows)
    column = pyarrow.field(file_field(schema.names), pyarrow.string())
    return Document(rows, schema=schema.append(column))


def write(file: IO[bytes], results: Iterable[Result], how: Writing) -> None:
    import pyarrow.parquet

    schema = how.document.schema
    if schema is None:
        remedy = "Write .jsonl, or give a folder as the input and a folder as the --output."
        raise WsdmetaError("these Parquet files differ in their columns.", remedy)
    batches = (list(batch) for _, batch in groupby(results, key=lambda r: id(_row_of(r).batch)))
    tables = (_with_answers(_users_table(batch, schema), batch, how.shape) for batch in batches)
    empty = _with_answers(schema.empty_table(), [], how.shape)
    with pyarrow.parquet.ParquetWriter(file, empty.schema) as writer:
        while row_group := list(islice(tables, BATCHES_A_ROW_GROUP)):
            writer.write_table(pyarrow.concat_tables(row_group))


def _row_of(result: Result) -> ArrowRow:
    assert isinstance(result.row, ArrowRow)  # only Parquet is written as Parquet
    return result.row


def _users_table(results: Sequence[Result], schema: Any) -> Any:
    """The input's own data for consecutive rows of one batch."""
    import pyarrow

    first = _row_of(results[0])
    data = first.batch.slice(first.index_in_batch, len(results))
    columns = {name: data[name] for name in data.schema.names}
    for name in schema.names:
        if name not in columns:  # the file's name, and its metadata
            columns[name] = [result.row.fields[name] for result in results]
    return pyarrow.table(columns, schema)


def _with_answers(table: Any, results: Sequence[Result], shape: AnswerShape) -> Any:
    """Add our columns. A user's column with one of our names gets the prefix `input_`."""
    import pyarrow

    types = {name: pyarrow.type_for_alias(TYPES.get(name, "string")) for name in shape.fields}
    if shape.with_probabilities:
        types[PROBABILITIES] = pyarrow.map_(pyarrow.string(), pyarrow.float64())
    if shape.per_occurrence:
        types = {"senses": pyarrow.list_(pyarrow.struct(types))}
    else:
        types = {label_field(name, table.column_names): kind for name, kind in types.items()}
    types["error"] = pyarrow.string()
    names = table.column_names
    if types.keys() & set(names):
        kept = [unused_name(name, names, THEIRS) if name in types else name for name in names]
        table = table.rename_columns(kept)
    added = [result.added for result in results]
    for name, arrow_type in types.items():
        column = pyarrow.array([fields.get(name) for fields in added], arrow_type)
        table = table.append_column(name, column)
    return table


def _write_flat(file: IO[bytes], rows: Iterable[FlatRow], columns: Sequence[str]) -> None:
    """Our own columns have their types. The user's are text, since rows may differ in theirs."""
    require("parquet", "a Parquet file")
    import pyarrow.parquet

    lines = flat_lines(rows, columns)
    names = list(map(str, next(lines)))
    types = [TYPES.get(name, "string") if name in columns else "string" for name in names]
    schema = pyarrow.schema(zip(names, map(pyarrow.type_for_alias, types), strict=True))
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        while row_group := list(islice(lines, BATCH_ROWS * BATCHES_A_ROW_GROUP)):
            data = [
                list(map(_as_string, cells)) if kind == "string" else cells
                for kind, cells in zip(types, zip(*row_group, strict=True), strict=True)
            ]
            writer.write_table(pyarrow.table(data, schema=schema))


def _as_string(cell: object) -> bytes:
    return str(cell).encode("utf-8", "backslashreplace")


INPUT = InputFormat(name="parquet", extensions=(".parquet",), read=read, combine=_combine)
OUTPUT = OutputFormat(
    name="parquet",
    extensions=(".parquet",),
    write=write,
    write_flat=_write_flat,
    binary=True,
    only_from=OnlyFrom("parquet", "only Parquet can be written as Parquet."),
)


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
