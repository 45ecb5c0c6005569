"""Write results in the format that the output's name, or the user, asks for."""

import gzip
import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats import brat, spans, xlsx
from wsdmeta.formats.conllu import write_conllu
from wsdmeta.formats.json_file import write_json
from wsdmeta.formats.jsonl import json_line
from wsdmeta.formats.names import DELIMITERS, EXTENSIONS, KEYS, WRITTEN, checked, extension
from wsdmeta.formats.parquet import write_parquet
from wsdmeta.formats.reading import Opened
from wsdmeta.formats.results import Result
from wsdmeta.formats.table_writer import write_table
from wsdmeta.formats.text import write_text
from wsdmeta.formats.unified import write_keys
from wsdmeta.system.files import atomic_file

TOOLS = {
    "doccano": spans.for_doccano,
    "prodigy": spans.for_prodigy,
    "labelstudio": spans.for_label_studio,
}
ONLY_FROM = {
    "conllu": ("conllu", "CoNLL-U can be written as CoNLL-U"),
    "parquet": ("parquet", "Parquet can be written as Parquet"),
    "key": ("xml", "a .data.xml file has the ids that a key file needs"),
}
LINE_WRITERS = {"conllu": write_conllu, "text": write_text, "key": write_keys}


def output_format(path: Path | None, given: str, asked: str | None, spans: bool = True) -> str:
    """With nothing to go by, CSV, TSV and CoNLL-U stay as they are, and all else is JSONL.

    Without `spans`, the answers are for whole rows.
    """
    if asked:
        kind = checked(asked, WRITTEN)
    elif path is None or not extension(path):
        kind = given if given in DELIMITERS or (spans and given == "conllu") else "jsonl"
    elif extension(path) == KEYS or (given == "xml" and path.name.endswith(f"{KEYS}.txt")):
        kind = "key"
    elif not (kind := EXTENSIONS.get(extension(path), "")):
        remedy = f"End the name in one of {', '.join(EXTENSIONS)}."
        raise WsdmetaError(f"{extension(path)} files cannot be written.", remedy, path)
    if not spans and kind in (*TOOLS, "conllu", "brat", "key"):
        raise WsdmetaError(f"{kind} holds spans, not labels for texts.", "Write .jsonl or .csv.")
    if kind in ONLY_FROM and given != ONLY_FROM[kind][0]:
        raise WsdmetaError(f"only {ONLY_FROM[kind][1]}.", "Write .jsonl instead.")
    if kind in ("xlsx", "brat", "parquet") and path is None:
        raise WsdmetaError(f"{kind} cannot go to standard output.", "Name an --output.")
    if kind == "text" and given in DELIMITERS and not asked:  # AntConc names its tables .txt
        return "tsv"
    return kind


def write_results(
    results: Iterable[Result], path: Path | None, kind: str, opened: Opened, fields: Sequence[str]
) -> None:
    """`fields` are those of an answer."""
    given, layout, schema = opened.kind, opened.document.layout, opened.document.schema
    if kind == "parquet":
        assert path
        if schema is None:
            remedy = "Write .jsonl, or give a folder as the input and a folder as the --output."
            raise WsdmetaError("these Parquet files differ in their columns.", remedy)
        with binary_output(path) as table:
            write_parquet(table, results, schema, fields)
        return
    if kind == "xlsx":
        assert path
        with binary_output(path) as book:
            xlsx.write_xlsx(book, results, layout, fields)
        return
    with text_output(path) as file:
        if kind == "brat":
            assert path
            with text_output(brat.text_file(path)) as texts:
                brat.write_brat(file, texts, results, own=given == "brat")
        elif kind in DELIMITERS:
            delimiter = layout.delimiter if layout and kind == given else DELIMITERS[kind]
            write_table(file, results, delimiter, layout, fields)
        elif kind in LINE_WRITERS:
            LINE_WRITERS[kind](file, results)
        else:
            lines = (json_line(_for_tool(result, kind)) for result in results)
            if kind in ("json", "labelstudio"):
                write_json(file, lines)
            else:
                file.writelines(f"{line}\n" for line in lines)


def _for_tool(result: Result, kind: str) -> Result:
    if kind not in TOOLS:
        return result
    row = replace(result.row, fields=TOOLS[kind](result), source=None, hit=None)
    return replace(result, row=row)


@contextmanager
def binary_output(path: Path) -> Iterator[IO[bytes]]:
    with atomic_file(path) as scratch, scratch.open("wb") as file, ExitStack() as stack:
        if path.suffix.lower() != ".gz":
            yield file
            return
        packed = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
        if extension(path) != ".xlsx":
            yield packed  # type: ignore[misc]
            return
        yield (book := io.BytesIO())  # a zip file is not written in order
        packed.write(book.getvalue())


@contextmanager
def text_output(path: Path | None) -> Iterator[IO[str]]:
    if path is None:
        yield sys.stdout
        sys.stdout.flush()
        return
    with (
        binary_output(path) as raw,
        io.TextIOWrapper(raw, "utf-8", "backslashreplace", newline="") as file,
    ):
        yield file
