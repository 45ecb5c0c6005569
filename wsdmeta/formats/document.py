"""A file that has been read: its rows, and what is needed to write it back alike."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from wsdmeta.formats.roles import Named
from wsdmeta.formats.rows import Row


@dataclass(frozen=True)
class Layout:
    """How a table was written.

    Attributes:
        columns: from each field's unique name to its heading, which may be blank or repeated.
        positions: each field's column in the file, from 0.
        width: the number of columns in the file.
        header_line: 0 if the file has no header, and the headings are ours.
        answers_at: the first column of earlier answers, if new ones replace them.
        holds_answers: whether its only senses are our earlier answers.
        answer_names: if so, and a row may have several, the name of each field's column.
        named: the columns to which the user gave a role.
        preamble: the rows above a concordance's header.
        delimited: whether it is CSV or TSV.
        quoted: whether a quote wraps a cell, rather than being part of its text.
        byte_order_mark: whether to write one, without which Excel does not read UTF-8.
        sheet: the workbook's path and the sheet's title, if it is a sheet.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    positions: Mapping[str, int] = field(default_factory=dict)
    width: int = 0
    header_line: int = 0
    answers_at: int | None = None
    holds_answers: bool = False
    answer_names: Mapping[str, str] = field(default_factory=dict)
    named: Named = ()
    preamble: Sequence[Sequence[str]] = ()
    delimited: bool = False
    delimiter: str = ","
    quoted: bool = True
    byte_order_mark: bool = False
    sheet: tuple[str, str] | None = None


@dataclass(frozen=True)
class Document:
    """Rows, with the `layout` of a table or the Arrow `schema` of a Parquet file."""

    rows: Iterator[Row]
    layout: Layout | None = None
    schema: Any = None
