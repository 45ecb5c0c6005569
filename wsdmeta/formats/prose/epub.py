"""E-books: web pages in a zip file. Each row names its `chapter`, and its line counts in that."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from wsdmeta.errors import WsdmetaError, warn
from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.prose import archives
from wsdmeta.formats.prose.archives import Archive, explaining
from wsdmeta.formats.prose.markup import Coverage
from wsdmeta.formats.prose.parsing import MalformedXml, xml_rows
from wsdmeta.formats.prose.web_pages import HTML, page_rows
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.text import TextFile

CONTAINER = "META-INF/container.xml"
ENCRYPTION = "META-INF/encryption.xml"


def read(file: InputFile) -> Document:
    return Document(_rows(file))


def _rows(file: InputFile) -> Iterator[Row]:
    coverage = Coverage()
    with explaining(file.path, "EPUB"):
        archive = Archive(file)
        chapters = _chapters(archive, file.path)
        archive.check_size(chapters, archives.MAX_UNPACKED_MB)
        locked = archive.elements(ENCRYPTION, "CipherReference")  # in a free book, only fonts
        if any(unquote(part.get("URI")) in chapters for part in locked):
            raise WsdmetaError("this book is encrypted.", "Use a copy without DRM.", file.path)
        for chapter in chapters:
            for row in _chapter(archive, chapter, f"{file.path}, {chapter}", coverage):
                row.fields["chapter"] = posixpath.basename(chapter)
                row.line_label = f"{posixpath.basename(chapter)}, line"
                yield row
    coverage.report(file.path)


def _chapter(archive: Archive, part: str, name: str, coverage: Coverage) -> list[Row]:
    """A chapter should be XML, but some are only HTML, which e-readers show all the same."""
    before = replace(coverage)
    with archive.open(part) as page:
        try:
            return list(xml_rows(page, HTML, name, coverage))
        except MalformedXml:
            coverage.kept, coverage.left_out = before.kept, before.left_out
            return list(page_rows(TextFile(page, name, None), coverage))


def _chapters(archive: Archive, path: str) -> list[str]:
    """The pages in reading order, without the table of contents."""
    package = archive.elements(CONTAINER, "rootfile")[0].get("full-path")
    items = {item.get("id"): item for item in archive.elements(package, "item")}
    chapters = []
    for reference in archive.elements(package, "itemref"):
        item = items[reference.get("idref")]
        address = posixpath.join(posixpath.dirname(package), unquote(item.get("href")))
        part = posixpath.normpath(address)
        if part not in archive.NameToInfo or "html" not in item.get("media-type"):
            warn(f"{path}: its part {part} is missing or is no web page, and is left out.")
        elif "nav" not in item.get("properties", "").split():
            chapters.append(part)
    return chapters


INPUT = InputFormat(name="epub", extensions=(".epub",), read=read, is_document=True)
