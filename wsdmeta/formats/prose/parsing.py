"""Give HTML or XML to lxml a line at a time, so that each row knows its lines.

lxml is imported only when it is needed, since most runs read no markup.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import IO, Any

from wsdmeta.errors import WsdmetaError, warn, where
from wsdmeta.formats.prose.markup import Coverage, Dialect, Walker
from wsdmeta.formats.rows import Row

CHUNK_BYTES = 1 << 16
MAX_SILENT_MB = 200
"""The most markup between two paragraphs, which leaves room for a page's pictures and scripts."""
LINE = re.compile(rb"[^\r\n]*(?:\r\0?\n|[\r\n])|[^\r\n]+")  # the NUL is that of UTF-16
XML_ENTITIES = ("amp", "lt", "gt", "quot", "apos")


class MalformedXml(WsdmetaError):
    """A file that is not well-formed XML."""


def html_rows(
    pieces: Iterable[str], dialect: Dialect, file: str, coverage: Coverage
) -> Iterator[Row]:
    """The paragraphs of HTML that has been decoded."""
    from lxml import etree

    walker: Any = Walker(dialect, file, coverage)
    parser = etree.HTMLParser(target=walker, encoding="utf-8", huge_tree=True)
    parser.feed(b"<html><body>")  # or an empty page would be an error
    yield from _rows(parser, walker, (piece.encode() for piece in pieces), file)


def xml_rows(content: IO[bytes], dialect: Dialect, file: str, coverage: Coverage) -> Iterator[Row]:
    """The paragraphs of XML, in the encoding that it declares. No other file is ever opened."""
    from lxml import etree

    class Entities(etree.Resolver):  # type: ignore[misc]
        """Stands for any DTD, to which older files leave entities such as &mdash;."""

        def resolve(self, url: object, public_id: object, context: Any) -> Any:
            return self.resolve_string(_entities_of_html(), context)

    walker: Any = Walker(dialect, file, coverage)
    parser = etree.XMLParser(
        target=walker, resolve_entities="internal", load_dtd=True, huge_tree=True
    )
    parser.resolvers.add(Entities())
    chunks = iter(lambda: content.read(CHUNK_BYTES) + content.readline(CHUNK_BYTES), b"")
    try:
        yield from _rows(parser, walker, chunks, file)
    except etree.XMLSyntaxError as error:
        cause = f"this is not well-formed XML: {re.sub(r', line .*', '', error.msg).strip()}."
        remedy = "Correct it in an XML editor."
        raise MalformedXml(cause, remedy, where(file, error.lineno or 1)) from error
    if unknown := parser.feed_error_log.filter_types(etree.ErrorTypes.WAR_UNDECLARED_ENTITY):
        fault = unknown[0]
        warn(f"{where(file, fault.line)}: {fault.message}, so what it stands for is left out.")


def _rows(parser: Any, walker: Walker, chunks: Iterable[bytes], file: str) -> Iterator[Row]:
    silent_bytes = 0
    for chunk in chunks:
        for line in LINE.findall(chunk):
            parser.feed(line)
            walker.line += line.endswith((b"\n", b"\r"))
        rows = walker.take()
        silent_bytes = 0 if rows else silent_bytes + len(chunk)
        if silent_bytes > MAX_SILENT_MB * 1e6:
            cause = f"the markup here goes on past the limit of {MAX_SILENT_MB} MB with no text."
            raise WsdmetaError(cause, "Save it as plain text.", where(file, walker.line))
        yield from rows
    parser.close()
    yield from walker.take()


@cache
def _entities_of_html() -> str:
    from html.entities import html5

    declarations = []
    for name, text in html5.items():
        if name.endswith(";") and name[:-1] not in XML_ENTITIES:
            references = "".join(f"&#38;#{ord(character)};" for character in text)
            declarations.append(f'<!ENTITY {name[:-1]} "{references}">')
    return "".join(declarations)


def root_element(start: bytes | str) -> str | None:
    """The name of the outermost element, or None if a file does not start as XML does."""
    from lxml import etree

    parser = etree.XMLPullParser(["start"], recover=True, resolve_entities=False)
    with suppress(etree.XMLSyntaxError, ValueError):  # whichever format reads it will report that
        parser.feed(start.lstrip())
    tags = (str(element.tag) for _, element in parser.read_events())
    return next((re.split("[}:]", tag)[-1] for tag in tags), None)
