"""Every format, and how to find one by its name, its extension or its outermost element."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.formats.annotated import (
    all_words,
    brat,
    conllu,
    doccano,
    label_studio,
    prodigy,
    vertical,
    webanno,
    word_tag,
)
from wsdmeta.formats.excel import xlsx
from wsdmeta.formats.format import InputFormat, OutputFormat
from wsdmeta.formats.json import json_file, jsonl
from wsdmeta.formats.prose import (
    chat,
    docx,
    epub,
    markdown,
    pdf,
    plain_text,
    subtitles,
    web_pages,
    xml_documents,
)
from wsdmeta.formats.prose.parsing import root_element
from wsdmeta.formats.streams.opening import extension
from wsdmeta.formats.tables import delimited, parquet, printed_kwic

# Both are in the order in which messages name them.
INPUTS = (
    plain_text.INPUT,
    jsonl.INPUT,
    json_file.INPUT,
    delimited.CSV_INPUT,
    delimited.TSV_INPUT,
    xlsx.INPUT,
    conllu.INPUT,
    brat.INPUT,
    webanno.INPUT,
    parquet.INPUT,
    all_words.INPUT,
    markdown.INPUT,
    web_pages.INPUT,
    xml_documents.TEI_INPUT,
    xml_documents.JATS_INPUT,
    xml_documents.PUBMED_INPUT,
    subtitles.INPUT,
    chat.INPUT,
    printed_kwic.INPUT,
    vertical.INPUT,
    word_tag.INPUT,
    docx.INPUT,
    epub.INPUT,
    pdf.INPUT,
)
OUTPUTS = (
    plain_text.OUTPUT,
    jsonl.OUTPUT,
    json_file.OUTPUT,
    delimited.CSV_OUTPUT,
    delimited.TSV_OUTPUT,
    xlsx.OUTPUT,
    conllu.OUTPUT,
    brat.OUTPUT,
    parquet.OUTPUT,
    doccano.OUTPUT,
    doccano.RELATIONS_OUTPUT,
    prodigy.OUTPUT,
    label_studio.OUTPUT,
    all_words.KEY_OUTPUT,
)
UNUSUAL_EXTENSIONS = (".xml", ".key")
"""Most files that end in these are of some other kind."""
Format = TypeVar("Format", InputFormat, OutputFormat)


def by_name(name: str, formats: Sequence[Format]) -> Format:
    """The format of this name, whatever its case and hyphens."""
    for format in formats:
        if format.name.replace("-", "") == name.lower().replace("-", ""):
            return format
    names = ", ".join(format.name for format in formats)
    raise WsdmetaError(f"there is no format {quoted(name)}.", f"Use {names}.")


def by_extension(path: str | Path, formats: Sequence[Format]) -> Format | None:
    ending = extension(path)
    return next((format for format in formats if ending in format.extensions), None)


def by_xml_root(start: bytes | str) -> InputFormat | None:
    """The format of a file that starts so, if it is XML of a kind that we know."""
    root = root_element(start)
    return next((format for format in INPUTS if root in format.xml_roots), None)


def usual_extensions(formats: Sequence[Format]) -> list[str]:
    """The extensions that folders are searched for, and that messages suggest."""
    endings = (ending for format in formats for ending in format.extensions)
    return [ending for ending in endings if ending not in UNUSUAL_EXTENSIONS]
