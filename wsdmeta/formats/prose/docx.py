"""Word documents, read as a stream of their own XML. Paragraphs are numbered as lines."""

import io
import posixpath
from collections.abc import Iterator, Mapping

from wsdmeta.errors import warn
from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.prose import archives
from wsdmeta.formats.prose.archives import Archive, explaining
from wsdmeta.formats.prose.markup import Coverage, Dialect, Kind, table_of
from wsdmeta.formats.prose.parsing import xml_rows
from wsdmeta.formats.prose.web_pages import page_rows
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.text import TextFile

USUAL_BODY = "word/document.xml"
FURTHER_TEXTS = ("diagramData", "footnotes", "endnotes")
ELEMENTS = {
    Kind.BLOCK: "p",
    Kind.LINE: "br cr",
    Kind.APART: "drawing endnoteReference footnoteReference object pict sym",
    Kind.ASIDE: "txbxContent",
    Kind.CHOICE: "AlternateContent",
    Kind.HIDDEN: "del moveFrom rt vanish",
    Kind.GAP: "oMath",
}
# The styles that pandoc, Word and LibreOffice give to code, and to text that is laid out by hand.
STYLES = table_of(
    {
        Kind.PREFORMATTED: "SourceCode HTMLPreformatted PreformattedText",
        Kind.CODE: "VerbatimChar HTMLCode SourceText",
    }
)
PROPERTIES = ("pStyle", "rStyle", "vanish", "vertAlign", "framePr", "Choice")


def _by_attributes(name: str, attributes: Mapping[str, str]) -> Kind | None:
    if name not in PROPERTIES:
        return None
    given = {key.rpartition("}")[2]: value for key, value in attributes.items()}
    value = given.get("val", "")
    if name == "vanish" and value in ("0", "false", "off"):
        return Kind.INLINE
    if value == "superscript":
        return Kind.APART
    if given.get("dropCap") in ("drop", "margin"):
        return Kind.INITIAL
    if given.get("Requires") == "w16se":  # an emoji, which only its fallback has as text
        return Kind.HIDDEN
    return STYLES.get(value)


WORD = Dialect(
    table_of(ELEMENTS),
    by_attributes=_by_attributes,
    text_in=frozenset(("t",)),
    stand_ins={"tab": " ", "ptab": " ", "noBreakHyphen": "-"},
    properties=frozenset(("pPr", "rPr")),
)


def read(file: InputFile) -> Document:
    return Document(_numbered(_rows(file)))


def _numbered(rows: Iterator[Row]) -> Iterator[Row]:
    for number, row in enumerate(rows, 1):
        fields = row.fields | {"line": number}
        yield Row(number, fields, row.error, line_starts=[(0, number)], line_label="paragraph")


def _rows(file: InputFile) -> Iterator[Row]:
    """The body, then any pages that it embeds, and then its diagrams and notes."""
    coverage = Coverage()
    with explaining(file.path, "DOCX"):
        archive = Archive(file)
        (body,) = _related(archive, "", "officeDocument") or [USUAL_BODY]
        embedded = _related(archive, body, "aFChunk")
        notes = [part for kind in FURTHER_TEXTS for part in _related(archive, body, kind)]
        archive.check_size([body, *embedded, *notes], archives.MAX_UNPACKED_MB)
        for part in (body, *embedded, *notes):
            name = f"{file.path}, {part}"
            with archive.open(part) as content:
                if part not in embedded:
                    yield from xml_rows(content, WORD, name, coverage)
                elif page := _web_page(part, content.read()):
                    yield from page_rows(TextFile(io.BytesIO(page), name, None), coverage)
                else:
                    warn(f"{name}: this embedded file is left out. Save it again in Word.")
    coverage.report(file.path)


def _related(archive: Archive, part: str, relation: str) -> list[str]:
    """The parts to which one part, or else the whole package, has this relation."""
    folder, name = posixpath.split(part)
    links = archive.elements(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship")
    targets = [link.get("Target") for link in links if link.get("Type").endswith(f"/{relation}")]
    return [posixpath.normpath(posixpath.join("/", folder, x)).lstrip("/") for x in targets]


def _web_page(part: str, content: bytes) -> bytes | None:
    """The HTML of an embedded part, which may be wrapped as in an e-mail."""
    import email.policy

    if part.lower().endswith((".mht", ".mhtml")):
        page = email.message_from_bytes(content, policy=email.policy.default).get_body(["html"])
        return page.get_content().encode() if page else None
    is_page = part.lower().endswith((".htm", ".html", ".xhtml")) or b"<html" in content[:1000]
    return content if is_page else None


INPUT = InputFormat(name="docx", extensions=(".docx", ".docm"), read=read, is_document=True)
