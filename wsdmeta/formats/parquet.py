"""Parquet. The user's columns go from input to output as Arrow data, so no type changes."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import IO, Any

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.formats.opening import open_bytes
from wsdmeta.formats.results import Result
from wsdmeta.formats.rows import Document, Row, unused_name
from wsdmeta.formats.source import MAX_ROW_CHARACTERS, too_long
from wsdmeta.system.extras import require

BATCH_ROWS, GROUP_ROWS = 256, 16_384
TYPES = {"start": "int64", "end": "int64", "confidence": "float64", "fit": "float64"}


@contextmanager
def read_parquet(path: str) -> Iterator[Document]:
    """A row's `line` is its number, from 1."""
    require("parquet", "a Parquet file")
    import pyarrow.parquet

    with open_bytes(path) as file:
        with _explaining(path):
            table = pyarrow.parquet.ParquetFile(file)
        if len(set(names := table.schema_arrow.names)) < len(names):
            raise WsdmetaError("two of its columns have one name.", "Rename one.", path)
        yield Document(_rows(table, path), schema=table.schema_arrow)


def _rows(table: Any, path: str) -> Iterator[Row]:
    number = 0
    with _explaining(path):
        for batch in table.iter_batches(BATCH_ROWS, use_threads=False):
            for place, fields in enumerate(batch.to_pylist()):
                number += 1
                row = Row(number, {k: _plain(v) for k, v in fields.items()}, origin=(batch, place))
                if any(isinstance(v, str) and len(v) > MAX_ROW_CHARACTERS for v in fields.values()):
                    raise too_long(f"{path}, row {number}")
                yield row


def _plain(value: object) -> object:
    """As JSON can hold it."""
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


def with_text_column(schema: Any, name: str) -> Any:
    import pyarrow

    return schema.append(pyarrow.field(name, pyarrow.string()))


def write_parquet(
    file: IO[bytes], results: Iterable[Result], schema: Any, fields: Sequence[str]
) -> None:
    """A column of the user's that has one of our names is kept as `input_senses`, and so on."""
    import pyarrow.parquet

    with pyarrow.parquet.ParquetWriter(
        file, _table(schema.empty_table(), [], fields).schema
    ) as out:
        group: list[Any] = []
        for _, alike in groupby(results, key=lambda result: id(result.row.origin[0])):
            some = list(alike)
            own = some[0].row.origin[0].slice(some[0].row.origin[1], len(some))
            columns = {name: own[name] for name in own.schema.names}
            columns |= {
                n: [r.row.fields[n] for r in some] for n in schema.names if n not in columns
            }
            group.append(_table(pyarrow.table(columns, schema), some, fields))
            if len(group) * BATCH_ROWS >= GROUP_ROWS:
                out.write_table(pyarrow.concat_tables(group))
                group = []
        if group:
            out.write_table(pyarrow.concat_tables(group))


def _table(own: Any, results: Sequence[Result], fields: Sequence[str]) -> Any:
    import pyarrow

    types = {name: pyarrow.type_for_alias(TYPES.get(name, "string")) for name in fields}
    if "sense" in fields:
        types = {"senses": pyarrow.list_(pyarrow.struct(types))}
    types["error"] = pyarrow.string()
    if types.keys() & set(names := own.column_names):
        own = own.rename_columns(
            [unused_name(n, names, "input_") if n in types else n for n in names]
        )
    added = [result.added for result in results]
    for name, kind in types.items():
        own = own.append_column(name, pyarrow.array([values.get(name) for values in added], kind))
    return own
