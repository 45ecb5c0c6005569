"""E-books: web pages in a zip file. Each row names its `chapter`, and its line counts in that."""

import posixpath
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.prose.archives import explaining, open_archive
from wsdmeta.formats.prose.web_pages import page_rows
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.text import TextFile

CONTAINER = "META-INF/container.xml"
ENCRYPTION = "META-INF/encryption.xml"


def read(file: InputFile) -> Document:
    return Document(_rows(file))


def _rows(file: InputFile) -> Iterator[Row]:
    with explaining(file.path, "EPUB"):
        archive = open_archive(file)
        chapters = _chapters(archive)
        if not _encrypted(archive).isdisjoint(chapters):
            raise WsdmetaError("this book is encrypted.", "Use a copy without DRM.", file.path)
        for chapter in chapters:
            with archive.open(chapter) as page:
                for row in page_rows(TextFile(page, f"{file.path}, {chapter}", None)):
                    row.fields["chapter"] = posixpath.basename(chapter)
                    row.line_label = f"{posixpath.basename(chapter)}, line"
                    yield row


def _chapters(archive: ZipFile) -> list[str]:
    """The pages in reading order, without the table of contents."""
    package = _elements(archive, CONTAINER, "rootfile")[0].get("full-path")
    items = {item.get("id"): item for item in _elements(archive, package, "item")}
    spine = [items[reference.get("idref")] for reference in _elements(archive, package, "itemref")]
    return [
        posixpath.normpath(posixpath.join(posixpath.dirname(package), unquote(item.get("href"))))
        for item in spine
        if "html" in item.get("media-type") and "nav" not in item.get("properties", "").split()
    ]


def _encrypted(archive: ZipFile) -> set[str]:
    """The parts that are encrypted. In a free book, only fonts are."""
    if ENCRYPTION not in archive.namelist():
        return set()
    return {unquote(part.get("URI")) for part in _elements(archive, ENCRYPTION, "CipherReference")}


def _elements(archive: ZipFile, part: str, name: str) -> list[Any]:
    from defusedxml.ElementTree import fromstring

    return list(fromstring(archive.read(part)).iterfind(f".//{{*}}{name}"))


INPUT = InputFormat(name="epub", extensions=(".epub",), read=read, is_document=True)
